//! The stages of learning some users: tune, gather lenders, share inventions, search.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::induction::{Course, Outcome};
use super::{Goal, HANDFUL, LearnError, Learner, Prior, Progress, Tuning};
use crate::borrow::{Borrow, Population};
use crate::dataset::{Dataset, Label};
use crate::induce::{Stop, Strategy};
use crate::logic::Class;

/// The users who are learned first, so that what several of them invent can be offered to all.
const PIONEERS: usize = 32;

/// Learning under one prior.
pub(super) struct Run<'a> {
    pub learner: &'a Learner,
    pub dataset: &'a Dataset,
    pub prior: &'a dyn Prior,
    /// Whether the prior may be other than uniform.
    pub is_informed: bool,
    /// The learner's, with the categories that a person has named or rejected.
    pub strategy: &'a Strategy,
    pub deadline: Option<Instant>,
}

pub(super) type User<'a> = (&'a String, &'a Vec<Label>);

impl Run<'_> {
    /// Learns `users`. `everyone` is in a random order, and the same whoever is learned.
    pub fn learn(
        &self,
        everyone: &[User],
        users: &[User],
    ) -> Result<(Vec<Outcome>, Option<Tuning>), LearnError> {
        let may_borrow = matches!(self.learner.goal, Goal::Auto)
            && !self.borrowing_steps(everyone.len()).is_empty();
        let is_tuned = may_borrow || users.iter().any(|(_, labels)| self.is_weighted(labels));
        let tuning = is_tuned.then(|| self.tune(everyone)).transpose()?;

        let steps = tuning.as_ref().map_or(&[][..], |tuning| &tuning.borrowing);
        let lenders = self.lenders(if steps.is_empty() { &[] } else { everyone })?;
        let lenders = lenders.iter().map(|(user, labels)| (*user, &labels[..])).collect();
        let population = &Population::new(self.dataset, lenders, steps, self.learner.seed);

        let course = Course {
            run: self,
            tuning: tuning.as_ref(),
            population,
            strategy: self.strategy,
            deadline: None,
        };
        let (strategy, mut outcomes) = self.share_inventions(course, everyone, users)?;
        let rest = users
            .iter()
            .filter(|(user, _)| !outcomes.iter().any(|(_, report, _)| report.user == **user));
        outcomes.extend(self.search_all(
            Course { strategy: &strategy, ..course },
            &rest.copied().collect_vec(),
            self.deadline,
        )?);
        Ok((outcomes, tuning))
    }

    /// The strategy that offers the pioneers' shared inventions, and those of their outcomes that stand.
    fn share_inventions(
        &self,
        course: Course,
        everyone: &[User],
        users: &[User],
    ) -> Result<(Strategy, Vec<Outcome>), LearnError> {
        let invents = course.tuning.is_none_or(|tuning| tuning.objective.is_some());
        let shares = invents && self.learner.borrow != Borrow::Off && everyone.len() > 2;
        let pioneers = &everyone[..if shares { everyone.len().min(PIONEERS) } else { 0 }];
        let share = pioneers.len() as f64 / (pioneers.len() + users.len()) as f64;
        let mut outcomes = self.search_all(course, pioneers, self.share_of_time(share))?;
        let (shared, mut strategy) =
            (shared_inventions(&outcomes, &course.strategy.offered), course.strategy.clone());
        let is_asked = |user: &String| users.iter().any(|(name, _)| *name == user);
        outcomes.retain(|(_, report, _)| {
            shared.is_empty() && report.stop != Stop::TimeLimit && is_asked(&report.user)
        });
        strategy.offered.extend(shared);
        Ok((strategy, outcomes))
    }

    pub fn is_weighted(&self, labels: &[Label]) -> bool {
        let distinct = labels.iter().filter(|l| l.weight > 0.0).unique_by(|l| l.document);
        let kept = distinct.take(self.learner.budget.map_or(usize::MAX, usize::from));
        match self.learner.goal {
            Goal::Auto => kept.take(HANDFUL).count() == HANDFUL,
            Goal::Weighted | Goal::Priced(_) => true,
            Goal::Consistent | Goal::Custom(_) => false,
        }
    }

    fn search_all(
        &self,
        course: Course,
        users: &[User],
        end: Option<Instant>,
    ) -> Result<Vec<Outcome>, LearnError> {
        let (started, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let results = users.par_iter().with_max_len(1).map(|&(user, labels)| {
            // Under a time limit nobody may use up the time of those who come later.
            let waiting = users.len() - started.fetch_add(1, Relaxed);
            let deadline =
                share_of_time(end, 2.0 * rayon::current_num_threads() as f64 / waiting as f64);
            let result = Course { deadline, ..course }.learn(user, labels);
            self.report("learning users", done.fetch_add(1, Relaxed) + 1, users.len());
            result
        });
        results.collect::<Vec<_>>().into_iter().collect()
    }

    pub fn share_of_time(&self, share: f64) -> Option<Instant> {
        share_of_time(self.deadline, share)
    }

    pub fn report(&self, stage: &'static str, done: usize, total: usize) {
        (self.learner.progress)(Progress { stage, done, total });
    }
}

/// The categories, not yet offered, that several users invented from their own examples.
fn shared_inventions(outcomes: &[Outcome], offered: &[Class]) -> Vec<Class> {
    let own = outcomes.iter().flat_map(|(model, ..)| {
        model
            .clauses
            .iter()
            .filter(|clause| !clause.borrowed)
            .flat_map(|c| c.body.inventions())
            .unique()
    });
    own.duplicates().filter(|class| !offered.contains(class)).cloned().collect()
}

/// The moment at which `share` of the remaining time will have passed.
pub(super) fn share_of_time(deadline: Option<Instant>, share: f64) -> Option<Instant> {
    let now = Instant::now();
    Some(now + deadline?.saturating_duration_since(now).mul_f64(share.min(1.0)))
}
