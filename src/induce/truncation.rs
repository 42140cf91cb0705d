//! Finds the best body above a given one.

use itertools::Itertools;

use super::operator::Operator;
use super::round::{Conjunction, Round};
use crate::coverage::{FactId, count};
use crate::logic::{Body, truncations};

/// Lifts and drops literals for as long as the objective gains.
///
/// Every body that repeated [`truncations`] reach is a conjunction of facts that the given body
/// implies. They are searched from both ends. Climbing from the empty conjunction is robust to
/// noise, and dropping facts from the whole one finds those that pay only together.
#[derive(Clone, Copy, Debug)]
pub struct Truncation;

impl Operator for Truncation {
    fn name(&self) -> &'static str {
        "truncation"
    }

    fn generalize(&self, body: &Body, round: &mut Round) -> Option<Body> {
        if body.is_relational() && round.is_thorough {
            return drop_conditions(body, round);
        }
        let choices = choices(body, round);
        let mut best = climb(Conjunction::new(), &choices, round);
        let (specific, gross_gain) = drop_needless(&choices, round);
        if gross_gain > best.1
            && specific.len() <= round.max_literals()
            && let (shortened, gain) = climb(specific, &[], round)
            && gain > best.1
        {
            best = climb(shortened, &choices, round);
        }
        let index = round.sample().index();
        Some(Body::new(round.ontology(), best.0.iter().map(|&fact| index.fact(fact).into())))
    }

    /// Drawn examples never lead to an invented category, so a body with one is lifted step by step.
    /// So is one with components, whose thresholds are tuned too.
    fn revise(&self, body: &Body, round: &mut Round) -> Vec<Body> {
        let ontology = round.ontology();
        match round.sample().index().related().filter(|_| body.is_relational()) {
            Some(related) => {
                let above = truncations(ontology, body)
                    .into_iter()
                    .map(|own| related.well_moded(ontology, own));
                let gain = round.gain(body);
                let mut best = round.best(above.chain(related.shifted(ontology, body)), 2);
                best.retain(|own| round.gain(own) >= gain);
                best
            }
            None if body.inventions().next().is_some() => {
                round.best(truncations(ontology, body), 2)
            }
            None => Vec::new(),
        }
    }
}

/// Drops each condition in turn, the last first, with those that need it, unless the gain would fall.
fn drop_conditions(body: &Body, round: &Round) -> Option<Body> {
    let (ontology, related) = (round.ontology(), round.sample().index().related()?);
    let (mut kept, mut best) = (body.conditions().collect_vec(), (round.gain(body), body.clone()));
    for place in (0..kept.len()).rev() {
        let condition = kept.remove(place);
        let without = related.well_moded(ontology, Body::of_conditions(ontology, kept.clone()));
        match round.gain(&without) {
            gain if gain >= best.0 && !without.is_empty() => best = (gain, without),
            _ => kept.insert(place, condition),
        }
    }
    Some(best.1)
}

/// The facts that `body` implies and some example lacks, the rarest first. Of a fact and one above
/// it that hold of the same examples, only the lower.
fn choices(body: &Body, round: &Round) -> Vec<FactId> {
    let index = round.sample().index();
    let support = |fact: FactId| index.column(fact).support;
    let mut needless = index.no_facts();
    let lowest = round.above(body).into_owned().into_iter().filter(|&fact| {
        let same = index.parents(fact).iter().filter(|&&parent| support(parent) == support(fact));
        same.for_each(|&parent| needless.insert(parent as usize));
        !needless.contains(fact as usize) && !index.is_vacuous(fact)
    });
    lowest.sorted_by_cached_key(|&fact| support(fact)).collect()
}

/// Drops each fact in turn unless the gross gain would fall, and returns the rest with that gain.
/// Dropping a fact while those above it stay is lifting it.
fn drop_needless(facts: &[FactId], round: &Round) -> (Conjunction, f64) {
    let index = round.sample().index();
    // For each number, the cover of so many of the last facts.
    let mut suffixes = vec![index.everything()];
    for &fact in facts.iter().rev() {
        suffixes.push(&suffixes[suffixes.len() - 1] & &index.column(fact).cover);
    }
    let whole = suffixes.swap_remove(facts.len());
    let (mut gain, mut covered) = (round.gross_gain(&whole), count(&whole));
    let (mut kept, mut kept_cover) = (Conjunction::new(), index.everything());
    for (&fact, mut without) in facts.iter().zip(suffixes.into_iter().rev()) {
        without.intersect_with(&kept_cover);
        let size = count(&without);
        let new_gain = if size == covered { gain } else { round.gross_gain(&without) };
        if new_gain >= gain {
            (gain, covered) = (new_gain, size);
        } else {
            kept.push(fact);
            kept_cover.intersect_with(&index.column(fact).cover);
        }
    }
    kept.sort_unstable();
    (kept, gain)
}

/// Adds, swaps and drops facts while the gain rises, and returns the result with its gain.
fn climb(start: Conjunction, choices: &[FactId], round: &mut Round) -> (Conjunction, f64) {
    let (mut best, mut tried) = (start.clone(), Vec::new());
    let mut best_gain = round.extensions(&start, &[]).next().map_or(f64::MIN, |(_, gain)| gain);
    // The gain only rises, so a stem that was tried has nothing more to give.
    while let Some(stem) = stems(&best, round.max_literals()).find(|stem| !tried.contains(stem)) {
        for (added, gain) in round.extensions(&stem, choices) {
            if gain > best_gain {
                best = stem.iter().copied().chain(added).collect();
                best.sort_unstable();
                best_gain = gain;
            }
        }
        tried.push(stem);
    }
    (best, best_gain)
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
