//! Prolog text, the exported program, and the embedded engine that checks coverage.

mod atom;
mod background;
mod batch;
mod check;
mod engine;
mod notation;
mod program;
mod task;

pub(crate) use atom::Atom;
pub use background::{Background, BackgroundError};
pub use check::{CheckError, Checked, Claim, Extent, check};
pub use engine::EngineError;
pub use notation::Notation;
pub use program::export;
pub use task::Task;
