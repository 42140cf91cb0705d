//! How clauses are fitted to a teacher's scores.

use super::price::READABLE;
use crate::induce::{Sample, Strategy, Weighted};
use crate::model::logit;
use crate::validation::log_loss;

/// The last price, as a share of all that the teacher knows.
const SHARE_OF_LESSON: f64 = 0.0004;
/// The price starts this many halvings higher, so that the strongest reasons get the room first.
const HALVINGS: i32 = 4;
const RIDGE: f64 = 0.3;
const DRAWS: usize = 16;

/// The strategy, the objectives to pursue first, and the last one.
///
/// Smooth beliefs have many clauses of nearly equal worth, so revising them gains nothing.
pub(super) fn plan(sample: &Sample, strategy: &Strategy) -> (Strategy, Vec<Weighted>, Weighted) {
    let price = SHARE_OF_LESSON * lesson(sample).max(0.1);
    let at = |halvings| Weighted { price: price * 2f64.powi(halvings), ridge: RIDGE };
    let (draws, max_size) = (strategy.draws.min(DRAWS), strategy.max_size.min(READABLE));
    (
        Strategy { draws, max_size, revisions: 0, ..strategy.clone() },
        (1..=HALVINGS).rev().map(at).collect(),
        at(0),
    )
}

/// The nats by which the beliefs differ from their mean.
fn lesson(sample: &Sample) -> f64 {
    let examples = sample.examples().iter();
    let mass: f64 = examples.clone().map(|example| example.importance).sum();
    let mean = examples.clone().map(|e| e.importance * e.belief).sum::<f64>() / mass;
    let entropy = |p: f64| {
        let log_odds = logit(p.clamp(1e-9, 1.0 - 1e-9));
        p * log_loss(log_odds, true) + (1.0 - p) * log_loss(log_odds, false)
    };
    mass * entropy(mean) - examples.map(|e| e.importance * entropy(e.belief)).sum::<f64>()
}
