//! Facts about documents.

use crate::taxonomy::{Category, Concept, Type};

/// An order-sorted fact `type$category`: one classification of a document.
///
/// A fact compares greater than every fact above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    /// The document's type.
    pub ty: Type,
    /// What it is about.
    pub category: Category,
}

impl Fact {
    /// `_$_`, which every document has.
    pub const TOP: Self = Self { ty: Type::TOP, category: Category::TOP };
}
