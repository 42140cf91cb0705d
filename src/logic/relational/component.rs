//! Conditions that hang together by variables other than the head's.

use std::sync::Arc;

use itertools::Itertools;

use super::condition::{Condition, Variable};
use crate::logic::Ontology;

/// The part of a body that has to be proved as a whole.
///
/// Its relations are in the order given, since a rule may need its inputs bound. Whatever binds no
/// new variable stands as early as it can, and variables are numbered as they appear.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Component(Arc<[Condition]>);

impl Component {
    /// Splits conditions into components. It drops tests that others imply, and those of a variable
    /// that nothing binds.
    pub fn all(ontology: &Ontology, conditions: Vec<Condition>) -> Vec<Self> {
        let is_implied = |high: &Condition| {
            conditions.iter().any(|low| match (low, high) {
                (Condition::Test(a, own), Condition::Test(b, other)) => {
                    a == b && own != other && own.implies(ontology, other)
                }
                _ => false,
            })
        };
        let distinct = conditions
            .iter()
            .enumerate()
            .filter(|&(place, own)| !conditions[..place].contains(own));
        let (mut open, mut components) =
            (distinct.map(|own| own.1).filter(|own| !is_implied(own)).collect_vec(), Vec::new());
        while let Some(&first) = open.first() {
            let mut locals = first.variables().filter(Variable::is_local).collect_vec();
            let is_linked = |own: &Condition, locals: &[Variable]| {
                own.variables().any(|own| locals.contains(&own))
            };
            let is_new =
                |own: &Variable, locals: &[Variable]| own.is_local() && !locals.contains(own);
            while let Some(more) = open
                .iter()
                .filter(|own| is_linked(own, &locals))
                .flat_map(|own| own.variables())
                .find(|own| is_new(own, &locals))
            {
                locals.push(more);
            }
            let members = open.extract_if(.., |own| *own == first || is_linked(own, &locals));
            components.push(Self::ordered(members.cloned().collect()));
        }
        components.retain(|component| !component.0.is_empty());
        components
    }

    /// For conditions that are one component.
    pub(in crate::logic) fn ordered(conditions: Vec<Condition>) -> Self {
        let (mut relations, mut tests): (Vec<_>, Vec<_>) =
            conditions.into_iter().partition(Condition::is_relation);
        let (mut locals, mut ordered) = (Vec::new(), Vec::new());
        loop {
            let number = |own: Variable| match own {
                Variable::Local(_) => {
                    locals.iter().position(|&local| local == own).map(Variable::Local)
                }
                head => Some(head),
            };
            let is_bound = |own: &mut Condition| own.variables().all(|own| number(own).is_some());
            let renamed = |own: Condition| own.renamed(|own| number(own).unwrap_or(own));
            let is_started = !ordered.is_empty();
            ordered.extend(tests.extract_if(.., is_bound).map(renamed).sorted());
            ordered
                .extend(relations.extract_if(.., |own| is_started && is_bound(own)).map(renamed));
            if relations.is_empty() {
                return Self(ordered.into());
            }
            ordered.push(relations.remove(0).renamed(|own| match own {
                Variable::Local(_) => Variable::Local(
                    locals.iter().position(|&local| local == own).unwrap_or_else(|| {
                        locals.push(own);
                        locals.len() - 1
                    }),
                ),
                head => head,
            }));
        }
    }

    /// Its conditions, in an order in which Prolog can run them.
    pub fn conditions(&self) -> &[Condition] {
        &self.0
    }

    /// How many local variables it has.
    pub fn locals(&self) -> usize {
        let numbers = self.0.iter().flat_map(Condition::variables).map(|own| match own {
            Variable::Local(number) => number + 1,
            Variable::Head(_) => 0,
        });
        numbers.fold(0, usize::max)
    }
}
