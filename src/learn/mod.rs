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

mod ablation;
mod aspects;
mod budget;
mod choice;
mod enlarged;
mod error;
mod exact;
mod finish;
mod fit;
mod forced;
mod learner;
mod marks;
mod method;
mod metric_settings;
mod pipeline;
mod prior;
mod pseudo_negatives;
mod report;
mod settings;
mod training_set;

pub use ablation::{Ablation, coarsened};
pub use error::{LearnError, SettingsError};
pub use learner::{Goal, Learner, Progress, READABLE, Start};
pub use method::{Method, Setting};
pub use metric_settings::MetricSettings;
pub use prior::{Prior, Priors};
pub use report::{Contradiction, Grounds, Learned, NoClauses, Pooled, Source, UserReport};
pub use settings::{Ablations, Check, ObjectiveName, PriorName, Settings};
