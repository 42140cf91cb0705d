//! The search for one user's clauses.
//!
//! A [`Search`] draws examples from a [`Sample`], passes each through its [`Operator`]s, and keeps
//! the clauses that lower the cost of its [`Objective`]. Both are traits, so that yours can take
//! the place of the built-in ones. [`learn`](crate::learn) runs it over a whole dataset.

mod cells;
mod compression;
mod consistent;
mod derivation;
mod distillation;
mod hypothesis;
mod induced;
mod intra_construction;
mod lgg;
mod local_search;
mod objective;
mod operator;
mod refinement;
mod round;
mod sample;
mod search;
mod siblings;
mod stakes;
mod strategy;
mod task;
mod theory;
mod tree_stakes;
mod truncation;
mod weighted;

pub use cells::Cell;
pub use consistent::Consistent;
pub use hypothesis::Step;
pub use induced::{Induced, Stop};
pub use intra_construction::IntraConstruction;
pub use lgg::Lgg;
pub(crate) use objective::Discounted;
pub use objective::{Fit, Objective, Stake, Standing, Term};
pub use operator::Operator;
pub use refinement::Refinement;
pub use round::Round;
pub use sample::{Example, Sample};
pub use search::Search;
pub use strategy::Strategy;
pub use truncation::Truncation;
pub use weighted::Weighted;
