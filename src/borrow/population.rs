//! The users who lend examples.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::poll::{FEWEST, Poll};
use super::{Enlargement, crowd::Crowd, neighbours::Neighbours, panel::Panel, profile::Profiler};
use crate::dataset::{Dataset, DocumentId, Label};
use crate::random::stream;

const LENDERS: usize = 40;
/// The most labels that are borrowed from similar users, and from opposite ones.
const LOANS: usize = 800;
/// Users are similar from this cosine on, and opposite up to its negative.
const SIMILAR: f64 = 0.2;

/// A borrowed example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loan {
    /// A document that is classified unlike any that the user has labelled.
    pub document: DocumentId,
    /// How the user presumably finds it.
    pub liked: bool,
    /// Above 0, and at most [`Loan::MOST`] of the user's average label.
    pub importance: f64,
}

impl Loan {
    /// The greatest importance.
    pub const MOST: f64 = 0.5;
}

/// Everyone's labels, prepared for some enlargements.
#[derive(Debug)]
pub struct Population<'a> {
    dataset: &'a Dataset,
    users: Vec<(&'a str, &'a [Label])>,
    profiler: Option<Profiler>,
    tastes: Option<Neighbours>,
    crowd: Option<(Crowd<'a>, Panel)>,
    seed: u64,
}

impl<'a> Population<'a> {
    /// Does the work that `steps` need.
    pub fn new(
        dataset: &'a Dataset,
        users: Vec<(&'a str, &'a [Label])>,
        steps: &[Enlargement],
        seed: u64,
    ) -> Self {
        let labels = users.iter().map(|&(_, labels)| labels).collect_vec();
        let lends = steps.iter().any(|&step| step.borrows_examples() && step != Enlargement::Crowd);
        let polls = steps.contains(&Enlargement::Crowd) && users.len() >= FEWEST;
        let profiler = (lends || polls).then(|| Profiler::new(dataset, &labels));
        let tastes = |profiler: &Profiler| {
            Neighbours::new(labels.par_iter().map(|own| profiler.taste(own)).collect())
        };
        let crowd = |profiler: &Profiler| {
            let poll = Poll::new(dataset, &labels, &mut stream(seed, "crowd"));
            (Crowd::new(dataset, &poll), Panel::new(&poll, &labels, profiler))
        };
        let (tastes, crowd) = rayon::join(
            || profiler.as_ref().filter(|_| lends).map(tastes),
            || profiler.as_ref().filter(|_| polls).map(crowd),
        );
        Self { dataset, users, profiler, tastes, crowd, seed }
    }

