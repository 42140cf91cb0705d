//! A user's separate interests: learning each by itself, and telling which a clause belongs to.

use std::collections::BTreeMap;

use itertools::{Itertools, izip};
use rustc_hash::FxHashSet;

use super::training_set::TrainingSet;
use crate::borrow::MOST_IMPORTANCE;
use crate::coverage::{Cover, Index, count, count_both};
use crate::induce::{Example, Induced, Sample, Strategy};
use crate::model::{Clause, Head};
use crate::taxonomy::Concept;

/// Two aspects are disjoint if under this share of either's likes are classified as one of the other's.
const OVERLAP: f64 = 0.2;

/// Finds each aspect's `pinterest` clauses against the dislikes and the likes of disjoint aspects.
/// Their weights, and then M-, are found on the true labels alone, so that no like becomes a reason
/// against anything.
pub(super) fn search_each(
    set: &TrainingSet,
    sample: &Sample,
    start: &[Clause],
    search: impl Fn(&Sample, &[Clause]) -> Option<Induced>,
) -> Option<Induced> {
    let examples = sample.examples();
    let aspect = |i: usize| {
        let like = set.labels.get(i).filter(|_| examples[i].liked)?;
        Some(set.dataset.aspect(like))
    };
    let mut likes = BTreeMap::<_, Vec<_>>::new();
    for (i, example) in examples.iter().enumerate() {
        aspect(i).into_iter().for_each(|own| likes.entry(own).or_default().push(example.facts));
    }
    let resembles = |a, b| {
        let (own, theirs): (&Vec<_>, FxHashSet<_>) = (&likes[&a], likes[&b].iter().collect());
        own.iter().filter(|facts| theirs.contains(facts)).count() as f64
            >= OVERLAP * own.len() as f64
    };
    let (known, exceptions): (Vec<_>, Vec<_>) =
        start.iter().cloned().partition(|clause| clause.pinned || clause.head == Head::Pinterest);
    let (mut found, mut traces) = (Vec::new(), Vec::new());
    for &own in likes.keys() {
        let others = likes.keys().copied();
        let disjoint = others.filter(|&other| !resembles(own, other) && !resembles(other, own));
        let disjoint = disjoint.collect_vec();
        let against =
            sample.relabelled(|i, example| match aspect(i).filter(|&other| other != own) {
                Some(other) => {
                    let share = MOST_IMPORTANCE * f64::from(disjoint.contains(&other));
                    Example {
                        liked: false,
                        belief: 0.0,
                        importance: share * example.importance,
                        ..example
                    }
                }
                None => example,
            });
        let Induced { model, traces: steps, .. } =
            search(&against.only([Head::Pinterest]), &known)?;
        for (clause, steps) in izip!(model.clauses, steps) {
            if !found.contains(&clause) {
                traces.push((clause.body.clone(), steps));
                found.push(clause);
            }
        }
    }
    // Pinned meanwhile, the interests do not give way to an M- that describes all the rest.
    let interests = search(&sample.clone().only([]), &found)?.model.clauses;
    let held = interests.into_iter().map(|clause| Clause { pinned: true, ..clause });
    let held = held.chain(exceptions).collect_vec();
    let mut induced = search(&sample.clone().only([Head::Ninterest]), &held)?;
    for (clause, trace) in izip!(&mut induced.model.clauses, &mut induced.traces) {
        clause.pinned &= known.contains(clause);
        let first =
            traces.iter().find(|(body, _)| clause.head == Head::Pinterest && *body == clause.body);
        first.into_iter().for_each(|(_, steps)| trace.clone_from(steps));
    }
    Some(induced)
}

/// Gives each clause that is not pinned the aspect that most of its own labels name. Where its
/// documents were labelled for several, each gets a copy with a share of the weight.
///
/// Failing that, a clause joins an earlier `pinterest` clause with which it shares half of its
/// categories or of its examples, or else starts a numbered aspect. The clauses of a scorecard are
/// weak reasons and not interests of their own, so they all share one.
pub(super) fn assign(
    Induced { model, traces, .. }: &mut Induced,
    set: &TrainingSet,
    index: &Index,
    (limits, is_scorecard): (&Strategy, bool),
) {
    let named = set.labels.iter().filter_map(|label| set.dataset.aspect(label));
    let pinned = model.clauses.iter().filter(|clause| clause.pinned).map(|own| &*own.aspect);
    let taken = FxHashSet::from_iter(named.chain(pinned).map(str::to_owned));
    let mut numbers = (1..).map(|n: usize| n.to_string()).filter(|name| !taken.contains(name));
    let (mut interests, mut shared) = (Vec::<(Clause, Cover)>::new(), None);
    let (mut clauses, mut literals) = (model.clauses.len(), model.literals());
    for (mut clause, trace) in izip!(std::mem::take(&mut model.clauses), std::mem::take(traces)) {
        let cover = index.cover(&clause.body);
        let mut aspects =
            if clause.pinned { vec![clause.aspect.clone()] } else { voted(set, &clause, &cover) };
        if aspects.is_empty() {
            let mut fresh = || numbers.next().unwrap_or_default();
            aspects.push(
                match is_scorecard || clause.weight.abs() < Head::Pinterest.default_weight() {
                    true => shared.get_or_insert_with(fresh).clone(),
                    false => related(&clause, &cover, &interests).unwrap_or_else(&mut fresh),
                },
            );
        }
        let copies = aspects.len() - 1;
        match limits.has_room(clauses + copies, literals + copies * clause.body.len()) {
            true => (clauses, literals) = (clauses + copies, literals + copies * clause.body.len()),
            false => aspects.truncate(1),
        }
        clause.weight /= aspects.len() as f64;
        for aspect in aspects {
            clause.aspect = aspect;
            model.clauses.push(clause.clone());
            traces.push(trace.clone());
        }
        if clause.head == Head::Pinterest {
            interests.push((clause, cover));
        }
    }
}

/// The aspect that most of a clause's own labels name, and any other that most of their documents have.
fn voted(set: &TrainingSet, clause: &Clause, cover: &Cover) -> Vec<String> {
    let own =
        cover.ones().filter_map(|i| set.labels.get(i)).filter(|l| Head::of(l.liked) == clause.head);
    let named =
        own.filter_map(|label| Some((label.document, set.dataset.aspect(label)?))).collect_vec();
    let documents = named.iter().dedup_by(|a, b| a.0 == b.0).count();
    let votes = named.into_iter().map(|(_, aspect)| aspect).sorted().dedup_with_count();
    let ranked = votes.sorted_by_key(|&(votes, _)| std::cmp::Reverse(votes)).enumerate();
    let kept = ranked.filter(|&(rank, (votes, _))| rank == 0 || 2 * votes > documents);
    kept.map(|(_, (_, aspect))| aspect.to_owned()).collect()
}

/// The aspect of the first interest that shares most, and at least half, of the clause.
fn related(clause: &Clause, cover: &Cover, interests: &[(Clause, Cover)]) -> Option<String> {
    let classes = clause.body.literals().iter().map(|literal| &literal.class);
    let classes = classes.filter(|class| class.members() != [Concept::TOP]).collect_vec();
    let shares = interests.iter().rev().map(|(other, theirs)| {
        let has = |class: &&&_| other.body.literals().iter().any(|own| own.class == ***class);
        let of_classes = classes.iter().filter(has).count() as f64 / classes.len().max(1) as f64;
        (of_classes.max(count_both(cover, theirs) as f64 / count(cover).max(1) as f64), other)
    });
    let (_, other) =
        shares.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(share, _)| share >= 0.5)?;
    Some(other.aspect.clone())
}
