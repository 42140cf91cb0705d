//! A user's separate interests: learning each by itself, and telling which a clause belongs to.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::enlarged::Enlarged;
use crate::borrow::Loan;
use crate::coverage::Cover;
use crate::induce::{Example, Induced, Sample};
use crate::model::{Clause, Head, UserModel};
use crate::taxonomy::Concept;

/// Two aspects are disjoint if under this share of either's likes are classified as one of the other's.
const OVERLAP: f64 = 0.2;

/// If the labels name several aspects, finds each one's `pinterest` clauses against the dislikes
/// and the likes of disjoint aspects. M- and all weights are then found on the true labels alone,
/// so that no like becomes a reason against anything.
pub(super) fn search_each(
    Enlarged { evidence, sample, .. }: &Enlarged,
    start: &[Clause],
    search: impl Fn(&Sample, &[Clause]) -> Induced,
) -> Option<Induced> {
    let (labels, examples) = (&evidence.labels, sample.examples());
    let likes =
        (0..labels.len()).filter(|&i| labels[i].liked).into_group_map_by(|&i| labels[i].aspect);
    let likes = Some(BTreeMap::from_iter(likes)).filter(|likes| likes.len() > 1)?;
    let resembles = |a: &[usize], b: &[usize]| {
        let classified = FxHashSet::from_iter(b.iter().map(|&i| examples[i].facts));
        a.iter().filter(|&&i| classified.contains(examples[i].facts)).count() as f64
            >= OVERLAP * a.len() as f64
    };
    let mut found =
        Vec::from_iter(start.iter().filter(|c| c.pinned || c.head == Head::Ninterest).cloned());
    let mut traces = Vec::new();
    let lowest = examples.iter().map(|example| example.belief).fold(1.0, f64::min);
    for (aspect, own) in &likes {
        let mut examples = examples.to_vec();
        for (_, other) in likes.iter().filter(|&(other, _)| other != aspect) {
            let weight =
                if resembles(own, other) || resembles(other, own) { 0.0 } else { Loan::MOST };
            for &i in other {
                examples[i] = Example {
                    liked: false,
                    belief: lowest,
                    importance: weight * examples[i].importance,
                    ..examples[i]
                };
            }
        }
        let own_sample = sample.relabelled(examples).only([Head::Pinterest]);
        let induced = search(
            &own_sample,
            &start.iter().filter(|c| c.head == Head::Pinterest).cloned().collect_vec(),
        );
        for (clause, trace) in induced.model.clauses.into_iter().zip(induced.traces) {
            if !found.iter().any(|known| known.head == clause.head && known.body == clause.body) {
                traces.push((clause.body.clone(), trace));
                found.push(clause);
            }
        }
    }
    let exceptions = sample
        .relabelled(examples.to_vec())
        .only(evidence.only.is_none().then_some(Head::Ninterest));
    let mut induced = search(&exceptions, &found);
    for (clause, trace) in induced.model.clauses.iter().zip(&mut induced.traces) {
        if let Some((_, first)) = traces.iter().find(|(body, _)| *body == clause.body) {
            trace.clone_from(first);
        }
    }
    Some(induced)
}

/// Gives each clause that is not pinned the aspect that most of its own labels name.
///
/// Failing that, it joins an earlier `pinterest` clause with which it shares half of its categories
/// or of its examples, and otherwise starts a numbered aspect.
pub(super) fn assign(model: &mut UserModel, Enlarged { evidence, sample, .. }: &Enlarged) {
    let labels = &evidence.labels;
    let named = labels.iter().filter_map(|label| evidence.dataset.aspect(label)).map(str::to_owned);
    let taken = FxHashSet::from_iter(
        named.chain(model.clauses.iter().filter(|c| c.pinned).map(|c| c.aspect.clone())),
    );
    let mut numbers =
        (1..).map(|number: usize| number.to_string()).filter(|name| !taken.contains(name));
    let mut interests: Vec<(Clause, Cover)> = Vec::new();
    for clause in &mut model.clauses {
        let cover = sample.index().cover(&clause.body);
        let own =
            cover.ones().filter_map(|i| labels.get(i)).filter(|l| Head::of(l.liked) == clause.head);
        let votes =
            own.filter_map(|label| evidence.dataset.aspect(label)).sorted().dedup_with_count();
        let related = interests.iter().map(|(other, theirs)| {
            let shared =
                theirs.intersection_count(&cover) as f64 / cover.count_ones(..).max(1) as f64;
            (shared.max(shared_categories(clause, other)), other)
        });
        let related =
            related.rev().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(share, _)| share >= 0.5);
        let aspect = votes
            .max()
            .map(|(_, name)| name.to_owned())
            .or(related.map(|(_, other)| other.aspect.clone()));
        if !clause.pinned {
            clause.aspect = aspect.or_else(|| numbers.next()).unwrap_or_default();
        }
        if clause.head == Head::Pinterest {
            interests.push((clause.clone(), cover));
        }
    }
}

/// The share of the clause's categories that the other has too.
fn shared_categories(clause: &Clause, other: &Clause) -> f64 {
    let classes = clause
        .body
        .literals()
        .iter()
        .map(|l| &l.class)
        .filter(|class| class.members() != [Concept::TOP]);
    let shared =
        classes.clone().filter(|&class| other.body.literals().iter().any(|l| l.class == *class));
    shared.count() as f64 / classes.count().max(1) as f64
}
