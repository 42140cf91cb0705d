//! Splits, measures and statistics, which tuning and experiments share.

mod measures;
mod splits;
mod statistics;

pub use measures::{Measure, Measures, Prediction, Tally, log_loss};
pub use splits::{Protocol, Split, stratified_folds};
pub use statistics::{Estimate, PairedTest, holm};
