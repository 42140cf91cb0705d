//! From feedback to a checked model: for each user, prepare the examples, select a setting and fit
//! it; then check all clauses in Prolog.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use indexmap::IndexMap;
use itertools::{Itertools, izip};
use rand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::learner::{Goal, Learner, Progress};
use super::prior::{Prior, Uniform};
use super::report::{Learned, Pooled, UserReport};
use super::{choice, error::LearnError, finish::finish, fit::Fitter, training_set::TrainingSet};
use crate::borrow::{Borrow, Lenders, Population, SUPPORT, shares};
use crate::dataset::{Dataset, Feedback, Label, SHARE, Shares};
use crate::deadline::Deadline;
use crate::formats::{relations_with_shares, with_shares};
use crate::induce::{Discounted, Objective, Sample, Search, Weighted};
use crate::model::{Clause, Head, Model, ModelError, UserModel};
use crate::prolog::{Claim, check, warm_up};
use crate::random::stream;
use crate::taxonomy::Unknown;

/// Users are pooled until they have so many labels, or are so many.
const POOLED_LABELS: usize = 5_000;
const POOLED_USERS: usize = 150;
/// Users differ, so the pool needs many of them however many labels each has.
const LABELS_A_USER: usize = 100;
/// The share of a time limit that the searches may take. The rest is for the check.
const SEARCHING: f64 = 0.75;

type User<'a> = (&'a str, &'a [Label]);
type Outcome = (UserModel, UserReport, Claim);

impl Learner {
    /// Learns from the dataset's feedback.
    pub fn learn(&self, dataset: &Dataset) -> Result<Learned, LearnError> {
        self.learn_from(dataset, &dataset.feedback)
    }

    /// Learns from `feedback`, such as a training fold, and never looks at the dataset's own.
    pub fn learn_from(
        &self,
        dataset: &Dataset,
        feedback: &Feedback,
    ) -> Result<Learned, LearnError> {
        self.validate()?;
        if feedback.values().flatten().any(|own| own.document.index() >= dataset.documents().len())
        {
            return Err(LearnError::ForeignDocument);
        }
        let [deadline, searching] = [1.0, SEARCHING].map(|share| {
            Deadline::after(self.time_limit.map(|limit| limit.mul_f64(share))).or(self.cancellation)
        });
        self.check.inspect(|_| warm_up());
        let (banned, learner) = (self.all_banned(dataset), self.adapted_to(dataset));
        let masked = (!banned.is_empty()).then(|| dataset.without(&banned)).transpose()?;
        let dataset = masked.as_ref().unwrap_or(dataset);
        let everyone = everyone(feedback, self.seed);
        let (mut outcomes, pooled) = self
            .priors
            .with(dataset, |prior| learner.learn_users(dataset, &everyone, prior, searching))?;

        outcomes.sort_by(|a, b| natural(&a.1.user).cmp(&natural(&b.1.user)));
        let (models, reports, mut claims): (Vec<_>, Vec<_>, Vec<_>) =
            outcomes.into_iter().collect();
        let mut model =
            self.assemble(dataset, izip!(reports.iter().map(|own| &*own.user), models))?;
        // Users who were not learned again keep the shares that their scores rest on.
        if !model.bodies().any(|body| body.uses(SHARE)) {
            model.shares.clear();
        } else if model.shares.is_empty() || model.users().len() == reports.len() {
            model.shares = shares(dataset, everyone.iter().map(|own| own.1));
        }
        let dataset = &*with_shares(dataset, &model.shares);
        // The search saw the shares without the user's own labels.
        claims.iter_mut().filter(|_| !model.shares.is_empty()).for_each(|own| own.renew(dataset));
        let progress = |done, total| self.report("checking coverage in Prolog", done, total);
        let checked =
            self.check.map(|extent| check(dataset, &claims, extent, self.seed, deadline, progress));
        if self.cancellation.is_cancelled() {
            return Err(LearnError::Cancelled);
        }
        Ok(Learned { model, reports, pooled, checked: checked.transpose()? })
    }

