//! What other users' labels can add to a user's own.
//!
//! Nothing is lent that fewer than [`SUPPORT`] of them support.

mod cosines;
mod crowd;
mod groups;
mod lenders;
mod neighbours;
mod population;
mod profile;
mod shares;
mod source;
mod steps;
mod support;
mod taste;
mod template;

pub(crate) use lenders::Lenders;
pub(crate) use population::Population;
pub(crate) use shares::shares;
pub(crate) use source::{Borrower, Loan, MOST_IMPORTANCE};
pub use steps::{Borrow, Enlargement};
pub use support::SUPPORT;
