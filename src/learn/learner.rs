//! The settings of a run.

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use super::{error::LearnError, prior::Priors};
use crate::borrow::{Borrow, Enlargement};
use crate::deadline::Cancellation;
use crate::induce::{Objective, Strategy, Weighted};
use crate::model::Model;
use crate::prolog::Extent;

/// The literals of a scorecard, unless [`Strategy::size`] says otherwise.
pub const READABLE: usize = 24;

/// Which methods selection chooses from.
#[derive(Clone, Default)]
pub enum Goal {
    /// All that are built in.
    #[default]
    Auto,
    /// The paper's [`Consistent`](crate::induce::Consistent) objective.
    Consistent,
    /// Clauses fitted to the labels under the [`Weighted`] objective, at several prices.
    Weighted,
    /// The same at one price, with the weights that it gives.
    Priced(Weighted),
    /// A scorecard, distilled from a dense model.
    Distilled,
    /// Your own objective, at several prices.
    Custom(Arc<dyn Objective>),
}

/// A model to start from. Its pinned clauses, its chosen names and its rejections stay, and so do
/// the users who are not learned again.
#[derive(Clone, Debug)]
pub struct Start {
    /// The model.
    pub model: Model,
    /// One of its users, such as a group, from whom those start that it lacks.
    pub template: Option<String>,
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
    /// The categories, types, columns and relations that no clause may use.
    pub banned: Vec<String>,
    /// Which examples are kept, drawn for generalization and trusted.
    pub priors: Priors,
    /// The most labels to keep of each user.
    pub budget: Option<NonZeroUsize>,
    /// Whether other users' labels are used.
    pub borrow: Borrow,
    /// The enlargements that may be used.
    pub enlargements: Vec<Enlargement>,
    /// A model to go on from.
    pub start: Option<Start>,
    /// The users to learn; all if it is empty. A user's model is the same either way.
    pub users: Vec<String>,
    /// How much of the coverage the embedded Prolog confirms; `None` for none.
    pub check: Option<Extent>,
    /// The time for the searches and the check together.
    pub time_limit: Option<Duration>,
    /// Lets another thread end the run, which then fails.
    pub cancellation: Cancellation,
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
            banned: Vec::new(),
            priors: Priors::default(),
            budget: None,
            borrow: Borrow::default(),
            enlargements: Enlargement::ALL.into(),
            start: None,
            users: Vec::new(),
            check: Some(Extent::default()),
            time_limit: None,
            cancellation: Cancellation::default(),
            seed: 0,
            trace: false,
            progress: Arc::new(|_| {}),
        }
    }
}

impl Learner {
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
