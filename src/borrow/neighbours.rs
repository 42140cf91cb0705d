//! Borrowing from users of similar, and of opposite, taste.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::lenders::Lenders;
use super::source::{Borrower, Loan, Source};
use super::{cosines::Cosines, profile::like_rate, steps::Enlargement, template::template};
use crate::dataset::Label;
use crate::induce::Example;
use crate::random::stream;

/// The most users who lend, and the size to which they enlarge a sample.
const USERS: usize = 40;
const LABELS: usize = 1_000;
/// Users are similar from this cosine on, and opposite up to its negative, if that is a third of the best.
const SIMILAR: f64 = 0.1;

/// The users, indexed by their tastes.
pub(super) struct Neighbours<'a> {
    pub lenders: &'a Lenders<'a>,
    tastes: Cosines,
}

impl<'a> Neighbours<'a> {
    pub fn new(lenders: &'a Lenders) -> Self {
        let tastes = lenders.labels.par_iter().map(|own| lenders.profiler.taste(own));
        Self { lenders, tastes: Cosines::new(tastes.collect()) }
    }

    /// The users nearest to these labels' taste or to its opposite, nearest first, each with the
    /// cosine. Only those who are `eligible`, by their place and cosine, are considered.
    pub fn nearest(
        &self,
        labels: &[Label],
        eligible: impl Fn(usize, f64) -> bool,
    ) -> Vec<(usize, f64)> {
        let cosines = self.tastes.with(&self.lenders.profiler.taste(labels));
        let mut nearest = cosines
            .filter(|&(user, cosine)| eligible(user, cosine))
            .k_largest_by(USERS, |a, b| a.1.abs().total_cmp(&b.1.abs()).then(b.0.cmp(&a.0)))
            .collect_vec();
        let least = nearest.first().map_or(0.0, |&(_, best)| SIMILAR.max(best.abs() / 3.0));
        nearest.retain(|(_, cosine)| cosine.abs() >= least);
        nearest
    }
}

impl Source for Neighbours<'_> {
    fn lend<'s>(&'s self, borrower: &Borrower, steps: &[Enlargement], loan: &mut Loan<'s>) {
        use Enlargement::*;
        let allows = |cosine: f64, liked: bool| {
            let step = match (cosine > 0.0, liked) {
                (true, true) => SimilarLikes,
                (true, false) => SimilarDislikes,
                (false, true) => OppositeLikes,
                (false, false) => OppositeDislikes,
            };
            steps.contains(&step)
        };
        let wanted = LABELS.saturating_sub(borrower.labels.len());
        if wanted == 0
            || loan.template.is_some()
            || !steps.iter().any(|own| Enlargement::NEIGHBOURS.contains(own))
        {
            return;
        }
        let nearest = self.nearest(borrower.labels, |user, cosine| {
            user != borrower.user && (allows(cosine, true) || allows(cosine, false))
        });
        let (lenders, random) = (self.lenders, &mut stream(self.lenders.seed, "neighbours"));
        let share = |rate: f64, liked: bool| if liked { rate } else { 1.0 - rate };
        let own_rate = like_rate(borrower.labels);
        let lent = nearest.iter().map(|&(user, cosine)| {
            let (labels, their_rate) = (lenders.labels[user], like_rate(lenders.labels[user]));
            let drawn = labels.sample(random, wanted / nearest.len());
            let examples = drawn.filter(|label| allows(cosine, label.liked)).map(|label| {
                let liked = label.liked == (cosine > 0.0);
                // The lender's classes are reweighted to the borrower's proportions.
                let balance = share(own_rate, liked) / share(their_rate, label.liked);
                let importance = (cosine / nearest[0].1).abs() * balance.min(1.0);
                let example = lenders.example(&Label { liked, ..*label });
                Example { importance, ..example }
            });
            examples.collect()
        });
        let own = borrower.labels.iter().map(|label| lenders.example(label));
        loan.template = template(lenders, lent.collect(), own).map(|(model, _)| model);
    }
}
