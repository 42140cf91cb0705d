//! Fits a setting to one user, on a fold and on all labels alike.

use std::sync::{Mutex, PoisonError};

use itertools::{Itertools, izip};

use super::enlarged::{adopt, enlarged, pinned_log_odds};
use super::learner::{Goal, Learner, READABLE};
use super::method::{Method, Setting};
use super::{aspects, marks::overrules, prior::trust, pseudo_negatives, training_set::TrainingSet};
use crate::borrow::{Borrower, Enlargement, Loan, Population};
use crate::dataset::SHARE;
use crate::deadline::Deadline;
use crate::induce::{
    Consistent, Discounted, Example, Induced, Sample, Search, Step, Stop, Weighted,
};
use crate::linear::{Regression, Rows};
use crate::model::{Clause, Head, UserModel};
use crate::random::stream;
use crate::select::Prediction;

/// Fits settings to one user's training set.
pub(super) struct Fitter<'a> {
    pub learner: &'a Learner,
    pub set: &'a TrainingSet<'a>,
    /// All of the set's examples, indexed once.
    pub sample: Sample<'a>,
    /// Whom the user may borrow from, and their own place there.
    pub population: Option<(&'a Population<'a>, usize)>,
    /// The user's clauses in the model to start from: those that overrule labels, and the others.
    pub marks: Vec<Clause>,
    earlier: Vec<Clause>,
    folds: Vec<usize>,
    predicted: Mutex<Vec<(Setting, usize, Vec<Prediction>)>>,
}

/// A model, with the examples that it was fitted to: the user's own, then borrowed ones.
#[derive(Clone)]
pub(super) struct Fitted<'a> {
    pub induced: Induced,
    pub sample: Sample<'a>,
}

impl Fitted<'_> {
    pub fn is_cut_short(&self) -> bool {
        self.induced.stop == Stop::TimeLimit
    }
}

impl<'a> Fitter<'a> {
    pub fn new(
        learner: &'a Learner,
        set: &'a TrainingSet,
        population: Option<(&'a Population, usize)>,
    ) -> Self {
        let (sample, folds, predicted) = (set.sample(), set.folds(), Mutex::default());
        let start = learner.start.iter().filter_map(|own| own.model.users().get(set.user));
        let clauses = start.flat_map(|model| model.clauses.iter().cloned());
        let (pinned, free): (Vec<_>, Vec<_>) = clauses.partition(|own| own.pinned);
        let (marks, clauses) = pinned.into_iter().partition(|own| overrules(own, set, &sample));
        let mut pinned = UserModel::new(clauses);
        super::forced::fit_weights(&mut pinned, &sample);
        let earlier = [pinned.clauses, free].concat();
        Self { learner, set, sample, population, marks, earlier, folds, predicted }
    }

    /// The setting's model of all labels but those of one fold.
    pub fn fit(&self, setting: &Setting, fold: Option<usize>, deadline: Deadline) -> Fitted<'a> {
        let Learner { goal, strategy, .. } = self.learner;
        let conclude = |search: Search| {
            Some(match (setting.method, goal) {
                (Method::Consistent | Method::Shortest, _) => search.finish(&self.consistent()),
                (Method::Distilled, _) => search.distil(strategy.size.unwrap_or(READABLE)),
                (Method::Custom(factor), Goal::Custom(objective)) => {
                    search.anneal(&Discounted { objective: &**objective, factor })
                }
                (_, Goal::Priced(objective)) => search.anneal(objective),
                (Method::Weighted(price) | Method::Custom(price), _) => {
                    search.anneal(&Weighted::at(price))
                }
            })
        };
        self.search(setting, fold, deadline, conclude).expect("no search above gives up")
    }

    /// Prepares the searches of a setting, and has `conclude` run them. It may give up.
    pub fn search(
        &self,
        setting: &Setting,
        fold: Option<usize>,
        deadline: Deadline,
        conclude: impl Fn(Search) -> Option<Induced>,
    ) -> Option<Fitted<'a>> {
        let Learner { strategy, seed, .. } = self.learner;
        let own = self.training(setting, fold);
        let mut loan = self.loan(setting, &own);
        // The free clauses of an earlier model may have seen the held-out labels.
        let mut start = self.earlier.clone();
        start.retain(|clause| clause.pinned || fold.is_none());
        loan.template.iter().for_each(|template| adopt(&mut start, template, &own, strategy));
        if let Some(template) = loan.template.take_if(|_| setting.method == Method::Consistent) {
            // The bias will be 1 or -1, so the weights are scaled to keep their verdicts.
            start.iter_mut().for_each(|clause| clause.weight /= template.bias.abs().max(0.01));
        }
        let sample = enlarged(own.clone(), &loan, &start, setting.method == Method::Distilled);

