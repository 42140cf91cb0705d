//! Readers and writers for datasets, taxonomies and models.

mod amendment;
mod annotations;
mod attributes;
mod dataset;
mod dataset_writer;
mod documents;
mod error;
mod feedback;
mod files;
mod links;
mod model;
mod predictions;
mod queries;
mod reading;
mod relations;
#[cfg(feature = "cli")]
mod replacement;
mod secrets;
mod shares;
mod syntax;
mod table;
mod task;
mod taxonomy;
mod texts;
mod wordnet;

pub use amendment::{Ratings, amended_feedback};
pub(crate) use attributes::plain;
pub use attributes::{Columns, TableFile, Values, column_name};
pub use dataset::DatasetFiles;
pub(crate) use dataset_writer::sign;
pub use dataset_writer::{dataset_tables, feedback_table};
use error::Notes;
pub use error::{Cause, Error, Note};
pub use feedback::{ONLY_USER, read_feedback};
pub use links::read_links;
pub use model::{ModelFile, Rule, model_json, model_text, parse_model, read_model, with_checksum};
pub use predictions::{OutsidePrediction, OutsidePredictions, read_pairs, read_predictions};
pub use queries::read_queries;
pub use reading::{Filter, ROLES, Reading, TABLES};
pub(crate) use shares::relations_with_shares;
pub use shares::with_shares;
pub(crate) use table::tsv;
pub use task::TaskFiles;
pub use taxonomy::read_taxonomy;
pub use texts::{Text, parse_results, read_texts};
pub use wordnet::{find_wordnet, read_wordnet};
#[cfg(feature = "cli")]
pub(crate) use {
    dataset_writer::concept_cell,
    files::read_text,
    replacement::{between_writes, is_stream, replace_file, write_folder},
    table::{list_cell, writer as table_writer},
};
