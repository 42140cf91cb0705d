//! Synthetic worlds, evaluation, and grids of both.
//!
//! ```
//! use oyster::experiment::{Predictor, WorldSpec};
//! use oyster::model::Decision;
//! use oyster::validation::{Measure, Protocol};
//!
//! let dataset = WorldSpec::default().generate()?.dataset;
//! let splits = Protocol::Folds(3).split(&dataset.feedback, 0);
//! let accuracy = |predictor: Predictor| {
//!     let users = predictor.evaluate(&dataset, &splits, Decision::default());
//!     users.map(|users| users["u1"].measures()[&Measure::Accuracy])
//! };
//! assert!(accuracy(Predictor::Learner(Box::default()))? > accuracy(Predictor::Majority)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classes;
mod evaluation;
mod expert;
mod planting;
mod results;
mod stability;
mod tested;
mod world;
mod world_spec;

pub use classes::{confusion, macro_f1};
pub use evaluation::{EvaluationError, Predictor};
pub use results::{Comparison, Condition, Results, Row};
pub use stability::{Stability, stability};
pub use tested::Tested;
pub use world::World;
pub use world_spec::{WorldError, WorldSpec};