    /// What is drawn from other users is drawn from `everyone`, whoever is learned.
    fn learn_users(
        &self,
        dataset: &Dataset,
        everyone: &[User],
        prior: &dyn Prior,
        deadline: Deadline,
    ) -> Result<(Vec<Outcome>, Option<Pooled>), LearnError> {
        let mut chosen = self.chosen(everyone)?;
        let mirrored = self.mirrored(dataset, everyone, &mut chosen);
        // The classes of a table have the same labels, so there is nothing to borrow.
        let is_pooled = self.borrow != Borrow::Off
            && dataset.schema.is_none()
            && everyone.len() > SUPPORT
            && !matches!(self.goal, Goal::Consistent);
        // Under the uniform prior, so that nobody's queries reach another's model.
        let others = everyone[..if is_pooled { everyone.len() } else { 0 }].par_iter();
        let others = in_order(others.map(|&user| TrainingSet::new(self, dataset, user, &Uniform)))?;
        let labels = others.iter().map(|set| &set.labels[..]).collect_vec();
        let search = |sample: &Sample| self.template(sample, deadline);
        let relate = |shares: &Shares| relations_with_shares(dataset, shares);
        let lenders =
            is_pooled.then(|| Lenders::new(dataset, &labels, &search, &relate, self.seed));
        let population = lenders.as_ref().map(|own| Population::new(own, &self.enlargements));
        let fitter = |set, user| Fitter::new(self, set, population.as_ref().zip(Some(user)));

        self.report("pooling held-out labels", 0, 0);
        let pool = others[..pool_size(&others)].par_iter().enumerate();
        let pool: Vec<_> = pool.map(|(user, set)| fitter(set, user)).collect();
        let pooled = choice::favourite(&pool, deadline.part(2)).map(|(setting, own)| Pooled {
            setting,
            users: pool.len(),
            held_out: own.held_out,
        });

        self.report("learning users", 0, chosen.len());
        let threads = rayon::current_num_threads().div_ceil(chosen.len());
        let (started, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let outcomes = chosen.par_iter().with_max_len(1).map(|&user| {
            // Nobody may use up the time of those who come later.
            let waiting = chosen.len() - started.fetch_add(1, Relaxed);
            let deadline = deadline.part(waiting / (2 * rayon::current_num_threads()));
            let learn = |fitter: &Fitter| learn_user(fitter, pooled.as_ref(), deadline, threads);
            let set = TrainingSet::new(self, dataset, everyone[user], prior)?;
            let outcome = match pool.get(user).filter(|_| !set.has_prior()) {
                Some(pooled) => learn(pooled),
                None => learn(&Fitter::new(self, &set, population.as_ref().zip(Some(user)))),
            };
            self.report("learning users", done.fetch_add(1, Relaxed) + 1, chosen.len());
            Ok(outcome)
        });
        let mut outcomes = in_order(outcomes)?;
        outcomes.extend(mirrored.map(|user| mirror(&outcomes[0], user)));
        Ok((outcomes, pooled))
    }

    /// Each of a table's two classes is the other's mirror image, so the commoner is taken out of `chosen`.
    fn mirrored<'a>(
        &self,
        dataset: &Dataset,
        everyone: &[User<'a>],
        chosen: &mut Vec<usize>,
    ) -> Option<&'a str> {
        let is_pair = dataset.schema.as_ref()?.classes.len() == 2 && chosen.len() == 2;
        // Only the built-in objectives with weights treat the two heads alike.
        let is_symmetric =
            self.start.is_none() && !matches!(self.goal, Goal::Consistent | Goal::Custom(_));
        let likes = |&user: &usize| {
            (everyone[user].1.iter().filter(|own| own.liked).count(), everyone[user].0)
        };
        let commoner =
            chosen.iter().position_max_by_key(likes).filter(|_| is_pair && is_symmetric)?;
        Some(everyone[chosen.remove(commoner)].0)
    }

    /// The clauses of several users' labels, by the goal's own objective. The price is halved,
    /// since the borrower's labels and the rule of support prune them further.
    fn template(&self, sample: &Sample, deadline: Deadline) -> UserModel {
        let objective: &dyn Objective = match &self.goal {
            Goal::Custom(own) => &**own,
            Goal::Priced(own) => own,
            _ => &Weighted::at(1.0),
        };
        let search = Search::new(sample, &self.strategy, stream(self.seed, "template"));
        search.until(deadline).finish(&Discounted::half(objective)).model
    }

    /// The learner with the task's limit, and the categories that a person has named or rejected.
    fn adapted_to(&self, dataset: &Dataset) -> Self {
        let mut learner = self.clone();
        let limit = dataset.relations().map_or(usize::MAX, |own| own.language.max_literals);
        learner.strategy.max_literals = limit.min(self.strategy.max_literals);
        if let Some(model) = self.start.as_ref().map(|start| &start.model) {
            learner.strategy.offered.extend(model.named_inventions(dataset.ontology()).cloned());
            learner.strategy.rejected.extend(model.rejected.iter().cloned());
        }
        learner
    }

