//! Makes a chosen model fit to read, and reports how it came about.

use std::time::Duration;

use itertools::{Itertools, izip};

use super::choice::Choice;
use super::fit::{Fitted, Fitter};
use super::report::{Contradiction, Grounds, NoClauses, Source, UserReport};
use super::{aspects, forced, marks, method::Method};
use crate::induce::{Induced, Stop};
use crate::model::{Policy, UserModel};
use crate::select::Validation;

pub(super) fn finish(
    fitter: &Fitter,
    choice: Choice,
    elapsed: Duration,
) -> (UserModel, UserReport) {
    let (Fitter { learner, set, .. }, (setting, Fitted { mut induced, sample }, grounds)) =
        (fitter, choice);
    if let Grounds::HeldOut(validation) = &grounds {
        calibrate(&mut induced, fitter, validation);
    }
    forced::fit_weights(&mut induced.model, &fitter.sample);
    let is_scorecard = setting.method == Method::Distilled;
    aspects::assign(&mut induced, set, fitter.sample.index(), (&learner.strategy, is_scorecard));
    round_weights(&mut induced.model);
    let overruled = marks::overlay(&mut induced, &fitter.marks, set, &fitter.sample);

    let is_empty = induced.model.clauses.is_empty();
    let is_consistent = setting.method == Method::Consistent;
    let related = fitter.sample.index().related();
    let mut contradictions = if related.is_none() && (is_consistent || is_empty) {
        contradictions(fitter)
    } else {
        Vec::new()
    };
    let no_clauses = is_empty.then(|| why_no_clauses(fitter, induced.stop, &contradictions));
    contradictions.retain(|_| is_consistent);
    let (own, all) = (fitter.sample.examples().len(), sample.examples().len());
    let sources = (set.documents().into_iter().map(Source::Labelled))
        .pad_using(own, |_| Source::PseudoNegative)
        .pad_using(all, |_| Source::Borrowed);
    let [likes, dislikes] = set.counts();
    let judged = is_consistent.then(|| induced.model.judge_all(fitter.sample.index()));
    let uncovered = izip!(&set.labels, judged.into_iter().flatten())
        .filter(|(label, judged)| label.liked && !judged.verdict(Policy::Strong));
    let report = UserReport {
        user: set.user.to_owned(),
        likes,
        dislikes,
        left_out: set.left_out,
        overruled,
        passed_over: related.map_or(0, |own| own.passed_over()),
        has_prior: set.has_prior(),
        pseudo_negatives: set.pseudo_negatives.len(),
        setting,
        grounds,
        elapsed,
        stop: induced.stop,
        no_clauses,
        uncovered: uncovered.count(),
        contradictions,
        traces: if learner.trace { induced.traces } else { Vec::new() },
        sources: if learner.trace { sources.collect() } else { Vec::new() },
    };
    (induced.model, report)
}

/// Scales the weights as the held-out labels ask, or drops the clauses if they predict nothing.
fn calibrate<S>(
    Induced { model, traces, .. }: &mut Induced,
    fitter: &Fitter,
    validation: &Validation<S>,
) {
    let (calibration, (baseline, _)) = (validation.calibration, fitter.baseline(&fitter.sample));
    model.bias = calibration.apply(model.bias, baseline);
    let free = model.clauses.iter_mut().filter(|clause| !clause.pinned);
    free.for_each(|clause| clause.weight *= calibration.slope);
    if validation.is_uninformative {
        let kept = izip!(model.clauses.drain(..), traces.drain(..)).filter(|(own, _)| own.pinned);
        (model.clauses, *traces) = kept.unzip();
        model.bias = baseline;
    }
}

/// Rounds to the two decimals that a model file shows: what is written is what is used.
fn round_weights(model: &mut UserModel) {
    // Adding zero turns -0.0 into 0.0.
    let round = |value: f64| (value * 100.0).round() / 100.0 + 0.0;
    model.bias = round(model.bias);
    for clause in model.clauses.iter_mut().filter(|clause| clause.forced || !clause.pinned) {
        clause.weight = round(clause.weight.abs()).max(0.01).copysign(clause.weight);
    }
}

/// The likes whose own, most specific clause already covers a dislike.
fn contradictions(Fitter { set, sample, .. }: &Fitter) -> Vec<Contradiction> {
    let likes = izip!(&set.labels, 0..).filter(|(label, _)| label.liked);
    let contradictions = likes.filter_map(|(like, example)| {
        let cover = sample.index().cover(sample.index().body_of(example));
        let dislike = cover.ones().filter_map(|i| set.labels.get(i)).find(|label| !label.liked)?;
        Some(Contradiction { like: like.document, dislike: dislike.document })
    });
    contradictions.dedup().collect()
}

fn why_no_clauses(fitter: &Fitter, stop: Stop, contradictions: &[Contradiction]) -> NoClauses {
    let own = &fitter.sample.examples()[..fitter.set.labels.len()];
    let ([likes, _], max_literals) = (fitter.set.counts(), fitter.learner.strategy.max_literals);
    match stop {
        Stop::TimeLimit => NoClauses::TimeLimit,
        Stop::SizeLimit => NoClauses::Limits,
        _ if fitter.sample.index().related().is_some() => NoClauses::NothingPays,
        _ if own.iter().all(|example| example.facts.is_empty()) => NoClauses::Unclassified,
        _ if likes > 0 && contradictions.len() == likes => NoClauses::Contradictory,
        _ if own.iter().any(|example| example.facts.len() > max_literals) => NoClauses::Limits,
        _ => NoClauses::NothingPays,
    }
}
