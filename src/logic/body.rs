//! Clause bodies, and their reduction.

use itertools::{Either, Itertools};

use super::relational::{Component, Condition, Test, Variable};
use super::{Class, Fact, Literal, Ontology};
use crate::taxonomy::Unknown;

/// A conjunction of literals. The default, empty body covers every document.
///
/// The [`Literal`]s test the document's own classifications. They are always reduced and ordered, so
/// two bodies without [`Component`]s that mean the same are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Body {
    literals: Vec<Literal>,
    components: Vec<Component>,
}

impl Ontology {
    /// The conjunction of `(type, category)` pairs, from ids or labels.
    pub fn body<'a>(
        &self,
        literals: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Body, Unknown> {
        let facts = literals.into_iter().map(|(ty, c)| self.fact(ty, c));
        facts.process_results(|facts| Body::new(self, facts.map(Literal::from)))
    }
}

impl Body {
    /// Conjoins and reduces: drops `_$_`, and each literal that another one implies.
    pub fn new(ontology: &Ontology, literals: impl IntoIterator<Item = Literal>) -> Self {
        let Self { literals, components } = Self::from_reduced(literals);
        let implied = |high: &Literal| {
            (literals.iter()).any(|low| low != high && low.implies(ontology, high))
        };
        let literals = literals.iter().filter(|l| !implied(l)).cloned().collect();
        Self { literals, components }
    }

    /// The conjunction of first-order conditions. A sort of the document itself becomes a literal.
    pub fn of_conditions(
        ontology: &Ontology,
        conditions: impl IntoIterator<Item = Condition>,
    ) -> Self {
        let top = Test::Sort(Fact::TOP.into());
        let needed = conditions
            .into_iter()
            .filter(|own| !matches!(own, Condition::Test(_, test) if *test == top));
        let (literals, others): (Vec<_>, _) = needed.partition_map(|condition| match condition {
            Condition::Test(Variable::DOCUMENT, Test::Sort(literal)) => Either::Left(literal),
            other => Either::Right(other),
        });
        Self::new(ontology, literals).with(Component::all(ontology, others))
    }

    /// The body with further components.
    pub fn with(mut self, components: impl IntoIterator<Item = Component>) -> Self {
        self.components.extend(components);
        self.components.sort_unstable();
        self.components.dedup();
        self
    }

    /// The body with other literals, and the same components.
    pub fn with_literals(
        &self,
        ontology: &Ontology,
        literals: impl IntoIterator<Item = Literal>,
    ) -> Self {
        Self { components: self.components.clone(), ..Self::new(ontology, literals) }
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
        Self { literals, components: Vec::new() }
    }

    /// The literals on the document itself, with those of one type next to each other.
    pub fn literals(&self) -> &[Literal] {
        &self.literals
    }

    /// The first-order parts.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// Whether it has any.
    pub fn is_relational(&self) -> bool {
        !self.components.is_empty()
    }

    /// The literals and then the components as one list, with the variables of each numbered apart.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> {
        let sorts = self
            .literals
            .iter()
            .map(|own| Condition::Test(Variable::DOCUMENT, Test::Sort(own.clone())));
        let mut locals = 0;
        sorts.chain(self.components.iter().flat_map(move |component| {
            let first = locals;
            locals += component.locals();
            component.conditions().iter().map(move |condition| {
                condition.renamed(|own| match own {
                    Variable::Local(number) => Variable::Local(first + number),
                    head => head,
                })
            })
        }))
    }

    /// The number of literals and conditions. A join counts as its parts.
    pub fn len(&self) -> usize {
        self.literals.len()
            + self.components.iter().map(|own| own.conditions().len()).sum::<usize>()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each `a_CxT` literal, whichever variable it tests.
    pub fn sorts(&self) -> impl Iterator<Item = &Literal> {
        let conditions = self.components.iter().flat_map(Component::conditions);
        self.literals.iter().chain(conditions.filter_map(|condition| match condition {
            Condition::Test(_, Test::Sort(literal)) => Some(literal),
            _ => None,
        }))
    }

    /// Whether it has a relation of this name.
    pub fn uses(&self, predicate: &str) -> bool {
        let mut conditions = self.components.iter().flat_map(Component::conditions);
        conditions.any(|own| matches!(own, Condition::Relation(name, _) if **name == *predicate))
    }

    /// The invented categories that it uses.
    pub fn inventions(&self) -> impl Iterator<Item = &Class> {
        self.sorts().map(|literal| &literal.class).filter(|class| class.is_invented())
    }

    /// The body with the literal at `index` dropped, or exchanged for another.
    pub(crate) fn replace(&self, ontology: &Ontology, index: usize, by: Option<Literal>) -> Self {
        let (before, after) = (&self.literals[..index], &self.literals[index + 1..]);
        self.with_literals(ontology, before.iter().chain(after).cloned().chain(by))
    }
}
