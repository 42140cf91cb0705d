//! What users' models show together: groups of users, and where the taxonomy is too coarse.

mod acceptance;
mod coarseness;
mod extension;
mod groups;
mod refinement;

pub use acceptance::{Accepted, accepted};
pub use coarseness::{Crowded, Heterogeneity, Pair, crowded, pairs};
pub use extension::SIMILAR;
pub use groups::{Group, Grouping, groups};
pub use refinement::refined;
