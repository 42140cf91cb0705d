//! Concept ids. Types and categories have their own, so that one cannot pass for the other.

use std::{fmt::Debug, hash::Hash};

/// A concept's place in the [`Taxonomy`](super::Taxonomy) that issued it.
///
/// A concept's id is greater than those of its ancestors.
pub trait Concept: Copy + Ord + Hash + Debug + Send + Sync {
    /// What messages call this kind of concept.
    const KIND: &'static str;
    /// The concept above all others.
    const TOP: Self;

    /// The concept at a position of [`Taxonomy::concepts`](super::Taxonomy::concepts).
    fn from_index(index: usize) -> Self;

    /// The inverse of [`Concept::from_index`].
    fn index(self) -> usize;
}

macro_rules! concept {
    ($(#[$doc:meta])* $name:ident, $kind:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl Concept for $name {
            const KIND: &'static str = $kind;
            const TOP: Self = Self(0);

            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

concept!(
    /// What kind of document it is: a research paper, a homepage.
    Type,
    "type"
);
concept!(
    /// What a document is about: machine learning, diving.
    Category,
    "category"
);
