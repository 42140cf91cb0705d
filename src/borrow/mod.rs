//! Enlarging a user's sample with what other users said.

mod crowd;
mod neighbours;
mod population;
mod steps;

pub(crate) use crowd::FEWEST;
pub use population::{Loan, Population};
pub use steps::{Borrow, Enlargement};
