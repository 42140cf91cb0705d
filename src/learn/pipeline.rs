//! From feedback to a checked model: choose the users, learn them under their priors, check.

use std::time::Instant;

use itertools::Itertools;
use rand::Rng;
use rustc_hash::FxHashSet;

use super::run::{Run, User, share_of_time};
use super::{LearnError, Learned, Learner, Priors, Progress};
use crate::dataset::{Dataset, Feedback};
use crate::induce::Strategy;
use crate::model::{Model, ModelError, UserModel};
use crate::prolog::check;
use crate::random::stream;
use crate::taxonomy::Unknown;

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
    let strategy = &strategy(learner, dataset);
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
                Run { learner, dataset, prior, is_informed, strategy, deadline }
                    .learn(&everyone, &users)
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

/// The learner's, with the categories that a person has named or rejected.
fn strategy(learner: &Learner, dataset: &Dataset) -> Strategy {
    let mut strategy = learner.strategy.clone();
    if let Some(start) = &learner.start {
        strategy.offered.extend(start.model.named_inventions(dataset.ontology()).cloned());
        strategy.rejected.extend(start.model.rejected.iter().cloned());
    }
    strategy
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
