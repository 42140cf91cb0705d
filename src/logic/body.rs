//! Clause bodies, and their reduction.

use super::{Class, Fact, Literal, Ontology};

/// A conjunction of literals. The default, empty body covers every document.
///
/// A body is always reduced and ordered, so two bodies that mean the same are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Body {
    literals: Vec<Literal>,
}

impl Body {
    /// Conjoins and reduces: drops `_$_`, and each literal that another one implies.
    pub fn new(ontology: &Ontology, literals: impl IntoIterator<Item = Literal>) -> Self {
        let Self { literals } = Self::from_reduced(literals);
        let implied = |high: &Literal| {
            (literals.iter()).any(|low| low != high && low.implies(ontology, high))
        };
        let literals = literals.iter().filter(|l| !implied(l)).cloned().collect();
        Self { literals }
    }

    /// The most specific body that covers a document: the paper's one clause a like.
    pub fn of(ontology: &Ontology, document: &[Fact]) -> Self {
        Self::new(ontology, document.iter().copied().map(Literal::from))
    }

    /// For callers who know that no literal lies strictly below another.
    pub(crate) fn from_reduced(literals: impl IntoIterator<Item = Literal>) -> Self {
        let top = Literal::from(Fact::TOP);
        let mut literals: Vec<_> = literals.into_iter().filter(|l| *l != top).collect();
        literals.sort_unstable();
        literals.dedup();
        Self { literals }
    }

    /// The literals, with those of one type next to each other.
    pub fn literals(&self) -> &[Literal] {
        &self.literals
    }

    /// The number of literals. A join counts as its parts.
    pub fn len(&self) -> usize {
        self.literals.len()
    }

    /// Whether it has no literals.
    pub fn is_empty(&self) -> bool {
        self.literals.is_empty()
    }

    /// The invented categories that it uses.
    pub fn inventions(&self) -> impl Iterator<Item = &Class> {
        let classes = self.literals.iter().map(|literal| &literal.class);
        classes.filter(|class| class.is_invented())
    }

    /// The body with the literal at `index` dropped, or exchanged for another.
    pub(crate) fn replace(&self, ontology: &Ontology, index: usize, by: Option<Literal>) -> Self {
        let (before, after) = (&self.literals[..index], &self.literals[index + 1..]);
        Self::new(ontology, before.iter().chain(after).cloned().chain(by))
    }
}
