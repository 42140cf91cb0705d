//! Intra-construction as an operator of the search.

use itertools::{Itertools, iproduct};

use super::{Operator, Round, siblings};
use crate::coverage::{Cover, FactId, count_both};
use crate::logic::{Body, Class, Fact, Literal, intra_construct};
use crate::model::Head;

/// Invents categories by [`intra_construct`].
#[derive(Clone, Copy, Debug)]
pub struct IntraConstruction;

/// The most members that narrowing one literal may give an invented category.
const MAX_MEMBERS: usize = 8;
/// How many of the examples still to be kept suggest the next member.
const WITNESSES: usize = 4;

impl Operator for IntraConstruction {
    fn name(&self) -> &'static str {
        "intra-construction"
    }

    /// Learned clauses often carry an accidental literal. If most of each is shared, it is dropped.
    fn merge(&self, a: &Body, b: &Body, round: &mut Round) -> Option<Body> {
        let ontology = round.ontology();
        let truncated = |body: &Body, other: &Body| {
            let is_shared = |l: &&Literal| other.literals().iter().any(|o| o.class == l.class);
            let (shared, own): (Vec<_>, Vec<_>) = body.literals().iter().partition(is_shared);
            let kept = own.iter().filter(|_| own.len() <= shared.len().max(1));
            let with =
                |own: &&Literal| Body::new(ontology, shared.iter().chain([own]).copied().cloned());
            kept.map(with).collect_vec()
        };
        let pairs = iproduct!(truncated(a, b), truncated(b, a));
        let merged = pairs.filter_map(|(a, b)| intra_construct(ontology, &[&a, &b]));
        round.best(merged, 1).pop()
    }

    /// A clause that was lifted too far, and patched with exceptions, stands for several narrower
    /// ones that differ in one literal. This finds those and folds them.
    fn revise(&self, body: &Body, round: &mut Round) -> Vec<Body> {
        let (ontology, index) = (round.ontology(), round.sample().index());
        let top = Literal::from(Fact::TOP);
        let folded = body.literals().iter().chain([&top]).filter_map(|literal| {
            let narrower = alternatives(body, literal, round).into_iter().map(|fact| {
                Body::new(
                    ontology,
                    body.literals().iter().cloned().chain([index.fact(fact).into()]),
                )
            });
            intra_construct(ontology, &narrower.collect_vec().iter().collect_vec())
        });
        let regrouped = siblings::regroup(body, round);
        [offers(body, round), regrouped, repairs(body, round), folded.collect()].concat()
    }
}

/// The body with an offered category in the place of one above or below it, or else added.
fn offers(body: &Body, round: &Round) -> Vec<Body> {
    let (ontology, top) = (round.ontology(), Literal::from(Fact::TOP));
    let places = iproduct!(body.literals().iter().chain([&top]), &round.strategy().offered);
    let is_near =
        |a: &Class, b: &Class| a.members().iter().any(|&m| b.contains(&ontology.categories, m));
    let bodies = places
        .filter(|(literal, class)| is_near(&literal.class, class) || is_near(class, &literal.class))
        .map(|(literal, class)| {
            let others = body.literals().iter().filter(|&other| other != literal).cloned();
            Body::new(ontology, others.chain([Literal::new(literal.ty, class.clone())]))
        });
    round.best(bodies.filter(|new| new != body), 2)
}

/// The best body with a member of an invented category dropped, or narrowed to a child.
fn repairs(body: &Body, round: &Round) -> Vec<Body> {
    let ontology = round.ontology();
    let invented = body.literals().iter().enumerate().filter(|(_, own)| own.class.is_invented());
    let members =
        invented.flat_map(|(i, literal)| iproduct!([i], [literal], literal.class.members()));
    let narrowed = members.flat_map(|(i, literal, member)| {
        let children = ontology.categories.children(*member).iter().map(Some).chain([None]);
        children.filter_map(move |child| {
            let others = literal.class.members().iter().filter(|&other| other != member);
            let class = Class::any(&ontology.categories, others.chain(child).copied())?;
            Some(body.replace(ontology, i, Some(Literal::new(literal.ty, class))))
        })
    });
    round.best(narrowed, 1)
}

/// A greedy choice of facts below `literal` that keep the head's own examples of `body` and shed
/// the others.
fn alternatives(body: &Body, literal: &Literal, round: &Round) -> Vec<FactId> {
    let (ontology, sample) = (round.ontology(), round.sample());
    let (index, examples) = (sample.index(), sample.examples());
    let (mut own, mut others) = (index.cover(body), index.cover(body));
    for position in own.clone().ones() {
        (if Head::of(examples[position].liked) == round.head() { &mut others } else { &mut own })
            .remove(position);
    }
    let (all_own, all_others) = (own.count_ones(..), others.count_ones(..));

    let mut chosen = Vec::new();
    while all_others > 0 && chosen.len() < MAX_MEMBERS {
        let mut seen = index.no_facts();
        let facts = own.ones().take(WITNESSES).flat_map(|i| index.holding(i)).copied();
        let facts = facts
            .filter(|&fact| !seen.put(fact as usize) && literal.holds(ontology, index.fact(fact)));
        let count = |fact, among: &Cover| count_both(&index.column(fact).cover, among);
        // How much more of the own examples than of the others it takes. Ties go to the lowest fact.
        let scored = facts.map(|fact| {
            let (own, others) = (count(fact, &own), count(fact, &others));
            (own as f64 / all_own as f64 - others as f64 / all_others as f64, fact)
        });
        let Some((0.1.., best)) = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        else {
            break;
        };
        own.difference_with(&index.column(best).cover);
        others.difference_with(&index.column(best).cover);
        chosen.push(best);
    }
    chosen
}
