//! The settings of a run.

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use super::{LearnError, Learned, Priors, Start, pipeline};
use crate::borrow::{Borrow, Enlargement};
use crate::dataset::{Dataset, Feedback};
use crate::induce::{Objective, Strategy, Weighted};
use crate::prolog::Extent;

/// With fewer labels than this, none can be held out to choose a price.
pub const HANDFUL: usize = 16;

/// The default [`Learner::size`].
pub const READABLE: usize = 24;

/// Which objective each user's search pursues.
#[derive(Clone, Default)]
pub enum Goal {
    /// [`Goal::Consistent`] for a user with fewer than [`HANDFUL`] labels, else [`Goal::Weighted`].
    #[default]
    Auto,
    /// The paper's [`Consistent`](crate::induce::Consistent) objective.
    Consistent,
    /// The [`Weighted`] objective, as held-out training labels [favour](super::Tuning).
    Weighted,
    /// The [`Weighted`] objective at a given price.
    Priced(Weighted),
    /// Your own.
    Custom(Arc<dyn Objective>),
}

/// How far a stage of the pipeline has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What is being done.
    pub stage: &'static str,
    /// The units of work that are finished.
    pub done: usize,
    /// The units that the stage has; 0 if that is not known.
    pub total: usize,
}

/// Learns models. Users are learned in parallel, on the current rayon thread pool.
#[derive(Clone)]
pub struct Learner {
    /// The objective.
    pub goal: Goal,
    /// The operators, and the limits on clauses and literals.
    pub strategy: Strategy,
    /// The literals that a user's model should stay within. A distilled one does, and fitting the
    /// labels goes past them only for a clear gain.
    pub size: usize,
    /// Which examples are kept, drawn for generalization and trusted.
    pub priors: Priors,
    /// The most labels to keep of each user.
    pub budget: Option<NonZeroUsize>,
    /// Whether other users' examples and inventions are used.
    pub borrow: Borrow,
    /// The enlargements that may be used.
    pub enlargements: Vec<Enlargement>,
    /// A model to go on from.
    pub start: Option<Start>,
    /// The users to learn; all if it is empty. A user's model is the same either way.
    pub users: Vec<String>,
    /// How much of the coverage the embedded Prolog confirms; `None` for none.
    pub check: Option<Extent>,
    /// The time for all searches together.
    pub time_limit: Option<Duration>,
    /// Each user's random stream derives from this and the user's name.
    pub seed: u64,
    /// Whether reports keep the steps that led to each clause.
    pub trace: bool,
    /// Called, from any thread, as work proceeds.
    pub progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Default for Learner {
    fn default() -> Self {
        Self {
            goal: Goal::default(),
            strategy: Strategy::default(),
            size: READABLE,
            priors: Priors::default(),
            budget: None,
            borrow: Borrow::default(),
            enlargements: Enlargement::ALL.into(),
            start: None,
            users: Vec::new(),
            check: Some(Extent::default()),
            time_limit: None,
            seed: 0,
            trace: false,
            progress: Arc::new(|_| {}),
        }
    }
}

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
        pipeline::run(self, dataset, feedback)
    }

    pub(super) fn validate(&self) -> Result<(), LearnError> {
        if let Some(Start { model, template: Some(name) }) = &self.start {
            model.user(name)?;
        }
        match self.goal {
            Goal::Priced(Weighted { price, ridge })
                if !(price >= 0.0 && ridge > 0.0 && (price + ridge).is_finite()) =>
            {
                Err(LearnError::Price)
            }
            _ => Ok(()),
        }
    }
}
