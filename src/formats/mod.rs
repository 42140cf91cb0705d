//! Readers and writers for dataset tables and model files.

mod dataset;
mod error;
mod files;
mod model_reader;
mod model_writer;
mod queries;
mod rows;
mod table;
mod taxonomy;
mod terms;
mod texts;
mod tokens;
mod wordnet;

pub use dataset::{DatasetFiles, read_pairs};
pub use error::{Cause, Error, Note};
pub use files::replace_file;
pub use model_reader::{parse_model, read_model};
pub use model_writer::model_text;
pub use queries::read_queries;
pub use rows::tsv_cell;
pub use taxonomy::read_taxonomy;
pub use texts::{Text, read_texts};
pub use wordnet::{find_wordnet, read_wordnet};

/// The version of the model format that this release writes, and the highest that it reads.
const MODEL_VERSION: u32 = 1;
