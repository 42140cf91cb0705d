//! The stages of learning: gather evidence, choose a price, search, check.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use itertools::Itertools;
use rand::RngCore;
use rayon::prelude::*;

use super::evidence::Evidence;
use super::{Goal, HANDFUL, LearnError, Learned, Learner, Progress, UserReport, finish};
use crate::dataset::{Dataset, Feedback, Label};
use crate::induce::{
    Consistent, Induced, PriceChoice, Sample, Search, Stop, Weighted, choose_price,
};
use crate::model::{Head, Model, UserModel};
use crate::prolog::{Claim, check};
use crate::random::stream;
use crate::taxonomy::Unknown;

/// The held-out labels that a price is chosen on, if there are that many.
const HELD_OUT: usize = 10_000;
/// For a handful of labels with exceptions: nearly any clause that explains a label pays.
const LENIENT: Weighted = Weighted { price: 0.02, ridge: 0.1 };

struct Run<'a> {
    learner: &'a Learner,
    dataset: &'a Dataset,
    deadline: Option<Instant>,
}

type User<'a> = (&'a String, &'a Vec<Label>);

pub(super) fn run(
    learner: &Learner,
    dataset: &Dataset,
    feedback: &Feedback,
) -> Result<Learned, LearnError> {
    let deadline = learner.time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let run = Run { learner, dataset, deadline };

    let everyone = feedback.iter().filter(|(_, labels)| labels.iter().any(|l| l.weight != 0.0));
    let everyone = everyone.collect_vec();
    let chosen = run.choose_users(&everyone)?;
    let price = run.choose_price(&everyone, &chosen)?;
    let (models, reports, claims): (Vec<_>, Vec<_>, Vec<_>) =
        run.search_all(&chosen, price.as_ref())?.into_iter().collect();

    let mut model = Model::default();
    for (report, user_model) in reports.iter().zip(models) {
        model.insert(dataset.ontology(), &report.user, user_model)?;
    }
    let progress = |done, total| run.report("checking coverage in Prolog", done, total);
    let checked =
        (learner.check).map(|extent| check(dataset, &claims, extent, learner.seed, progress));
    Ok(Learned { model, reports, price, checked: checked.transpose()? })
}

