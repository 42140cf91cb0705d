//! Prolog text, the exported program, and the embedded engine that checks coverage.

mod atom;
mod background;
mod batch;
mod check;
mod claim;
mod engine;
mod goals;
mod notation;
mod oracle;
mod program;
mod relational_batch;
mod task;

pub use atom::Atom;
pub(crate) use atom::{float, portable_atom};
pub use background::{Background, BackgroundError};
pub use check::{Checked, Extent, check};
pub use claim::{CheckError, Claim};
pub use engine::EngineError;
pub(crate) use engine::warm_up;
pub use notation::Notation;
pub(crate) use oracle::{Oracle, Outcome};
pub use program::{export, export_with_background};
pub(crate) use program::{exported_name, facts};
pub use task::Task;
