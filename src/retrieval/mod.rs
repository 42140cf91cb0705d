//! Putting a model to work on text: classifying it, refining queries, and ranking results.

mod calibration;
mod classifier;
mod collection;
mod keywords;
mod linear;
mod query;
mod refinement;
mod search;
mod terms;

pub use classifier::{Classifier, TextClassifier, add_classified};
pub use collection::Collection;
pub use query::Query;
pub use refinement::refine;
pub use search::{Engine, Failure, Hit, Ranked, gather, rank};
