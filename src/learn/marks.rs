//! Pinned clauses that overrule labels.
//!
//! Fitting the other clauses around one would bend them all to undo it. So the search never sees
//! it, and it is laid over the result: nothing moves but the documents that it covers.

use itertools::izip;

use super::training_set::TrainingSet;
use crate::induce::{Induced, Sample};
use crate::logic::subsumes;
use crate::model::{Clause, Head, Policy};

/// Whether it was marked in the editor or, pinned with at least a plain clause's weight, goes
/// against most of the labels that it covers.
pub(super) fn overrules(clause: &Clause, set: &TrainingSet, sample: &Sample) -> bool {
    let covered = sample.index().cover(&clause.body).into_ones().filter_map(|i| set.labels.get(i));
    let agreement: f64 =
        covered.map(|own| Head::of(own.liked).sign() * clause.weight.signum()).sum();
    let is_strong = clause.weight.abs() >= clause.head.default_weight().abs();
    clause.is_mark() || clause.pinned && !clause.forced && is_strong && agreement < 0.0
}

/// Adds the marks, in place of the clauses within them. Returns how many labels they overrule.
pub(super) fn overlay(
    Induced { model, traces, .. }: &mut Induced,
    marks: &[Clause],
    set: &TrainingSet,
    sample: &Sample,
) -> usize {
    let ontology = set.dataset.ontology();
    let is_moot = |own: &Clause| marks.iter().any(|mark| subsumes(ontology, &mark.body, &own.body));
    let kept = izip!(model.clauses.drain(..), traces.drain(..))
        .filter(|own| own.0.pinned || !is_moot(&own.0));
    (model.clauses, *traces) =
        kept.chain(marks.iter().map(|mark| (mark.clone(), Vec::new()))).unzip();
    model.enforce(ontology, |clause| marks.contains(clause));

    let covers = Vec::from_iter(marks.iter().map(|mark| sample.index().cover(&mark.body)));
    let marked = set.labels.iter().enumerate().filter(|&(i, _)| covers.iter().any(|own| own[i]));
    let judged = |document| model.judge_in(set.dataset, document);
    marked.filter(|(_, own)| judged(own.document).verdict(Policy::default()) != own.liked).count()
}