    /// With the categories that the start rejects one by one.
    fn all_banned(&self, dataset: &Dataset) -> Vec<String> {
        let rejected = self.start.iter().flat_map(|start| &start.model.rejected);
        let given = rejected.filter(|class| !class.is_invented()).flat_map(|own| own.members());
        let ids = given.map(|&own| dataset.ontology().categories.id(own).to_owned());
        // Shares that the dataset already has count the user's own labels.
        let stale = dataset.relations().and_then(|own| own.database.find(&SHARE.into(), 2));
        ids.chain(self.banned.clone()).chain(stale.map(|_| SHARE.to_owned())).collect()
    }

    /// The places of the users to learn.
    fn chosen(&self, everyone: &[User]) -> Result<Vec<usize>, LearnError> {
        let names = everyone.iter().map(|&(name, _)| name);
        let known = FxHashSet::from_iter(names.clone());
        if let Some(stranger) = self.users.iter().find(|user| !known.contains(user.as_str())) {
            return Err(Unknown::among("user", stranger, names).into());
        }
        let wanted = FxHashSet::from_iter(self.users.iter().map(String::as_str));
        let chosen = names.positions(|name| wanted.is_empty() || wanted.contains(name));
        Some(chosen.collect_vec()).filter(|own| !own.is_empty()).ok_or(LearnError::NoFeedback)
    }

    /// The start's users keep their places.
    fn assemble<'a>(
        &'a self,
        dataset: &Dataset,
        learned: impl Iterator<Item = (&'a str, UserModel)>,
    ) -> Result<Model, ModelError> {
        let (ontology, start) = (dataset.ontology(), self.start.as_ref());
        let mut model = start.map(|start| start.model.choices(ontology)).unwrap_or_default();
        model.target = dataset.target().cloned();
        let earlier = start.iter().flat_map(|start| start.model.users());
        let users = earlier.map(|(user, own)| (user.as_str(), own.clone())).chain(learned);
        for (user, own) in IndexMap::<_, _>::from_iter(users) {
            model.insert(ontology, user, own)?;
        }
        dataset.schema.iter().for_each(|own| model.describe(ontology, own.clone()));
        Ok(model)
    }

    fn report(&self, stage: &'static str, done: usize, total: usize) {
        (self.progress)(Progress { stage, done, total });
    }
}

fn learn_user(
    fitter: &Fitter,
    pooled: Option<&Pooled>,
    deadline: Deadline,
    threads: usize,
) -> Outcome {
    let start = Instant::now();
    let choice = choice::choose(fitter, pooled.map(|own| &own.setting), deadline, threads);
    let (model, report) = finish(fitter, choice, start.elapsed());
    let claim = Claim::new(fitter.set.user, &model, fitter.set.documents(), fitter.sample.index());
    (model, report, claim)
}

fn mirror((model, report, claim): &Outcome, user: &str) -> Outcome {
    let opposite = |own: &Clause| Clause {
        head: Head::of(own.weight < 0.0),
        weight: -own.weight,
        ..own.clone()
    };
    let model =
        UserModel { bias: 0.0 - model.bias, clauses: model.clauses.iter().map(opposite).collect() };
    let (likes, dislikes, elapsed) = (report.dislikes, report.likes, Default::default());
    let report = UserReport { user: user.to_owned(), likes, dislikes, elapsed, ..report.clone() };
    let covers =
        claim.covers.iter().map(|(clause, cover)| (opposite(clause), cover.clone())).collect();
    (model, report, Claim { user: user.to_owned(), documents: claim.documents.clone(), covers })
}

/// The users who gave a label, in a random order that depends only on their names.
fn everyone(feedback: &Feedback, seed: u64) -> Vec<User<'_>> {
    let users = feedback.iter().map(|(user, labels)| (user.as_str(), &labels[..]));
    let users = users.filter(|(_, labels)| labels.iter().any(|label| label.weight != 0.0));
    users.sorted_by_cached_key(|&(user, _)| (stream(seed, user).next_u64(), user)).collect()
}

/// How many of the first users are pooled. Each of them has enough others there.
fn pool_size(users: &[TrainingSet]) -> usize {
    let sizes = users.iter().map(|set| set.labels.len().min(LABELS_A_USER));
    let labels = |count| sizes.clone().take(count).sum::<usize>();
    let most = users.len().min(POOLED_USERS);
    (SUPPORT + 1..most).find(|&count| labels(count) >= POOLED_LABELS).unwrap_or(most)
}

/// Puts `u2` before `u10`.
fn natural(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|own: char| own.is_ascii_digit()), name.len(), name)
}

/// The results, or the first error, whichever thread met one first.
fn in_order<T: Send>(
    results: impl ParallelIterator<Item = Result<T, LearnError>>,
) -> Result<Vec<T>, LearnError> {
    results.collect::<Vec<_>>().into_iter().collect()
}
