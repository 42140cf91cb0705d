//! Intra-construction as an operator of the search.

use itertools::{Itertools, iproduct};

use super::{operator::Operator, round::Round, siblings};
use crate::logic::{Body, Class, Fact, Literal, intra_construct};

/// Invents categories by [`intra_construct`].
#[derive(Clone, Copy, Debug)]
pub struct IntraConstruction;

impl Operator for IntraConstruction {
    fn name(&self) -> &'static str {
        "intra-construction"
    }

    /// Learned clauses often carry an accidental literal. If most of each is shared, it is dropped.
    fn merge(&self, a: &Body, b: &Body, round: &mut Round) -> Option<Body> {
        let ontology = round.ontology();
        if a.components() != b.components() {
            return intra_construct(ontology, &[a, b]);
        }
        let truncated = |body: &Body, other: &Body| {
            let is_shared = |l: &&Literal| other.literals().iter().any(|o| o.class == l.class);
            let (shared, own): (Vec<_>, Vec<_>) = body.literals().iter().partition(is_shared);
            let kept = own.iter().filter(|_| own.len() <= shared.len().max(1));
            let with = |own: &&Literal| {
                body.with_literals(ontology, shared.iter().chain([own]).copied().cloned())
            };
            kept.map(with).collect_vec()
        };
        let pairs = iproduct!(truncated(a, b), truncated(b, a));
        let merged = pairs.filter_map(|(a, b)| intra_construct(ontology, &[&a, &b]));
        round.best(merged, 1).pop()
    }

    /// A clause that was lifted too far stands for several narrower ones that differ in one literal.
    fn revise(&self, body: &Body, round: &mut Round) -> Vec<Body> {
        [offers(body, round), siblings::regroup(body, round)].concat()
    }
}

/// The body with an offered category in the place of one above or below it, or else added.
fn offers(body: &Body, round: &Round) -> Vec<Body> {
    let (ontology, top) = (round.ontology(), Literal::from(Fact::TOP));
    let places = iproduct!(body.literals().iter().chain([&top]), round.offered());
    let is_near =
        |a: &Class, b: &Class| a.members().iter().any(|&m| b.contains(&ontology.categories, m));
    let bodies = places
        .filter(|(literal, class)| is_near(&literal.class, class) || is_near(class, &literal.class))
        .map(|(literal, class)| {
            let others = body.literals().iter().filter(|&other| other != literal).cloned();
            body.with_literals(ontology, others.chain([Literal::new(literal.ty, class.clone())]))
        });
    round.best(bodies.filter(|new| new != body), 2)
}
