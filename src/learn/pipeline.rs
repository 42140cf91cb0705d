//! The stages of learning: choose the users, tune, share inventions, search, check.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use itertools::Itertools;
use rand::RngCore;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::induction::{Course, Outcome};
use super::{Goal, HANDFUL, LearnError, Learned, Learner, Prior, Priors, Progress, Tuning};
use crate::borrow::{Borrow, Population};
use crate::dataset::{Dataset, Feedback, Label};
use crate::induce::{Stop, Strategy};
use crate::logic::Class;
use crate::model::{Model, ModelError, UserModel};
use crate::prolog::check;
use crate::random::stream;
use crate::taxonomy::Unknown;

/// The users who are learned first, so that what several of them invent can be offered to all.
const PIONEERS: usize = 32;

/// Learning under one prior.
pub(super) struct Run<'a> {
    pub learner: &'a Learner,
    pub dataset: &'a Dataset,
    pub prior: &'a dyn Prior,
    /// Whether the prior may be other than uniform.
    pub is_informed: bool,
    deadline: Option<Instant>,
}

pub(super) type User<'a> = (&'a String, &'a Vec<Label>);

pub(super) fn run(
    learner: &Learner,
    dataset: &Dataset,
    feedback: &Feedback,
) -> Result<Learned, LearnError> {
    learner.validate()?;
    let deadline = learner.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let everyone = feedback.iter().filter(|(_, labels)| labels.iter().any(|l| l.weight != 0.0));
    let everyone = everyone
        .sorted_by_cached_key(|(user, _)| stream(learner.seed, user).next_u64())
        .collect_vec();
    let chosen = choose_users(&learner.users, &everyone)?;

    // Users whom the prior says nothing of are learned as if nobody had one.
    let (mut outcomes, mut tunings) = (Vec::new(), Vec::new());
    for (priors, is_informed) in [(&learner.priors, true), (&Priors::Uniform, false)] {
        let belongs = |(user, _): &User| learner.priors.inform(dataset, user) == is_informed;
        let users = chosen.iter().copied().filter(belongs).collect_vec();
        if !users.is_empty() {
            let deadline = share_of_time(
                deadline,
                users.len() as f64 / (chosen.len() - outcomes.len()) as f64,
            );
            let (own, tuning) = priors.with(dataset, |prior| {
                Run { learner, dataset, prior, is_informed, deadline }.learn(&everyone, &users)
            })?;
            outcomes.extend(own);
            tunings.extend(tuning);
        }
    }
    outcomes.sort_by_cached_key(|(_, report, _)| feedback.get_index_of(&report.user));
    let (models, reports, claims): (Vec<_>, Vec<_>, Vec<_>) = outcomes.into_iter().collect();
    let model =
        assemble(learner, dataset, reports.iter().map(|report| report.user.as_str()).zip(models))?;

    let stage = "checking coverage in Prolog";
    let progress = |done, total| (learner.progress)(Progress { stage, done, total });
    let checked =
        (learner.check).map(|extent| check(dataset, &claims, extent, learner.seed, progress));
    Ok(Learned { model, reports, tunings, checked: checked.transpose()? })
}

fn choose_users<'u>(wanted: &[String], everyone: &[User<'u>]) -> Result<Vec<User<'u>>, LearnError> {
    let (names, chosen) =
        (everyone.iter().map(|(name, _)| name.as_str()), FxHashSet::from_iter(wanted));
    let known = FxHashSet::from_iter(names.clone());
    if let Some(stranger) = wanted.iter().find(|user| !known.contains(user.as_str())) {
        return Err(Unknown::among("user", stranger, names).into());
    }
    let chosen = everyone.iter().filter(|(name, _)| wanted.is_empty() || chosen.contains(name));
    Some(chosen.copied().collect_vec())
        .filter(|users| !users.is_empty())
        .ok_or(LearnError::NoFeedback)
}

/// The start's users keep their places.
fn assemble<'a>(
    learner: &'a Learner,
    dataset: &Dataset,
    learned: impl Iterator<Item = (&'a str, UserModel)>,
) -> Result<Model, ModelError> {
    let (ontology, start) = (dataset.ontology(), learner.start.as_ref());
    let mut model = start.map(|start| start.model.choices(ontology)).unwrap_or_default();
    let earlier = start.iter().flat_map(|start| start.model.users());
    let users = earlier.map(|(user, own)| (user.as_str(), own.clone())).chain(learned);
    for (user, own) in indexmap::IndexMap::<_, _>::from_iter(users) {
        model.insert(ontology, user, own)?;
    }
    Ok(model)
}

impl Run<'_> {
    fn learn(
        &self,
        everyone: &[User],
        users: &[User],
    ) -> Result<(Vec<Outcome>, Option<Tuning>), LearnError> {
        let Learner { goal, borrow, seed, .. } = self.learner;
        let may_borrow =
            matches!(goal, Goal::Auto) && !self.borrowing_steps(everyone.len()).is_empty();
        let is_tuned = may_borrow || users.iter().any(|(_, labels)| self.is_weighted(labels));
        let tuning = is_tuned.then(|| self.tune(everyone)).transpose()?;
        let steps = tuning.as_ref().map_or(&[][..], |tuning| &tuning.borrowing);
        let lenders = self.lenders(if steps.is_empty() { &[] } else { everyone })?;
        let lenders = lenders.iter().map(|(user, labels)| (*user, &labels[..])).collect();
        let population = Population::new(self.dataset, lenders, steps, *seed);
        let mut strategy = self.strategy();
        let course = Course {
            run: self,
            tuning: tuning.as_ref(),
            population: &population,
            strategy: &strategy,
            deadline: None,
        };

        let invents = tuning.as_ref().is_none_or(|tuning| tuning.objective.is_some());
        let shares = invents && *borrow != Borrow::Off && everyone.len() > 2;
        let pioneers = &everyone[..if shares { everyone.len().min(PIONEERS) } else { 0 }];
        let share = pioneers.len() as f64 / (pioneers.len() + users.len()) as f64;
        let mut outcomes = self.search_all(course, pioneers, self.share_of_time(share))?;
        let shared = shared_inventions(&outcomes, &strategy.offered);
        let is_asked = |user: &String| users.iter().any(|(name, _)| *name == user);
        outcomes.retain(|(_, report, _)| {
            shared.is_empty() && report.stop != Stop::TimeLimit && is_asked(&report.user)
        });
        strategy.offered.extend(shared);

        let course = Course {
            run: self,
            tuning: tuning.as_ref(),
            population: &population,
            strategy: &strategy,
            deadline: None,
        };
        let rest = users
            .iter()
            .filter(|(user, _)| !outcomes.iter().any(|(_, report, _)| report.user == **user));
        outcomes.extend(self.search_all(course, &rest.copied().collect_vec(), self.deadline)?);
        Ok((outcomes, tuning))
    }

    /// The learner's, with the categories that a person has named or rejected.
    fn strategy(&self) -> Strategy {
        let mut strategy = self.learner.strategy.clone();
        if let Some(start) = &self.learner.start {
            strategy.offered.extend(start.model.named_inventions(self.dataset.ontology()).cloned());
            strategy.rejected.extend(start.model.rejected.iter().cloned());
        }
        strategy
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
fn share_of_time(deadline: Option<Instant>, share: f64) -> Option<Instant> {
    let now = Instant::now();
    Some(now + deadline?.saturating_duration_since(now).mul_f64(share.min(1.0)))
}
