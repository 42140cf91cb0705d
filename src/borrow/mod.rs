//! Enlarging a user's sample with what other users said.

mod crowd;
mod neighbours;
mod population;
mod steps;

pub use crowd::Crowd;
pub use population::{Loan, Population};
pub use steps::{Borrow, Enlargement};
