//! The literals that test for facts.

use super::{Class, Fact, Ontology};
use crate::taxonomy::Type;

/// `a_CxT(D, type$class)`: *one* classification of D is at or below both the type and the class.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    /// The sort.
    pub ty: Type,
    /// A category, given or invented.
    pub class: Class,
}

impl Literal {
    /// The literal `ty$class`.
    pub fn new(ty: Type, class: impl Into<Class>) -> Self {
        let class = class.into();
        Self { ty, class }
    }

    /// The join `ty$(a+b+...)`, which is one literal for each part.
    pub fn join<C: Into<Class>>(
        ty: Type,
        parts: impl IntoIterator<Item = C>,
    ) -> impl Iterator<Item = Self> {
        parts.into_iter().map(move |part| Self::new(ty, part))
    }

    /// Whether this classification proves the literal.
    pub fn holds(&self, ontology: &Ontology, fact: Fact) -> bool {
        ontology.types.is_a(fact.ty, self.ty)
            && self.class.contains(&ontology.categories, fact.category)
    }

    /// Whether it is at or below `other`, so that whatever proves it proves `other`.
    pub fn implies(&self, ontology: &Ontology, other: &Self) -> bool {
        self.facts().all(|fact| other.holds(ontology, fact))
    }

    /// The most general facts that prove it: one for each member of its class.
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        let ty = self.ty;
        (self.class.members().iter()).map(move |&category| Fact { ty, category })
    }
}

impl From<Fact> for Literal {
    fn from(fact: Fact) -> Self {
        Self::new(fact.ty, fact.category)
    }
}
