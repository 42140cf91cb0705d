//! Templates that many similar users share.
//!
//! In a large population, users who borrow from each other would repeat nearly the same search. It
//! is done once for each group instead, on more labels than one user could borrow.

use std::sync::OnceLock;

use itertools::Itertools;
use statrs::statistics::Statistics;

use super::source::{Borrower, Loan, Source};
use super::template::{losses, template};
use super::{neighbours::Neighbours, steps::Enlargement, support::SUPPORT};
use crate::induce::Sample;
use crate::model::UserModel;

/// The most users around whom a group is sought, and the most labels of a group.
const CENTRES: usize = 512;
const LABELS: usize = 4_000;
/// By how many standard errors a member's labels may be predicted worse than the group's.
const TOLERANCE: f64 = 3.0;

/// A user's groups are found in the other half of the population, so they have seen none of the
/// user's labels.
pub(super) struct Groups<'a> {
    pub neighbours: Neighbours<'a>,
    halves: [OnceLock<Vec<Group>>; 2],
}

struct Group {
    template: UserModel,
    /// The mean and the standard deviation of the log-loss of its own labels.
    usual: (f64, f64),
}

impl<'a> Groups<'a> {
    pub fn new(neighbours: Neighbours<'a>) -> Self {
        Self { neighbours, halves: Default::default() }
    }

    /// Seeks a group around each user whom none suits yet, until that mostly fails.
    fn find(&self, half: usize) -> Vec<Group> {
        let (lenders, mut groups, mut failures) = (self.neighbours.lenders, Vec::new(), 0);
        for (place, labels) in lenders.labels.iter().enumerate().skip(half).step_by(2).take(CENTRES)
        {
            let examples = labels.iter().map(|label| lenders.example(label));
            let centre = Sample::new(lenders.dataset.ontology(), examples.collect());
            if best(&groups, &centre).is_some() {
                continue;
            }
            let members = self
                .neighbours
                .nearest(labels, |user, cosine| user % 2 == half && user != place && cosine > 0.0);
            let each = LABELS / members.len().max(SUPPORT);
            let lent = members.iter().map(|&(user, _)| {
                let theirs = lenders.labels[user];
                let spread = theirs.iter().step_by(theirs.len().div_ceil(each));
                spread.map(|label| lenders.example(label)).collect()
            });
            let group =
                template(lenders, lent.collect(), std::iter::empty()).map(|(model, sample)| {
                    let losses = losses(&model, &sample);
                    Group { template: model, usual: ((&losses).mean(), losses.std_dev()) }
                });
            match group.filter(|new| best(std::slice::from_ref(new), &centre).is_some()) {
                Some(group) => groups.push(group),
                None if failures < groups.len() + SUPPORT => failures += 1,
                None => break,
            }
        }
        groups
    }
}

/// The template that predicts the examples best, if it does about as well as on its own group.
fn best<'g>(groups: &'g [Group], sample: &Sample) -> Option<&'g UserModel> {
    let judged = groups.iter().map(|group| {
        let losses = losses(&group.template, sample);
        (losses.iter().sum::<f64>(), losses.len() as f64, group)
    });
    let judged = judged.collect_vec();
    let &(loss, labels, group) = judged.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let (mean, deviation) = group.usual;
    (loss <= labels * mean + TOLERANCE * labels.sqrt() * deviation).then_some(&group.template)
}

impl Source for Groups<'_> {
    fn lend<'s>(&'s self, borrower: &Borrower, steps: &[Enlargement], loan: &mut Loan<'s>) {
        if steps.contains(&Enlargement::Group) {
            let other = 1 - borrower.user % 2;
            let groups = self.halves[other].get_or_init(|| self.find(other));
            loan.template = best(groups, borrower.sample).cloned();
        }
    }
}
