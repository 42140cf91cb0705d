//! Generalizing past the lgg, and the way back.

use itertools::Itertools;

use super::relational::{Argument, Condition, Test, Variable};
use super::{Body, Class, Literal, Ontology};

/// The bodies one step above `body`: with a type lifted, a category lifted or a literal dropped, or
/// with a constant, or one occurrence of a shared variable, set free.
///
/// A category lifts to a parent, and an invented one to a minimal upper bound of its members.
/// The paper's remaining step, merging clauses, is their [`lgg`](super::lgg).
pub fn truncations(ontology: &Ontology, body: &Body) -> Vec<Body> {
    let steps = body.literals().iter().enumerate().flat_map(|(i, literal)| {
        let lifted = lifts(ontology, literal).map(Some);
        (lifted.chain([None])).map(move |by| body.replace(ontology, i, by))
    });
    let conditions = body.conditions().collect_vec();
    let relational = (body.literals().len()..conditions.len()).flat_map(|i| {
        let (before, after) = (&conditions[..i], &conditions[i + 1..]);
        let weaker = weakenings(ontology, &conditions[i], &conditions).into_iter().map(Some);
        weaker.chain([None]).map(move |by| {
            Body::of_conditions(ontology, before.iter().cloned().chain(by).chain(after.to_vec()))
        })
    });
    steps.chain(relational).unique().collect()
}

fn weakenings(ontology: &Ontology, condition: &Condition, all: &[Condition]) -> Vec<Condition> {
    match condition {
        Condition::Test(variable, Test::Sort(literal)) => lifts(ontology, literal)
            .map(|own| Condition::Test(*variable, Test::Sort(own)))
            .collect(),
        Condition::Test(..) => Vec::new(),
        Condition::Relation(name, arguments) => {
            let occurrences =
                all.iter().filter(|own| own.is_relation()).flat_map(Condition::variables);
            let fresh = Argument::Variable(Variable::Local(occurrences.clone().count()));
            let is_fixed = |argument: &Argument| match argument {
                Argument::Variable(own @ Variable::Local(_)) => {
                    occurrences.clone().filter(|v| v == own).count() > 1
                }
                _ => true,
            };
            let freed = arguments.iter().positions(is_fixed).map(|position| {
                let mut arguments = arguments.clone();
                arguments[position] = fresh.clone();
                Condition::Relation(name.clone(), arguments)
            });
            freed.collect()
        }
    }
}

/// The bodies one step below `body`: with a type or a category narrowed to a child, or an invented
/// category to one of its members.
pub fn specializations(ontology: &Ontology, body: &Body) -> Vec<Body> {
    let steps = body.literals().iter().enumerate().flat_map(|(i, Literal { ty, class })| {
        let categories = match class.members() {
            &[given] => ontology.categories.children(given),
            members => members,
        };
        let types = ontology.types.children(*ty).iter().map(|&ty| Literal::new(ty, class.clone()));
        let narrowed = categories.iter().map(|&category| Literal::new(*ty, category)).chain(types);
        narrowed.map(move |by| body.replace(ontology, i, Some(by)))
    });
    steps.unique().collect()
}

pub(super) fn lifts(ontology: &Ontology, literal: &Literal) -> impl Iterator<Item = Literal> {
    let Literal { ty, class } = literal;
    let categories = match *class.members() {
        [given] => ontology.categories.parents(given).to_vec(),
        _ => class.minimal_upper_bounds(&ontology.categories),
    };
    let types = ontology.types.parents(*ty).iter();
    (types.map(|&ty| Literal::new(ty, class.clone())))
        .chain(Literal::join::<Class>(*ty, categories.into_iter().map_into()))
}
