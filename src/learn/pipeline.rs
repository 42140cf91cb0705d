//! The stages of learning: choose the users, tune, search, check.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::induction::Outcome;
use super::{Goal, HANDFUL, LearnError, Learned, Learner, Prior, Priors, Progress, Tuning};
use crate::dataset::{Dataset, Feedback, Label};
use crate::model::Model;
use crate::prolog::check;
use crate::taxonomy::Unknown;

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
    let deadline = learner.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let everyone = feedback.iter().filter(|(_, labels)| labels.iter().any(|l| l.weight != 0.0));
    let everyone = everyone.collect_vec();
    let chosen = choose_users(&learner.users, &everyone)?;

    // Users whom the prior says nothing of are learned as if nobody had one.
    let (mut outcomes, mut tunings) = (Vec::new(), Vec::new());
    let mut waiting = chosen.len();
    for (priors, is_informed) in [(&learner.priors, true), (&Priors::Uniform, false)] {
        let belongs = |(user, _): &User| learner.priors.inform(dataset, user) == is_informed;
        let users = chosen.iter().copied().filter(belongs).collect_vec();
        if users.is_empty() {
            continue;
        }
        let deadline = share_of_time(deadline, users.len() as f64 / waiting as f64);
        waiting -= users.len();
        priors.with(dataset, |prior| {
            let run = Run { learner, dataset, prior, is_informed, deadline };
            let is_needed = users.iter().any(|(_, labels)| run.is_weighted(labels));
            let tuning = is_needed.then(|| run.tune(&everyone)).transpose()?;
            outcomes.extend(run.search_all(&users, tuning.as_ref())?);
            tunings.extend(tuning);
            Ok::<_, LearnError>(())
        })?;
    }
    outcomes.sort_by_cached_key(|(_, report, _)| feedback.get_index_of(&report.user));
    let (models, reports, claims): (Vec<_>, Vec<_>, Vec<_>) = outcomes.into_iter().collect();

    let mut model = Model::default();
    for (report, user_model) in reports.iter().zip(models) {
        model.insert(dataset.ontology(), &report.user, user_model)?;
    }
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

impl Run<'_> {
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
        users: &[User],
        tuning: Option<&Tuning>,
    ) -> Result<Vec<Outcome>, LearnError> {
        let (started, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        self.report("learning users", 0, users.len());
        let results = users.par_iter().with_max_len(1).map(|&(user, labels)| {
            // Under a time limit nobody may use up the time of those who come later.
            let waiting = users.len() - started.fetch_add(1, Relaxed);
            let deadline =
                self.share_of_time(2.0 * rayon::current_num_threads() as f64 / waiting as f64);
            let tuning = tuning.filter(|_| self.is_weighted(labels));
            let result = self.search_one(user, labels, tuning, deadline);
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

/// The moment at which `share` of the remaining time will have passed.
fn share_of_time(deadline: Option<Instant>, share: f64) -> Option<Instant> {
    let now = Instant::now();
    Some(now + deadline?.saturating_duration_since(now).mul_f64(share.min(1.0)))
}