    /// The crowd, if it is among `steps` and large enough.
    pub(crate) fn crowd(&self, steps: &[Enlargement]) -> Option<&Crowd<'a>> {
        self.polled(steps).map(|(crowd, _)| crowd)
    }

    /// At most `size` documents that the user is likely to meet next, each with its share. There
    /// are some only where there is a [crowd](Self::crowd) to judge them.
    pub(crate) fn ahead(
        &self,
        user: &str,
        own: &[Label],
        steps: &[Enlargement],
        size: usize,
    ) -> Vec<(DocumentId, f64)> {
        let Some(((_, panel), profiler)) = self.polled(steps).zip(self.profiler.as_ref()) else {
            return Vec::new();
        };
        let (is_other, is_new) = (|other: usize| self.users[other].0 != user, self.is_new(own));
        let mut likely = panel.documents(&profiler.habits(own), is_other, size);
        likely.retain(|&(document, _)| is_new(document));
        likely
    }

    fn polled(&self, steps: &[Enlargement]) -> Option<&(Crowd<'a>, Panel)> {
        self.crowd.as_ref().filter(|_| steps.contains(&Enlargement::Crowd))
    }

    /// Whether a document is classified unlike any of these.
    fn is_new(&self, own: &[Label]) -> impl Fn(DocumentId) -> bool {
        let facts = |document| self.dataset.document(document).facts;
        let labelled = FxHashSet::from_iter(own.iter().map(|label| facts(label.document)));
        move |document| !labelled.contains(facts(document))
    }

    /// What similar and opposite users lend to a user with these labels.
    pub fn loans(&self, user: &str, own: &[Label], steps: &[Enlargement]) -> Vec<Loan> {
        use Enlargement::*;
        let sides =
            [(1.0, [SimilarDislikes, SimilarLikes]), (-1.0, [OppositeLikes, OppositeDislikes])];
        let sides =
            sides.into_iter().filter(|(_, own)| own.iter().any(|step| steps.contains(step)));
        if sides.clone().next().is_none() {
            return Vec::new();
        }
        let cosines = self.cosines(user, own);
        let (rate, random) = (like_rate(own), &mut stream(self.seed, &format!("loans {user}")));
        let mut votes = BTreeMap::<DocumentId, f64>::new();
        for (sign, step_for) in sides {
            let lenders = nearest(&cosines, sign);
            let best = lenders.first().map_or(0.0, |&(_, cosine)| cosine);
            for &(other, cosine) in &lenders {
                let (labels, their_rate) = (self.users[other].1, like_rate(self.users[other].1));
                for label in labels.sample(random, LOANS / lenders.len()) {
                    let liked = label.liked == (sign > 0.0);
                    // The lender's classes are reweighted to the user's proportions.
                    let [theirs, ours] = [(label.liked, their_rate), (liked, rate)]
                        .map(|(liked, rate)| if liked { rate } else { 1.0 - rate });
                    if steps.contains(&step_for[usize::from(liked)]) {
                        let weight = cosine / best * (ours / theirs).min(2.0) / 2.0;
                        *votes.entry(label.document).or_default() +=
                            if liked { weight } else { -weight };
                    }
                }
            }
        }
        let is_new = self.is_new(own);
        votes.retain(|&document, vote| *vote != 0.0 && is_new(document));
        let loan = |(document, vote): (_, f64)| Loan {
            document,
            liked: vote > 0.0,
            importance: vote.abs().min(Loan::MOST),
        };
        votes.into_iter().map(loan).collect()
    }

    /// The labels of each user who is similar to one with these, the most similar first.
    pub(crate) fn similar(&self, user: &str, own: &[Label]) -> Vec<&'a [Label]> {
        let lenders = nearest(&self.cosines(user, own), 1.0).into_iter();
        lenders.map(|(other, _)| self.users[other].1).collect()
    }

    /// Each user with their labels.
    pub(crate) fn users(&self) -> &[(&'a str, &'a [Label])] {
        &self.users
    }

    fn cosines(&self, user: &str, own: &[Label]) -> Vec<(usize, f64)> {
        let both = self.tastes.iter().zip(&self.profiler);
        let cosines = both.flat_map(|(tastes, profiler)| tastes.cosines(&profiler.taste(own)));
        cosines.filter(|&(other, _)| self.users[other].0 != user).collect()
    }
}

/// The most similar users or, with a `sign` of -1, the most opposite, by falling signed cosine.
fn nearest(cosines: &[(usize, f64)], sign: f64) -> Vec<(usize, f64)> {
    let ranked = cosines.iter().map(|&(other, cosine)| (other, sign * cosine));
    let (lowest, best) =
        ranked.clone().map(|(_, cosine)| cosine).minmax().into_option().unwrap_or_default();
    // Most people's tastes agree a little, so an opposite one must be the more striking.
    let least = SIMILAR.max(best / 2.0).max(if sign < 0.0 { -lowest } else { 0.0 });
    let near = ranked.filter(|&(_, cosine)| cosine >= least);
    near.k_largest_by(LENDERS, |a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).collect()
}

/// With one label of either class added.
pub(super) fn like_rate(labels: &[Label]) -> f64 {
    (labels.iter().filter(|label| label.liked).count() as f64 + 1.0) / (labels.len() as f64 + 2.0)
}
