//! The rule that keeps each user's labels their own.

use itertools::Itertools;

use crate::model::Head;

/// The fewest other users who must support whatever is borrowed. Fewer would give someone's own
/// taste away.
pub const SUPPORT: usize = 5;

/// Several users' labels, each as its user and its head. A user's come together.
pub(super) struct Votes {
    each: Vec<(usize, Head)>,
    /// By user.
    totals: Vec<Counts>,
}

/// Likes and dislikes.
pub(super) type Counts = [usize; 2];

impl Votes {
    pub fn new(each: Vec<(usize, Head)>) -> Self {
        let users = each.last().map_or(0, |&(user, _)| user + 1);
        let mut votes = Self { each, totals: vec![[0; 2]; users] };
        votes.totals = votes.by_user(0..votes.each.len());
        votes
    }

    /// Whether enough users give `head` to a larger share of the votes at `rows` than of all theirs.
    pub fn support(&self, head: Head, rows: impl Iterator<Item = usize>) -> bool {
        self.support_within(head, rows, &self.totals)
    }

    /// The same, against the counts of a wider set of votes. Of a user with votes of one class, it
    /// is enough that some are at `rows`.
    pub fn support_within(
        &self,
        head: Head,
        rows: impl Iterator<Item = usize>,
        wider: &[Counts],
    ) -> bool {
        let (own, other) = (head as usize, 1 - head as usize);
        let supports = |&(user, inside): &(usize, Counts)| {
            inside[own] * wider[user][other] > inside[other] * wider[user][own]
                || inside[own] > 0 && self.totals[user][other] == 0
        };
        self.counts(rows).filter(supports).nth(SUPPORT - 1).is_some()
    }

    /// Each user's counts among the votes at `rows`.
    pub fn by_user(&self, rows: impl Iterator<Item = usize>) -> Vec<Counts> {
        let mut counts = vec![[0; 2]; self.totals.len()];
        self.counts(rows).for_each(|(user, own)| counts[user] = own);
        counts
    }

    /// `rows` ascend, and may run past the votes.
    fn counts(&self, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, Counts)> {
        let each = rows.map_while(|row| self.each.get(row));
        let each = each.map(|&(user, head)| (user, Head::BOTH.map(|own| usize::from(own == head))));
        each.coalesce(|(user, a), (next, b)| match user == next {
            true => Ok((user, [a[0] + b[0], a[1] + b[1]])),
            false => Err(((user, a), (next, b))),
        })
    }
}
