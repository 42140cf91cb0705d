//! What a search minimizes.

use std::ops::{AddAssign, Mul};

use itertools::Itertools;

use super::cells::Cell;
use crate::model::Head;

/// The cost of a set of clauses, and a quick estimate of what one more would save.
///
/// The estimate ([`stake`](Self::stake) and [`gain`](Self::gain)) guides the operators. Only
/// [`fit`](Self::fit) decides what is kept.
pub trait Objective: Send + Sync {
    /// The best weights for clauses that divide the examples into `cells`, and their cost.
    ///
    /// `bias` and the terms' weights come from an earlier fit, as a place to start.
    fn fit(&self, cells: &[Cell], terms: &[Term], bias: f64) -> Fit;

    /// What an example of importance 1 means to a new clause with this head.
    fn stake(&self, head: Head, example: Standing) -> Stake;

    /// The estimated saving from a new clause of `length` nats, given the summed stakes of the
    /// examples that it covers and of all examples. Only a positive gain is tried.
    fn gain(&self, covered: Stake, all: Stake, length: f64) -> f64;

    /// False if a clause that covers these stakes is ruled out, and with it all that subsume it.
    fn admits(&self, _covered: Stake) -> bool {
        true
    }

    /// Whether each clause is narrowed to the lgg of the examples that it covers.
    fn keeps_least_general(&self) -> bool {
        false
    }
}

/// How an example stands under the clauses found so far.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// Its label.
    pub liked: bool,
    /// The model's log-odds that it is liked.
    pub log_odds: f64,
    /// Whether a clause of the head in question covers it.
    pub covered: bool,
}

/// Two quantities that add up over the examples that a clause covers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stake {
    /// How much covering them would help. Examples are drawn in proportion to a positive pull.
    pub pull: f64,
    /// What stands against that, such as curvature or counter-examples.
    pub drag: f64,
}

impl AddAssign for Stake {
    fn add_assign(&mut self, other: Self) {
        self.pull += other.pull;
        self.drag += other.drag;
    }
}

impl Mul<f64> for Stake {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        let (pull, drag) = (self.pull * factor, self.drag * factor);
        Self { pull, drag }
    }
}

/// A clause, as far as an objective needs to know it.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// Its head.
    pub head: Head,
    /// Its description length in nats.
    pub length: f64,
    /// How many `or`s its invented categories have.
    pub alternatives: usize,
    /// Its last weight; 0 if it is new.
    pub weight: f64,
}

/// The result of [`Objective::fit`].
#[derive(Clone, Debug, Default)]
pub struct Fit {
    /// The log-odds of an example that no clause covers.
    pub bias: f64,
    /// One for each term. The search drops a clause whose weight lacks its head's sign.
    pub weights: Vec<f64>,
    /// For each term, an estimate of how far the cost would rise without it.
    pub worth: Vec<f64>,
    /// The value to minimize.
    pub cost: f64,
}

/// The nats that a clause takes besides its body. Where either head would explain the labels,
/// the user would rather read what they like.
pub(super) fn overhead(head: Head) -> f64 {
    match head {
        Head::Pinterest => 1.0,
        Head::Ninterest => 2.0,
    }
}

/// An objective that takes every clause to be shorter than it is, which lowers its price.
pub(crate) struct Discounted<'a> {
    pub objective: &'a dyn Objective,
    pub factor: f64,
}

impl<'a> Discounted<'a> {
    pub fn half(objective: &'a dyn Objective) -> Self {
        Self { objective, factor: 0.5 }
    }
}

impl Objective for Discounted<'_> {
    fn fit(&self, cells: &[Cell], terms: &[Term], bias: f64) -> Fit {
        let terms = terms.iter().map(|term| Term { length: self.factor * term.length, ..*term });
        self.objective.fit(cells, &terms.collect_vec(), bias)
    }

    fn stake(&self, head: Head, example: Standing) -> Stake {
        self.objective.stake(head, example)
    }

    fn gain(&self, covered: Stake, all: Stake, length: f64) -> f64 {
        self.objective.gain(covered, all, self.factor * length)
    }

    fn admits(&self, covered: Stake) -> bool {
        self.objective.admits(covered)
    }

    fn keeps_least_general(&self) -> bool {
        self.objective.keeps_least_general()
    }
}
