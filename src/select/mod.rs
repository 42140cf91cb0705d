//! Chooses among settings by cross-validation. It knows none of them by name.

mod calibration;
mod race;

pub(crate) use calibration::Prediction;
pub use race::Validation;
pub(crate) use race::{FOLDS, Selection};
