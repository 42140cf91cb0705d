//! Keeps borrowed clauses from overriding a handful of labels.

use super::enlarged::Enlarged;
use super::finish::round_weights;
use crate::induce::{Induced, Step, Strategy};
use crate::model::{Clause, Head};

/// How far on the right side of 0 an exception puts its example's log-odds.
const MARGIN: f64 = 0.1;

/// Gives each label that the model misjudges its own, most specific clause, within the limits.
///
/// A clause reaches the special cases of its example, so the more general examples go first.
pub(super) fn add(
    induced: &mut Induced,
    Enlarged { evidence, sample, .. }: &Enlarged,
    strategy: &Strategy,
) {
    let (Induced { model, traces, .. }, index) = (induced, sample.index());
    let mut examples = Vec::from_iter(0..evidence.labels.len());
    examples.sort_by_key(|&example| index.holding(example).len());
    for example in examples {
        let (own, body) = (sample.examples()[example], index.body_of(example));
        let judgement = model.judge(evidence.dataset.ontology(), own.facts);
        let head = Head::of(own.liked);
        let weight = head.sign() * MARGIN - judgement.log_odds;
        let fits = model.clauses.len() < strategy.max_clauses
            && (1..=strategy.max_literals).contains(&body.len());
        match model.clauses.iter_mut().find(|clause| clause.body == body) {
            _ if judgement.verdict(Default::default()) == own.liked => {}
            Some(same) if same.head == head && !same.pinned => same.weight += weight,
            None if fits => {
                let place = model.clauses.partition_point(|clause| clause.head <= head);
                model.clauses.insert(place, Clause { weight, ..Clause::new(head, body.clone()) });
                traces.insert(
                    place,
                    vec![Step { operator: "example", examples: vec![example], body }],
                );
            }
            _ => {}
        }
    }
    round_weights(model);
}
