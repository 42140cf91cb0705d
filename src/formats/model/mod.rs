//! Model files: Prolog terms that are parsed and never run.

mod amendment;
mod checksum;
mod conditions;
mod file;
mod json;
mod reader;
mod rule;
mod schema;
mod writer;

pub use checksum::with_checksum;
pub use file::{ModelFile, read_model};
pub use json::model_json;
pub use reader::parse_model;
pub use rule::Rule;
pub use writer::model_text;

/// The highest version of the model format that this release reads.
const MODEL_VERSION: u32 = 2;

/// The lowest version of the format that can hold a model.
fn version(model: &crate::model::Model) -> u32 {
    if model.target.is_some()
        || model.schema.is_some()
        || model
            .users()
            .values()
            .flat_map(|own| &own.clauses)
            .any(|own| own.forced || own.body.is_relational())
    {
        2
    } else {
        1
    }
}
