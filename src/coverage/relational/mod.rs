//! The covers of first-order components, and the tree of their refinements.
//!
//! Nothing here depends on a label, so all rounds, prices and folds share it.

mod grammar;
mod related;
mod scale;
mod specializations;
mod table;
mod tree;

pub(crate) use related::Related;
pub(crate) use tree::{Children, Node, Tree};
