//! What all users' tastes have in common.

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;

use super::poll::{Poll, Vote};
use crate::dataset::Dataset;
use crate::induce::{Example, Lesson, Sample, Teacher};
use crate::logic::Fact;

/// The ridges on a fact, on a user's readiness to like, on a kind, and on a degree of fame.
const FACT: f64 = 30.0;
const USER: f64 = 1.2;
const KIND: f64 = 4.0;
const FAME: f64 = 10.0;

/// A dense model of how much more than their own average users like a document.
#[derive(Debug)]
pub(crate) struct Crowd<'a> {
    lesson: Lesson,
    /// For each kind of document, the log-odds that its facts leave unexplained. A kind with only
    /// one vote has none, which would give that vote away.
    reputations: FxHashMap<&'a [Fact], f64>,
}

impl<'a> Crowd<'a> {
    pub(super) fn new(dataset: &'a Dataset, poll: &Poll) -> Self {
        let facts = |document| dataset.document(document).facts;
        let examples = poll.votes.iter().map(|vote| Example::new(facts(vote.document), vote.liked));
        let sample = Sample::new(dataset.ontology(), examples.collect());
        // People seek out what others liked. Each doubling of its votes is a degree of fame.
        let counts = poll.votes.iter().counts_by(|vote| vote.document);
        let degrees = |vote: &Vote| 0..counts[&vote.document].ilog2() as usize;
        let (users, kinds, fame) = (
            poll.columns(|vote| [vote.user]),
            poll.columns(|vote| [vote.kind]),
            poll.columns(degrees),
        );
        let others = [(&users, USER), (&kinds, KIND), (&fame, FAME)];
        let (lesson, [_, of_kind, of_degree]) = Teacher::new(&sample).lesson(&sample, FACT, others);
        let reputations =
            izip!(&poll.kinds, kinds.iter(), of_kind).filter_map(|(&kind, votes, own)| {
                let reached = votes.iter().flat_map(|&vote| degrees(&poll.votes[vote as usize]));
                let fame =
                    reached.map(|degree| of_degree[degree]).sum::<f64>() / votes.len() as f64;
                (votes.len() > 1).then(|| (facts(kind), own + fame))
            });
        Self { lesson, reputations: reputations.collect() }
    }

    /// For each example, log-odds that average 0.
    pub fn opinions(&self, sample: &Sample) -> Vec<f64> {
        let mut opinions = self.lesson.apply(sample.index());
        for (opinion, example) in izip!(&mut opinions, sample.examples()) {
            *opinion += self.reputations.get(example.facts).unwrap_or(&0.0);
        }
        let mean = opinions.iter().sum::<f64>() / opinions.len() as f64;
        opinions.into_iter().map(|opinion| opinion - mean).collect()
    }
}
