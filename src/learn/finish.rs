//! Makes the result of a search fit to read, and says what it leaves open.

use itertools::Itertools;

use super::{Contradiction, NoClauses, enlarged::Enlarged};
use crate::induce::{Induced, Stop, Strategy};
use crate::model::{Clause, UserModel};

/// Marks what rests on borrowed examples, adds the pinned clauses of `start`, and sets the bias.
pub(super) fn complete(induced: &mut Induced, enlarged: &Enlarged, start: Vec<Clause>) {
    let (Induced { model, traces, .. }, sample) = (induced, &enlarged.sample);
    for clause in model.clauses.iter_mut().filter(|_| enlarged.borrowed() > 0) {
        let cover = sample.index().cover(&clause.body);
        let side = |i: usize| if i < enlarged.evidence.len() { -1.0 } else { 1.0 };
        clause.borrowed =
            cover.ones().map(|i| side(i) * sample.examples()[i].importance).sum::<f64>() > 0.0;
    }
    round_weights(model);
    let pinned =
        start.into_iter().filter(|clause| clause.pinned).map(|clause| (clause, Vec::new()));
    let all = pinned.chain(model.clauses.drain(..).zip(traces.drain(..)));
    (model.clauses, *traces) = all.sorted_by_key(|(clause, _)| clause.head).unzip();
    if enlarged.borrowed() > 0 {
        let log_odds = model.judge_all(sample.index()).iter().map(|own| own.log_odds).collect_vec();
        model.bias = round(model.bias + enlarged.recalibration(&log_odds));
    }
}

/// Rounds to the two decimals that a model file shows: what is written is what is used.
fn round(value: f64) -> f64 {
    // Adding zero turns -0.0 into 0.0.
    (value * 100.0).round() / 100.0 + 0.0
}

pub(super) fn round_weights(model: &mut UserModel) {
    model.bias = round(model.bias);
    for clause in &mut model.clauses {
        clause.weight = round(clause.weight.abs()).max(0.01).copysign(clause.weight);
    }
}

/// The likes whose own, most specific clause already covers a dislike.
pub(super) fn contradictions(Enlarged { evidence, sample, .. }: &Enlarged) -> Vec<Contradiction> {
    let labels = &evidence.labels;
    let likes = labels.iter().zip(0..).filter(|(label, _)| label.liked);
    let contradictions = likes.filter_map(|(like, example)| {
        let cover = sample.index().cover(&sample.index().body_of(example));
        let dislike = cover.ones().filter_map(|i| labels.get(i)).find(|label| !label.liked)?;
        Some(Contradiction { like: like.document, dislike: dislike.document })
    });
    contradictions.collect()
}

/// How many of the user's own labels the model's verdicts contradict.
pub(super) fn misjudged(model: &UserModel, Enlarged { evidence, sample, .. }: &Enlarged) -> usize {
    let judged = evidence.labels.iter().zip(model.judge_all(sample.index()));
    judged.filter(|(label, judgement)| judgement.verdict(Default::default()) != label.liked).count()
}

pub(super) fn why_no_clauses(
    induced: &Induced,
    Enlarged { evidence, sample, .. }: &Enlarged,
    strategy: &Strategy,
    contradictions: &[Contradiction],
) -> Option<NoClauses> {
    let own = &sample.examples()[..evidence.labels.len()];
    let likes = own.iter().filter(|example| example.liked).count();
    let too_long = own.iter().any(|example| example.facts.len() > strategy.max_literals);
    induced.model.clauses.is_empty().then_some(match induced.stop {
        Stop::TimeLimit => NoClauses::TimeLimit,
        Stop::ClauseLimit => NoClauses::Limits,
        _ if own.iter().all(|example| example.facts.is_empty()) => NoClauses::Unclassified,
        _ if likes > 0 && contradictions.len() == likes => NoClauses::Contradictory,
        _ if too_long => NoClauses::Limits,
        _ => NoClauses::NothingPays,
    })
}