        let search = |sample: &Sample, start: &[Clause]| {
            let search = Search::new(sample, strategy, stream(*seed, self.set.user));
            conclude(search.until(deadline).starting_from(start))
        };
        let mut induced = match self.separates_aspects() && setting.method != Method::Distilled {
            true => aspects::search_each(self.set, &sample, &start, search),
            false => search(&sample, &start),
        }?;
        for (clause, trace) in izip!(&mut induced.model.clauses, &mut induced.traces) {
            if !clause.pinned {
                clause.borrowed = is_borrowed(clause, &own, &sample);
            } else if !self.earlier.contains(clause) {
                clause.pinned = false;
                trace.push(Step::new("template", clause.body.clone()));
            }
        }
        Some(Fitted { induced, sample })
    }

    /// What the setting says of a fold's labels, having learned from the others. `None` if the
    /// deadline cuts that short.
    pub fn predict(
        &self,
        setting: &Setting,
        fold: usize,
        deadline: Deadline,
    ) -> Option<Vec<Prediction>> {
        let memo = || self.predicted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., known)) = memo().iter().find(|own| own.0 == *setting && own.1 == fold) {
            return Some(known.clone());
        }
        let fitted = (!deadline.has_passed()).then(|| self.fit(setting, Some(fold), deadline));
        let Fitted { induced, sample } = fitted.filter(|own| !own.is_cut_short())?;
        let (bias, pinned) = self.baseline(&self.training(setting, Some(fold)));
        let is_free = self.has_free_weights(setting);
        let judged = induced.model.judge_all(sample.index());
        let predictions = izip!(&self.folds, self.sample.examples(), judged, pinned)
            .filter(|(own, ..)| **own == fold)
            .map(|(_, &Example { liked, importance, prior, .. }, judged, pinned)| {
                let (log_odds, baseline) = (judged.log_odds, bias + pinned);
                Prediction { liked, importance, prior, log_odds, baseline, is_free }
            })
            .collect_vec();
        memo().push((setting.clone(), fold, predictions.clone()));
        Some(predictions)
    }

    /// Whether the likes name several aspects, and each is to get clauses of its own.
    pub fn separates_aspects(&self) -> bool {
        let likes = self.set.labels.iter().filter(|label| label.liked);
        self.learner.enlargements.contains(&Enlargement::Aspects)
            && !likes.map(|like| self.set.dataset.aspect(like)).all_equal()
    }

    /// Whether the setting's weights are calibrated. Logical clauses keep their plain ones, and a
    /// price that was given keeps what it gives.
    pub fn has_free_weights(&self, setting: &Setting) -> bool {
        setting.method != Method::Consistent && !matches!(self.learner.goal, Goal::Priced(_))
    }

    /// The bias of a model that has only the user's pinned clauses, and what those add to each example.
    pub fn baseline(&self, own: &Sample) -> (f64, Vec<f64>) {
        let pinned = pinned_log_odds(&self.earlier, own.index());
        let observations = izip!(own.examples(), &pinned).map(|(own, &added)| own.observed(added));
        let regression = Regression {
            design: &mut Rows::new(pinned.len(), 1, |_| [(0, 1.0)]),
            observations: &observations.collect_vec(),
            ridges: &[0.25],
        };
        (regression.minimize(vec![0.0], 1e-4).0[0], pinned)
    }

    /// The paper's objective. With no likes to go by, what M- does not cover is of interest, which
    /// is the paper's weak reading.
    pub fn consistent(&self) -> Consistent {
        let is_weak = self.set.only() == Some(Head::Ninterest);
        let likes_the_rest = self.template().map_or(is_weak, |template| template.bias > 0.0);
        let objective = Consistent::default();
        Consistent {
            bias: if likes_the_rest { -objective.bias } else { objective.bias },
            ..objective
        }
    }

    /// The user's own examples as the setting weighs them, with a fold's labels erased.
    fn training(&self, setting: &Setting, fold: Option<usize>) -> Sample<'a> {
        let (set, labelled) = (self.set, self.set.labels.len());
        let doubtful = match setting.method {
            Method::Consistent => {
                pseudo_negatives::near(set.dataset, &set.labels, &set.pseudo_negatives)
            }
            _ => Vec::new(),
        };
        let sample = self.sample.relabelled(|i, example| {
            let is_doubtful = i.checked_sub(labelled).and_then(|i| doubtful.get(i)) == Some(&true);
            match setting.trusts_prior {
                _ if Some(self.folds[i]) == fold || is_doubtful => example.erased(),
                true => {
                    Example { importance: trust(example.prior) * example.importance, ..example }
                }
                false => example,
            }
        });
        // What a task's clauses do not cover is false anyway.
        let is_definition = setting.method == Method::Consistent && set.dataset.target().is_some();
        if is_definition { sample.only([Head::Pinterest]) } else { sample }
    }

    fn loan(&self, setting: &Setting, own: &Sample) -> Loan<'a> {
        let kept = izip!(&self.set.labels, own.examples()).filter(|(_, own)| own.importance > 0.0);
        let labels = &kept.map(|(label, _)| *label).collect_vec();
        let loan = self.population.map_or_else(Loan::default, |(population, user)| {
            population.lend(&Borrower { user, labels, sample: own }, &setting.borrowing)
        });
        Loan { template: self.template().cloned().or(loan.template), ..loan }
    }

    /// The model that the user was told to start as.
    pub fn template(&self) -> Option<&'a UserModel> {
        let start = self.learner.start.as_ref()?;
        let users = start.model.users();
        users.get(start.template.as_ref().filter(|_| !users.contains_key(self.set.user))?)
    }
}

/// Whether a clause asks the crowd, covers more borrowed weight than own, or is not true alone on the
/// user's labels.
fn is_borrowed(clause: &Clause, own: &Sample, enlarged: &Sample) -> bool {
    let (cover, size) = (enlarged.index().cover(&clause.body), own.examples().len());
    let side = |i: usize| if i < size { -1.0 } else { 1.0 };
    clause.body.uses(SHARE)
        || cover.ones().map(|i| side(i) * enlarged.examples()[i].importance).sum::<f64>() > 0.0
        || own.leaning(cover.ones().filter(|&i| i < size)) != Some(clause.head)
}
