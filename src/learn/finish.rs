//! Makes the result of a search fit to read, and says what it leaves open.

use itertools::Itertools;

use super::{Contradiction, NoClauses, evidence::Evidence};
use crate::coverage::Cover;
use crate::induce::{Induced, Sample, Stop, Strategy};
use crate::logic::{Body, Ontology};
use crate::model::{Head, UserModel};

/// Rounds to the two decimals that a model file shows: what is written is what is used.
pub(super) fn round_weights(model: &mut UserModel) {
    // Adding zero turns -0.0 into 0.0.
    let round = |value: f64| (value * 100.0).round() / 100.0 + 0.0;
    model.bias = round(model.bias);
    for clause in &mut model.clauses {
        clause.weight = round(clause.weight.abs()).max(0.01).copysign(clause.weight);
    }
}

/// Each `pinterest` clause is an aspect. A `ninterest` clause that mostly covers examples of one
/// of them is its exception, and otherwise an aspect of its own.
pub(super) fn number_aspects(model: &mut UserModel, sample: &Sample) {
    let mut interests: Vec<Cover> = Vec::new();
    let mut aspects = 0;
    for clause in &mut model.clauses {
        let cover = sample.index().cover(&clause.body);
        let shared =
            interests.iter().map(|interest| interest.intersection_count(&cover)).collect_vec();
        let excepted = (shared.iter().position_max()).filter(|&most| {
            clause.head == Head::Ninterest && 2 * shared[most] > cover.count_ones(..)
        });
        aspects += usize::from(excepted.is_none());
        clause.aspect = excepted.map_or(aspects, |interest| interest + 1).to_string();
        if clause.head == Head::Pinterest {
            interests.push(cover);
        }
    }
}

/// The likes whose own, most specific clause already covers a dislike.
pub(super) fn contradictions(
    ontology: &Ontology,
    evidence: &Evidence,
    sample: &Sample,
) -> Vec<Contradiction> {
    let labels = &evidence.labels;
    let likes = labels.iter().zip(sample.examples()).filter(|(label, _)| label.liked);
    let contradictions = likes.filter_map(|(like, example)| {
        let cover = sample.index().cover(&Body::of(ontology, example.facts));
        let dislike = cover.ones().filter_map(|i| labels.get(i)).find(|label| !label.liked)?;
        Some(Contradiction { like: like.document, dislike: dislike.document })
    });
    contradictions.collect()
}

/// How many of the user's own labels the model's verdicts contradict.
pub(super) fn misjudged(model: &UserModel, evidence: &Evidence, sample: &Sample) -> usize {
    let judged = evidence.labels.iter().zip(model.judge_all(sample.index()));
    judged.filter(|(label, judgement)| judgement.verdict(Default::default()) != label.liked).count()
}

pub(super) fn why_no_clauses(
    induced: &Induced,
    evidence: &Evidence,
    sample: &Sample,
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
