//! The choices that are made once for all users, on labels held out of their training labels.

use itertools::Itertools;
use rayon::prelude::*;

use super::audition::{Audition, audition};
use super::enlarged::training;
use super::run::{Run, User};
use super::{
    Goal, LearnError, Learner, Trust, evidence::Evidence, labels::Kept, price::Ladder, trial::Trial,
};
use crate::borrow::{Borrow, Enlargement, Population};
use crate::dataset::Label;
use crate::induce::{Search, Weighted};
use crate::random::stream;
use crate::validation::stratified_folds;

const FOLDS: usize = 5;
/// Trials are added until so many examples are held out, or until there are `TRIALS`.
const HELD_OUT: usize = 4_000;
const TRIALS: usize = 600;
/// A user with more labels is tried on this many of them.
const LABELS: usize = 5_000;
/// The users who lend to the trials.
const LENDERS: usize = 2_000;

/// How the weighted objective is applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    /// The objective for clauses that are fitted to the labels. `None` if they are fitted to a
    /// [`Teacher`](crate::induce::Teacher)'s scores.
    pub objective: Option<Weighted>,
    /// The teacher's ridge.
    pub ridge: f64,
    /// The enlargements that borrow.
    pub borrowing: Vec<Enlargement>,
    /// How labels are weighted by their priors, if held-out labels support that.
    pub trust: Option<Trust>,
    /// How many held-out examples the choices rest on.
    pub held_out: usize,
    /// Whether the time limit cut them short.
    pub out_of_time: bool,
}

impl Run<'_> {
    /// `everyone` is in a random order, so that the result does not depend on who is learned.
    pub fn tune(&self, everyone: &[User]) -> Result<Tuning, LearnError> {
        let Learner { goal, strategy, seed, borrow, .. } = self.learner;
        self.report("tuning on held-out labels", 0, 0);
        let steps = self.borrowing_steps(everyone.len());
        let (given, optional) =
            if *borrow == Borrow::On { (&steps[..], &[][..]) } else { (&[][..], &steps[..]) };
        let pool = self.pool(everyone)?;
        let trials = trials(&pool, *seed);
        let lenders = self
            .lenders(&everyone[..if steps.is_empty() { 0 } else { everyone.len().min(LENDERS) }])?;
        let folds = trials.chunk_by(|a, b| a.fold == b.fold);
        let trained = folds.map(|fold| {
            fold.iter().map(|t| (t.evidence.user, training(t.evidence, &t.positions))).collect_vec()
        });
        let trained = trained.collect_vec();
        let populations = trained.par_iter().map(|tried: &Vec<(&str, Vec<Label>)>| {
            let users = tried.iter().chain(&lenders).unique_by(|(user, _)| user);
            Population::new(
                self.dataset,
                users.map(|(user, labels)| (*user, &labels[..])).collect(),
                &steps,
                *seed,
            )
        });
        let populations: Vec<_> = populations.collect();
        let Audition { steps: borrowing, mut samples, ridge, opinions, forecast } =
            audition(&trials, &populations, given, optional);

        let held_out = trials.iter().map(|trial| trial.positions.len()).sum();
        let tuning =
            Tuning { objective: None, ridge, borrowing, trust: None, held_out, out_of_time: false };
        if let Goal::Priced(objective) = *goal {
            return Ok(Tuning { objective: Some(objective), ..tuning });
        }
        samples.iter_mut().zip(&opinions).for_each(|(sample, own)| sample.learn_from(own, false));
        let deadline = self.share_of_time(0.5);
        let searches = samples.iter().zip(&trials).map(|(own, trial)| {
            Search::new(
                &own.sample,
                strategy,
                stream(!seed ^ trial.fold as u64, trial.evidence.user),
            )
            .until(deadline)
        });
        let mut ladder =
            Ladder { trials: &trials, samples: &samples, searches: searches.collect() };
        let rung = ladder.descend(&forecast);
        Ok(Tuning {
            objective: rung.as_ref().map(|rung| rung.objective),
            trust: rung.and_then(|rung| Trust::estimate(&trials, &rung.forecast)),
            out_of_time: ladder.is_out_of_time(),
            ..tuning
        })
    }

    /// The enlargements that may borrow, among so many users.
    pub fn borrowing_steps(&self, users: usize) -> Vec<Enlargement> {
        let Learner { borrow, enlargements, .. } = self.learner;
        let steps = enlargements.iter().copied().filter(|&step| step != Enlargement::Aspects);
        steps.filter(|_| *borrow != Borrow::Off && users > 1).collect()
    }

    /// The users to try. Those with a handful of labels serve only if there are no others.
    fn pool<'u>(&'u self, everyone: &[User<'u>]) -> Result<Vec<Evidence<'u>>, LearnError> {
        let has_others = everyone.iter().any(|(_, labels)| self.is_weighted(labels));
        let eligible =
            everyone.iter().filter(|(_, labels)| !has_others || self.is_weighted(labels));
        let (mut pool, mut size) = (Vec::new(), 0);
        for (user, labels) in eligible.take(TRIALS) {
            let mut kept = Kept::new(self, user, labels)?;
            kept.thin(LABELS, &mut stream(self.learner.seed, user));
            pool.push(Evidence::new(self, user, kept));
            size += pool[pool.len() - 1].len();
            if size >= FOLDS * HELD_OUT {
                break;
            }
        }
        Ok(pool)
    }
}

/// Fold by fold, one for each user.
fn trials<'a>(pool: &'a [Evidence], seed: u64) -> Vec<Trial<'a>> {
    let size: usize = pool.iter().map(Evidence::len).sum();
    let folds = (FOLDS * HELD_OUT / size.max(1)).min(TRIALS / pool.len().max(1)).clamp(1, FOLDS);
    let dealt = pool.iter().map(|evidence| {
        let liked = evidence.examples().iter().map(|example| example.liked).collect_vec();
        (evidence, stratified_folds(&liked, FOLDS, &mut stream(!seed, evidence.user)))
    });
    let trials = (0..folds).cartesian_product(dealt.collect_vec());
    trials
        .map(|(fold, (evidence, own))| {
            Trial::new(evidence, fold, own.iter().positions(|&f| f == fold).collect())
        })
        .collect()
}
