//! The generality order on bodies, and coverage of documents.

use std::collections::BTreeSet;

use itertools::{Itertools, izip};

use super::relational::{Argument, Condition, Test, Variable};
use super::{Body, Fact, Ontology};

/// Order-sorted θ-subsumption. If it holds, `general` covers every example that `specific` covers.
///
/// It holds when one substitution of its local variables puts each of its literals at or above some
/// literal of `specific`. For bodies with components, deciding that is NP-hard.
pub fn subsumes(ontology: &Ontology, general: &Body, specific: &Body) -> bool {
    let is_implied = |high| specific.literals().iter().any(|low| low.implies(ontology, high));
    general.literals().iter().all(is_implied)
        && (!general.is_relational() || {
            let specific = specific.conditions().collect_vec();
            let mut components = general.components().iter();
            components
                .all(|own| matches(ontology, own.conditions(), &specific, &mut Vec::new()).is_ok())
        })
}

/// Extends `theta` so that each condition follows from `specific`. It has a term for each local
/// variable so far, since those are numbered as they appear.
///
/// A failure names the variables whose terms caused it, so that the search can jump back to them.
fn matches(
    ontology: &Ontology,
    general: &[Condition],
    specific: &[Condition],
    theta: &mut Vec<Argument>,
) -> Result<(), BTreeSet<usize>> {
    let Some((first, rest)) = general.split_first() else { return Ok(()) };
    let known = theta.len();
    let mut conflict = BTreeSet::from_iter(first.variables().filter_map(|own| match own {
        Variable::Local(number) => Some(number),
        Variable::Head(_) => None,
    }));
    for condition in specific {
        theta.truncate(known);
        if follows(ontology, first, condition, theta) {
            match matches(ontology, rest, specific, theta) {
                Err(later) if later.last() >= Some(&known) => conflict.extend(later),
                result => return result,
            }
        }
    }
    conflict.retain(|&own| own < known);
    Err(conflict)
}

/// Whether `general` follows from one condition, once `theta` has terms for its new variables.
fn follows(
    ontology: &Ontology,
    general: &Condition,
    specific: &Condition,
    theta: &mut Vec<Argument>,
) -> bool {
    match (general, specific) {
        (Condition::Test(variable, high), _) => {
            let term = match *variable {
                Variable::Local(number) => theta[number].clone(),
                head => Argument::Variable(head),
            };
            tests_of(&term, std::slice::from_ref(specific)).any(|low| low.implies(ontology, high))
        }
        (Condition::Relation(name, arguments), Condition::Relation(other, terms)) => {
            (name, arguments.len()) == (other, terms.len())
                && izip!(arguments, terms).all(|(argument, term)| match *argument {
                    Argument::Variable(Variable::Local(number)) => {
                        theta.extend((number == theta.len()).then(|| term.clone()));
                        theta[number] == *term
                    }
                    _ => argument == term,
                })
        }
        _ => false,
    }
}

/// What some conditions say of a term.
pub(super) fn tests_of(term: &Argument, conditions: &[Condition]) -> impl Iterator<Item = Test> {
    let stated = conditions.iter().filter_map(move |condition| match condition {
        Condition::Test(own, test) if Argument::Variable(*own) == *term => Some(test.clone()),
        _ => None,
    });
    let constant = if let Argument::Constant(own) = term { Some(own) } else { None };
    stated.chain(constant.into_iter().flat_map(Test::of))
}

/// Plotkin's reduction: the body without each condition that it means the same without.
pub fn reduce(ontology: &Ontology, body: &Body) -> Body {
    let mut kept = body.conditions().collect_vec();
    for place in (body.literals().len()..kept.len()).rev() {
        let condition = kept.remove(place);
        if !subsumes(ontology, body, &Body::of_conditions(ontology, kept.clone())) {
            kept.insert(place, condition);
        }
    }
    Body::of_conditions(ontology, kept)
}

/// Whether each literal is proved by some classification of a document that stands in no relation.
pub fn covers(ontology: &Ontology, body: &Body, document: &[Fact]) -> bool {
    !body.is_relational()
        && (body.literals().iter())
            .all(|literal| document.iter().any(|&fact| literal.holds(ontology, fact)))
}