impl Run<'_> {
    fn choose_users<'u>(&self, everyone: &[User<'u>]) -> Result<Vec<User<'u>>, LearnError> {
        let (wanted, names) = (&self.learner.users, everyone.iter().map(|(name, _)| name.as_str()));
        if everyone.is_empty() {
            return Err(LearnError::NoFeedback);
        }
        if let Some(stranger) = wanted.iter().find(|user| !names.clone().contains(user.as_str())) {
            return Err(Unknown::among("user", stranger, names).into());
        }
        let chosen = everyone.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(name));
        Ok(chosen.copied().collect())
    }

    fn is_weighted(&self, labels: &[Label]) -> bool {
        let distinct = labels.iter().filter(|l| l.weight > 0.0).unique_by(|l| l.document);
        match self.learner.goal {
            Goal::Auto => distinct.take(HANDFUL).count() == HANDFUL,
            Goal::Weighted | Goal::Priced(_) => true,
            Goal::Consistent | Goal::Custom(_) => false,
        }
    }

    /// Pools a random choice of everyone, so that the price does not depend on who is learned.
    fn choose_price(
        &self,
        everyone: &[User],
        chosen: &[User],
    ) -> Result<Option<PriceChoice>, LearnError> {
        let Learner { goal, strategy, seed, .. } = self.learner;
        if let Goal::Priced(objective @ Weighted { price, ridge }) = *goal {
            let is_valid = price >= 0.0 && ridge > 0.0 && (price + ridge).is_finite();
            let given = PriceChoice { objective, held_out: 0, out_of_time: false };
            return if is_valid { Ok(Some(given)) } else { Err(LearnError::Price) };
        }
        if !chosen.iter().any(|(_, labels)| self.is_weighted(labels)) {
            return Ok(None);
        }
        self.report("choosing the price", 0, 0);
        let eligible = everyone.iter().filter(|(_, labels)| self.is_weighted(labels));
        let (mut pool, mut size) = (Vec::new(), 0);
        for (user, labels) in
            eligible.sorted_by_cached_key(|(user, _)| stream(*seed, user).next_u64())
        {
            let evidence = Evidence::new(self.learner, self.dataset, user, labels)?;
            size += evidence.labels.len() + evidence.stand_ins.len();
            pool.push(evidence);
            if size >= 5 * HELD_OUT {
                break;
            }
        }
        let samples: Vec<_> = pool.par_iter().map(|e| (e.user, e.sample())).collect();
        Ok(Some(choose_price(&samples, strategy, HELD_OUT, !seed, self.share_of_time(0.5))))
    }

    fn search_all(
        &self,
        users: &[User],
        price: Option<&PriceChoice>,
    ) -> Result<Vec<(UserModel, UserReport, Claim)>, LearnError> {
        let (started, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        self.report("learning users", 0, users.len());
        let results = users.par_iter().with_max_len(1).map(|&(user, labels)| {
            // Under a time limit nobody may use up the time of those who come later.
            let waiting = users.len() - started.fetch_add(1, Relaxed);
            let deadline =
                self.share_of_time(2.0 * rayon::current_num_threads() as f64 / waiting as f64);
            let price = price.filter(|_| self.is_weighted(labels));
            let result = self.search_one(user, labels, price, deadline);
            self.report("learning users", done.fetch_add(1, Relaxed) + 1, users.len());
            result
        });
        results.collect::<Vec<_>>().into_iter().collect()
    }

    fn search_one(
        &self,
        user: &str,
        labels: &[Label],
        price: Option<&PriceChoice>,
        deadline: Option<Instant>,
    ) -> Result<(UserModel, UserReport, Claim), LearnError> {
        let Learner { goal, strategy, seed, trace, .. } = self.learner;
        let mut evidence = Evidence::new(self.learner, self.dataset, user, labels)?;
        let is_consistent = price.is_none() && !matches!(goal, Goal::Custom(_));
        if is_consistent {
            evidence.keep_reliable_stand_ins();
        }
        let sample = evidence.sample();
        let search = || Search::new(&sample, strategy, stream(*seed, user)).until(deadline);
        let (objective, mut induced) = match (goal, price) {
            (Goal::Custom(objective), _) => ("custom", search().finish(&**objective)),
            (_, Some(price)) => ("weighted", search().finish(&price.objective)),
            (_, None) => self.search_consistent(&evidence, &sample, search),
        };
        finish::round_weights(&mut induced.model);
        finish::number_aspects(&mut induced.model, &sample);

        let contradictions = match objective {
            "consistent" => finish::contradictions(self.dataset.ontology(), &evidence, &sample),
            _ => Vec::new(),
        };
        let likes = evidence.labels.iter().filter(|label| label.liked).count();
        let report = UserReport {
            user: user.to_owned(),
            likes,
            dislikes: evidence.labels.len() - likes,
            stand_ins: evidence.stand_ins.len(),
            objective,
            stop: induced.stop,
            no_clauses: finish::why_no_clauses(
                &induced,
                &evidence,
                &sample,
                strategy,
                &contradictions,
            ),
            contradictions,
            traces: if *trace { induced.traces } else { Vec::new() },
            sources: if *trace { evidence.sources() } else { Vec::new() },
        };
        let claim = Claim::new(user, &induced.model, evidence.documents(), sample.index());
        Ok((induced.model, report, claim))
    }

    /// A like with a disliked special case has no consistent clause. Under [`Goal::Auto`] a
    /// weighted model, which can state the exception, is taken if it agrees with more labels.
    fn search_consistent<'s>(
        &self,
        evidence: &Evidence,
        sample: &Sample,
        search: impl Fn() -> Search<'s>,
    ) -> (&'static str, Induced) {
        let mut objective = Consistent::default();
        if evidence.only == Some(Head::Ninterest) {
            // With no likes to go by, what M- does not cover is of interest: the paper's weak reading.
            objective.bias = -objective.bias;
        }
        let consistent = search().finish(&objective);
        let misjudged = |induced: &Induced| finish::misjudged(&induced.model, evidence, sample);
        if matches!(self.learner.goal, Goal::Auto) && misjudged(&consistent) > 0 {
            let weighted = search().finish(&LENIENT);
            if weighted.stop != Stop::TimeLimit && misjudged(&weighted) < misjudged(&consistent) {
                return ("weighted", weighted);
            }
        }
        ("consistent", consistent)
    }

    /// The moment at which `share` of the remaining time will have passed.
    fn share_of_time(&self, share: f64) -> Option<Instant> {
        let now = Instant::now();
        Some(now + self.deadline?.saturating_duration_since(now).mul_f64(share.min(1.0)))
    }

    fn report(&self, stage: &'static str, done: usize, total: usize) {
        (self.learner.progress)(Progress { stage, done, total });
    }
}
