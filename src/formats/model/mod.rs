//! Model files: Prolog terms that are parsed and never run.

mod amendment;
mod checksum;
mod file;
mod json;
mod reader;
mod terms;
mod tokens;
mod writer;

pub use checksum::with_checksum;
pub use file::{ModelFile, read_model};
pub use json::model_json;
pub use reader::parse_model;
pub use writer::model_text;

/// The version of the model format that this release writes, and the highest that it reads.
const MODEL_VERSION: u32 = 1;
