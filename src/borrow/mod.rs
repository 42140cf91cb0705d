//! Enlarging a user's sample with what other users said.

mod crowd;
mod neighbours;
mod panel;
mod poll;
mod population;
mod profile;
mod steps;

pub(crate) use poll::FEWEST;
pub use population::{Loan, Population};
pub use steps::{Borrow, Enlargement};
