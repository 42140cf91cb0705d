//! What operators may ask of the search while its clauses stand still.

use std::borrow::Cow;

use itertools::Itertools;
use rand::distr::{Distribution, weighted::WeightedIndex};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::objective::{Objective, Stake};
use super::sample::Sample;
use super::stakes::Stakes;
use super::tree_stakes::{Expanded, TreeStakes};
use crate::coverage::{Cover, FactId, Related};
use crate::logic::{Body, Class, Ontology};
use crate::model::Head;
use crate::random::Random;

/// Facts in ascending order.
pub(super) type Conjunction = SmallVec<FactId, 4>;

/// The search for one more clause of one head.
pub struct Round<'a> {
    sample: &'a Sample<'a>,
    objective: &'a dyn Objective,
    head: Head,
    max_literals: usize,
    offered: &'a [Class],
    stakes: Stakes,
    lottery: Option<WeightedIndex<f64>>,
    random: Random,
    /// The examples drawn since this was last emptied.
    pub(super) drawn: Vec<usize>,
    /// Different examples lead to the same general conjunctions again and again.
    known: FxHashMap<Conjunction, FxHashMap<FactId, Stake>>,
    tree_stakes: Option<TreeStakes>,
    /// The nodes that this search has looked below.
    pub(super) expanded: &'a Expanded,
    /// The example that is being generalized.
    pub(super) seed: Option<usize>,
    /// Whether its bottom clause is to be worked on. That is too slow to do for every one.
    pub(super) is_thorough: bool,
}

impl<'a> Round<'a> {
    /// `chances` scales how readily each example is drawn.
    pub(super) fn new(
        sample: &'a Sample<'a>,
        objective: &'a dyn Objective,
        (head, stakes): (Head, Stakes),
        (max_literals, offered, expanded): (usize, &'a [Class], &'a Expanded),
        chances: impl Iterator<Item = f64>,
        random: Random,
    ) -> Self {
        let tickets = (stakes.each.iter().zip(chances)).map(|(s, chance)| s.pull.max(0.0) * chance);
        Self {
            sample,
            objective,
            head,
            max_literals,
            offered,
            lottery: WeightedIndex::new(tickets).ok(),
            stakes,
            random,
            drawn: Vec::new(),
            known: FxHashMap::default(),
            tree_stakes: None,
            expanded,
            seed: None,
            is_thorough: false,
        }
    }

    /// The taxonomies.
    pub fn ontology(&self) -> &'a Ontology {
        self.sample.ontology
    }

    /// The examples. Those of importance 0 are held out, and their labels are erased.
    pub fn sample(&self) -> &'a Sample<'a> {
        self.sample
    }

    /// The head of the clause sought.
    pub fn head(&self) -> Head {
        self.head
    }

    /// The most literals in a clause.
    pub fn max_literals(&self) -> usize {
        self.max_literals
    }

    /// The invented categories that cost no more than given ones.
    pub fn offered(&self) -> &'a [Class] {
        self.offered
    }

    /// The round's seeded random stream.
    pub fn random(&mut self) -> &mut Random {
        &mut self.random
    }

    /// The position of an example that the clauses so far explain badly, drawn in proportion to
    /// its pull and its prior. `None` if all are explained.
    pub fn draw(&mut self) -> Option<usize> {
        let example = self.lottery.as_ref()?.sample(&mut self.random);
        self.drawn.push(example);
        Some(example)
    }

    /// The objective's estimate of what a clause with this body would save.
    pub fn gain(&self, body: &Body) -> f64 {
        self.objective.gain(
            self.stake(body),
            self.stakes.all,
            self.sample.length(body, self.offered),
        )
    }

    /// The indexed facts that a body implies. Those of the example at hand are known.
    pub(super) fn above(&self, body: &Body) -> Cow<'a, [FactId]> {
        let index = self.sample.index();
        match self.seed.filter(|&own| index.body_of(own).literals() == body.literals()) {
            Some(seed) => index.holding(seed).into(),
            None => index.above(self.ontology(), body).into(),
        }
    }

    pub(super) fn objective(&self) -> &'a dyn Objective {
        self.objective
    }

    /// The stakes of the examples that the tree of refinements is grown on.
    pub(super) fn tree_stakes(&mut self, related: &Related) -> &mut TreeStakes {
        self.tree_stakes.get_or_insert_with(|| TreeStakes::new(&self.stakes, related))
    }

    /// The `count` bodies of the highest gain, the best first.
    pub fn best(&self, bodies: impl IntoIterator<Item = Body>, count: usize) -> Vec<Body> {
        let gains = bodies.into_iter().map(|body| (self.gain(&body), body));
        gains.k_largest_by(count, |a, b| a.0.total_cmp(&b.0)).map(|(_, body)| body).collect()
    }

    /// False if the objective rules out this body and all that subsume it.
    pub fn admits(&self, body: &Body) -> bool {
        self.objective.admits(self.stakes.all) || self.objective.admits(self.stake(body))
    }

    /// What a clause that covers these examples would save, were it of no length.
    pub(super) fn gross_gain(&self, cover: &Cover) -> f64 {
        self.objective.gain(self.stakes.within(cover), self.stakes.all, 0.0)
    }

    fn stake(&self, body: &Body) -> Stake {
        self.stakes.within(&self.sample.index().cover(body))
    }

    /// The stake of the examples that are among `cover` and of which a fact holds.
    pub(super) fn stake_within(&self, cover: &Cover, fact: FactId) -> Stake {
        self.stakes.within_both(cover, &self.sample.index().column(fact).cover)
    }

    /// The gain of `stem` as it is, unless it is empty, and with each of `choices` added.
    pub(super) fn extensions(
        &mut self,
        stem: &Conjunction,
        choices: &[FactId],
    ) -> impl Iterator<Item = (Option<FactId>, f64)> {
        let (sample, objective, stakes) = (self.sample, self.objective, &self.stakes);
        let mut cover = sample.index().everything();
        let mut length = 0.0;
        for &fact in stem {
            cover.intersect_with(&sample.index().column(fact).cover);
            length += sample.fact_length(Some(fact));
        }
        let alone = (!stem.is_empty())
            .then(|| (None, objective.gain(stakes.within(&cover), stakes.all, length)));

        // Over a few words, summing again is faster than looking the sum up.
        let is_wide = cover.as_slice().len() > 16;
        let mut known = is_wide.then(|| self.known.entry(stem.clone()).or_default());
        let others = choices.iter().filter(|fact| !stem.contains(fact));
        alone.into_iter().chain(others.map(move |&fact| {
            let column = sample.index().column(fact);
            let sum = || stakes.within_both(&cover, &column.cover);
            let stake = known.as_mut().map_or_else(sum, |own| *own.entry(fact).or_insert_with(sum));
            (
                Some(fact),
                objective.gain(stake, stakes.all, length + sample.length_at(column.ln_support)),
            )
        }))
    }
}
