//! The documents that a user is likely to meet: those labelled by users with their habits.
//!
//! A few clauses cannot say all that the crowd knows, so they should say it of these.

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::profile::{Profile, Profiler};
use super::{neighbours::Neighbours, poll::Poll};
use crate::dataset::{DocumentId, Label};

/// A member's say is the exponential of this times the cosine of their habits with the user's.
const FOCUS: f64 = 7.0;
/// Every member also gets this share of the mean say, as users stray from their habits.
const STRAYING: f64 = 0.25;

/// The users in a poll, indexed by their habits.
#[derive(Debug)]
pub(super) struct Panel {
    kinds: Vec<DocumentId>,
    /// Each member's place among all users, and the kinds that they voted on.
    members: Vec<(usize, Vec<usize>)>,
    habits: Neighbours,
}

impl Panel {
    pub fn new(poll: &Poll, users: &[&[Label]], profiler: &Profiler) -> Self {
        let members = poll.votes.chunk_by(|a, b| a.user == b.user);
        let members = members
            .map(|own| (own[0].user, own.iter().map(|vote| vote.kind).collect()))
            .collect_vec();
        let habits = members.par_iter().map(|&(user, _)| profiler.habits(users[user]));
        Self { kinds: poll.kinds.clone(), habits: Neighbours::new(habits.collect()), members }
    }

    /// The `size` likeliest kinds of document for these habits, with shares that add up to 1.
    pub fn documents(
        &self,
        habits: &Profile,
        is_other: impl Fn(usize) -> bool,
        size: usize,
    ) -> Vec<(DocumentId, f64)> {
        let mut says = vec![1.0; self.members.len()];
        for (member, cosine) in self.habits.cosines(habits) {
            says[member] = f64::from(is_other(self.members[member].0)) * (FOCUS * cosine).exp();
        }
        let stray = STRAYING * says.iter().sum::<f64>() / says.len() as f64;
        let mut chances = self.kinds.iter().map(|&kind| (kind, 0.0f64)).collect_vec();
        for ((_, kinds), say) in izip!(&self.members, says) {
            let each = (say + stray) / kinds.len() as f64;
            kinds.iter().for_each(|&kind| chances[kind].1 += each);
        }
        let likeliest = chances
            .into_iter()
            .k_largest_relaxed_by(size, |a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)));
        let all: f64 = likeliest.clone().map(|(_, chance)| chance).sum();
        likeliest.map(|(kind, chance)| (kind, chance / all)).collect()
    }
}
