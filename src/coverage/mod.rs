//! The bitset index: which documents a body covers, by AND over one column a literal.

mod bits;
mod columns;
mod index;
mod lists;
mod matrix;
mod relational;

pub(crate) use bits::{count, count_both, for_both, jaccard};
pub use fixedbitset::FixedBitSet as Cover;
pub use index::Index;
pub(crate) use lists::Lists;
pub(crate) use matrix::Matrix;
pub(crate) use relational::{Children, Node, Related, Tree};

/// A fact's place in an [`Index`]; greater than that of every fact above it.
pub(crate) type FactId = u32;
