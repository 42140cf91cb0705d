//! The pipeline: from a dataset to a checked model for each user.
//!
//! ```
//! use oyster::dataset::{Dataset, Label};
//! use oyster::learn::Learner;
//! use oyster::logic::Ontology;
//! use oyster::taxonomy::Taxonomy;
//!
//! let ontology = Ontology {
//!     types: Taxonomy::from_edges([("t1", "t"), ("t2", "t")])?,
//!     categories: Taxonomy::from_edges([("c1", "c"), ("c2", "c"), ("c3", "c"), ("c4", "c")])?,
//! };
//! let mut dataset = Dataset::new(ontology.clone());
//! for (ty, category) in [("t1", "c1"), ("t2", "c2"), ("t1", "c3")] {
//!     let document = dataset.classify(category, [ontology.fact(ty, category)?]);
//!     dataset.label("u", Label::new(document, true));
//! }
//!
//! let learned = Learner::default().learn(&dataset)?;
//! assert_eq!(learned.model.user("u")?.clauses[0].body, ontology.body([("t", "c")])?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aspects;
mod audition;
mod budget;
mod enlarged;
mod evidence;
mod exceptions;
mod finish;
mod group_models;
mod induction;
mod labels;
mod learner;
mod pipeline;
mod price;
mod prior;
mod pupil;
mod report;
mod run;
mod stage;
mod stand_ins;
mod start;
mod trial;
mod trust;
mod tuning;

pub use group_models::GroupModels;
pub use learner::{Goal, HANDFUL, Learner, Progress, READABLE};
pub use prior::{Prior, Priors};
pub use report::{Contradiction, LearnError, Learned, NoClauses, Source, UserReport};
pub use start::Start;
pub use trust::Trust;
pub use tuning::Tuning;
