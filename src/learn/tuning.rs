//! The choices that are made once for all users, on labels held out of their training labels.

use itertools::Itertools;

use super::audition::{Audition, audition};
use super::run::{Run, User};
use super::stage::{self, Rehearsal, Stage};
use super::{
    Goal, GroupModels, LearnError, Learner, Trust, evidence::Evidence, labels::Kept, price::Ladder,
    trial::Trial,
};
use crate::borrow::{Borrow, Enlargement};
use crate::induce::Weighted;
use crate::random::stream;
use crate::validation::stratified_folds;

const FOLDS: usize = 5;
/// Trials are added until so many examples are held out, or until there are `TRIALS`.
const HELD_OUT: usize = 4_000;
const TRIALS: usize = 600;
/// The heat has the first trials that hold out so many.
const HEAT: usize = 1_000;
const FIRST_RIDGE: f64 = 10.0;
/// A user with more labels is tried on this many of them.
const LABELS: usize = 5_000;
/// The users who lend to the trials.
const LENDERS: usize = 2_000;

/// How the weighted objective is applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    /// The objective for clauses that are fitted to the labels. `None` if they are fitted to a
    /// teacher's scores: those of a dense logistic model.
    pub objective: Option<Weighted>,
    /// How often the search [halves](crate::induce::Search::anneal) its price on the way.
    pub halvings: i32,
    /// The teacher's ridge.
    pub ridge: f64,
    /// The enlargements that borrow examples.
    pub borrowing: Vec<Enlargement>,
    /// The models that users start from instead, if their labels fit one.
    pub groups: Option<GroupModels>,
    /// How labels are weighted by their priors, if held-out labels support that.
    pub trust: Option<Trust>,
    /// How many held-out examples the choices rest on.
    pub held_out: usize,
    /// Whether the time limit cut them short.
    pub out_of_time: bool,
}

impl Tuning {
    fn new(
        stage: &Stage,
        Rehearsal { steps, ridge, .. }: &Rehearsal,
        objective: Option<Weighted>,
    ) -> Self {
        let (borrowing, held_out) = (steps.clone(), Trial::held_out(stage.trials));
        Self {
            objective,
            halvings: 1,
            ridge: *ridge,
            borrowing,
            groups: None,
            trust: None,
            held_out,
            out_of_time: stage.is_out_of_time(),
        }
    }
}

impl Run<'_> {
    /// `everyone` is in a random order, so that the result does not depend on who is learned.
    pub fn tune(&self, everyone: &[User]) -> Result<Tuning, LearnError> {
        let Learner { goal, seed, borrow, .. } = self.learner;
        self.report("tuning on held-out labels", 0, 0);
        let steps = self.borrowing_steps(everyone.len());
        let (given, optional) =
            if *borrow == Borrow::On { (steps.clone(), &[][..]) } else { (Vec::new(), &steps[..]) };
        let pool = self.pool(everyone)?;
        let trials = trials(&pool, *seed);
        let trained = stage::trained(&trials);
        let lenders = self
            .lenders(&everyone[..if steps.is_empty() { 0 } else { everyone.len().min(LENDERS) }])?;
        let priced = if let Goal::Priced(objective) = *goal { Some(objective) } else { None };
        let deadline = self.share_of_time(0.5);

        // Most choices are clear after a heat on some of the trials.
        let heat = Stage::new(self, heat(&trials), &trained, &lenders, &steps, deadline);
        let base = heat.perfect(heat.rehearse(given, FIRST_RIDGE));
        let Audition { mut best, open } = audition(&heat, base, optional);
        let mut stage = heat;
        if stage.trials.len() < trials.len() && !stage.is_out_of_time() {
            let is_settled = open.is_empty()
                && (priced.is_some() || Ladder::new(self, &stage, &mut best).is_out_of_reach());
            if is_settled {
                return Ok(Tuning::new(&stage, &best, priced));
            }
            stage = Stage::new(
                self,
                &trials,
                &trained,
                &lenders,
                &[&best.steps[..], &open].concat(),
                deadline,
            );
            best =
                audition(&stage, stage.perfect(stage.rehearse(best.steps, best.ridge)), &open).best;
        }
        let tuning = Tuning::new(&stage, &best, priced);
        if priced.is_some() {
            return Ok(tuning);
        }
        let mut ladder = Ladder::new(self, &stage, &mut best);
        let rung = ladder.choose();
        let may_group = tuning.borrowing.contains(&Enlargement::SimilarLikes)
            && self.learner.enlargements.contains(&Enlargement::Group);
        Ok(Tuning {
            objective: rung.as_ref().map(|rung| rung.objective),
            halvings: rung.as_ref().map_or(0, |rung| rung.halvings),
            groups: rung
                .as_ref()
                .filter(|_| may_group)
                .and_then(|rung| GroupModels::new(self, &stage, &rung.forecast)),
            trust: rung.and_then(|rung| Trust::estimate(stage.trials, &rung.forecast)),
            out_of_time: stage.is_out_of_time(),
            ..tuning
        })
    }

    /// The enlargements that may borrow examples, among so many users.
    pub fn borrowing_steps(&self, users: usize) -> Vec<Enlargement> {
        let Learner { borrow, enlargements, .. } = self.learner;
        let steps = enlargements.iter().copied().filter(|step| step.borrows_examples());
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

/// The first trials, or all if the rest would be fewer.
fn heat<'a>(trials: &'a [Trial<'a>]) -> &'a [Trial<'a>] {
    let mut starts = (0..=trials.len() / 2).map(|end| &trials[..end]);
    starts.find(|start| Trial::held_out(start) >= HEAT).unwrap_or(trials)
}
