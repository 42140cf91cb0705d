//! Learns a few Horn clauses that people can read: from liked and disliked documents, from relational
//! tasks, and from attribute tables.
//!
//! Read a [`Dataset`] with [`DatasetFiles`], [`TaskFiles`] or [`TableFile`], and give it to a [`Learner`]. Its
//! [`Model`] judges documents, and a [`Classifier`] new rows of a table. [`logic`] has the generalization
//! operators, and the [`tutorial`] shows how to put an operator, an objective or a prior of your own into the search.

#[cfg(feature = "proptest")]
pub mod arbitrary;
pub mod borrow;
pub mod classifier;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod community;
pub mod coverage;
pub mod dataset;
pub mod deadline;
pub mod experiment;
pub mod explanation;
pub mod formats;
pub mod induce;
pub mod knowledge;
pub mod learn;
mod linear;
pub mod logic;
pub mod model;
#[cfg(feature = "cli")]
mod plot;
pub mod prolog;
pub mod random;
pub mod retrieval;
pub mod select;
pub mod taxonomy;
mod text;
pub mod validation;
#[cfg(feature = "cli")]
mod web;

pub use classifier::Classifier;
pub use dataset::Dataset;
pub use deadline::Cancellation;
pub use formats::{Columns, DatasetFiles, ModelFile, TableFile, TaskFiles, Values, model_text};
pub use learn::{LearnError, Learned, Learner, Settings};
pub use logic::{Body, Ontology};
pub use model::{Clause, Model};
pub use taxonomy::Taxonomy;

#[doc = include_str!("../docs/tutorial.md")]
pub mod tutorial {}
