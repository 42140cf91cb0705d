//! Readers and writers for datasets, taxonomies and models.

mod amendment;
mod dataset;
mod dataset_writer;
mod documents;
mod error;
mod feedback;
mod files;
mod json;
mod json_lines;
mod links;
mod model_reader;
mod model_writer;
mod predictions;
mod queries;
mod reading;
mod rows;
mod table;
mod taxonomy;
mod terms;
mod texts;
mod tokens;
mod wordnet;

pub use amendment::amended_feedback;
pub use dataset::DatasetFiles;
pub use dataset_writer::{dataset_tables, feedback_table, sign, tsv_row};
use error::Notes;
pub use error::{Cause, Error, Note};
pub use feedback::{ONLY_USER, read_feedback};
pub use files::{create_folder, read_text, replace_file};
pub use json::model_json;
pub use links::read_links;
pub use model_reader::{ModelFile, parse_model, read_model};
pub use model_writer::model_text;
pub use predictions::{OutsidePrediction, OutsidePredictions, read_pairs, read_predictions};
pub use queries::read_queries;
pub use reading::{ROLES, Reading};
pub use rows::tsv_cell;
pub use taxonomy::read_taxonomy;
pub use texts::{Text, parse_results, read_texts};
pub use wordnet::{find_wordnet, read_wordnet};

/// The version of the model format that this release writes, and the highest that it reads.
const MODEL_VERSION: u32 = 1;
