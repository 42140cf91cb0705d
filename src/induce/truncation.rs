//! Finds the best body above a given one.

use smallvec::SmallVec;

use super::{Operator, Round};
use crate::coverage::FactId;
use crate::logic::{Body, Fact, truncations};

/// Lifts and drops literals for as long as the objective gains.
///
/// Every body that repeated [`truncations`] reach is a conjunction of
/// facts that the given body implies. The good ones are short, so this climbs from the empty
/// conjunction, by adding, swapping and dropping such facts.
#[derive(Clone, Copy, Debug)]
pub struct Truncation;

/// Facts in ascending order.
pub(super) type Conjunction = SmallVec<FactId, 4>;

impl Operator for Truncation {
    fn name(&self) -> &'static str {
        "truncation"
    }

    fn generalize(&self, body: &Body, round: &mut Round) -> Option<Body> {
        let choices = choices(body, round);
        let (mut best, mut best_gain) = (Conjunction::new(), f64::NEG_INFINITY);
        let mut tried = Vec::new();
        // The gain only rises, so a stem that was tried has nothing more to give.
        while let Some(stem) =
            stems(&best, round.strategy().max_literals).find(|s| !tried.contains(s))
        {
            for (added, gain) in round.extensions(&stem, &choices) {
                if gain > best_gain {
                    best = stem.iter().copied().chain(added).collect();
                    best.sort_unstable();
                    best_gain = gain;
                }
            }
            tried.push(stem);
        }
        let index = round.sample().index();
        let literals = best.iter().map(|&fact| index.fact(fact).into());
        Some(Body::new(round.ontology(), literals))
    }

    /// Drawn examples never lead to an invented category, so a body with one is lifted step by step.
    fn revise(&self, body: &Body, round: &mut Round) -> Vec<Body> {
        match body.inventions().next() {
            Some(_) => round.best(truncations(round.ontology(), body), 2),
            None => Vec::new(),
        }
    }
}

/// The facts that `body` implies. Of those that hold of the same examples, only the lowest.
fn choices(body: &Body, round: &Round) -> Vec<FactId> {
    let index = round.sample().index();
    let mut needless = index.no_facts();
    let above = round.above(body);
    let lowest = above.iter().copied().filter(|&fact| {
        let support = index.column(fact).support;
        let parents = index.parents(fact).iter().filter(|&&p| index.column(p).support == support);
        parents.for_each(|&parent| needless.insert(parent as usize));
        !needless.contains(fact as usize) && index.fact(fact) != Fact::TOP
    });
    lowest.collect()
}

/// What the next move may build on: all of `current` if there is room, or all but one fact.
fn stems(current: &Conjunction, max_literals: usize) -> impl Iterator<Item = Conjunction> + use<> {
    let whole = (current.len() < max_literals).then(|| current.clone());
    let current = current.clone();
    whole.into_iter().chain((0..current.len()).map(move |i| {
        let mut rest = current.clone();
        rest.remove(i);
        rest
    }))
}
