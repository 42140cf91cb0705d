//! What a run found, and how.

use std::{fmt, time::Duration};

use super::Tuning;
use crate::dataset::DocumentId;
use crate::induce::{Step, Stop};
use crate::model::{Model, ModelError};
use crate::prolog::{CheckError, Checked};
use crate::taxonomy::Unknown;

/// The result of [`Learner::learn`](super::Learner::learn).
#[derive(Clone, Debug)]
pub struct Learned {
    /// Each user's clauses.
    pub model: Model,
    /// One for each user who was learned.
    pub reports: Vec<UserReport>,
    /// How the weighted objective was applied: to users with a prior, then to those without.
    /// It leaves out either if it had no such user.
    pub tunings: Vec<Tuning>,
    /// What the embedded Prolog confirmed, if it was asked.
    pub checked: Option<Checked>,
}

/// How one user's model came about.
#[derive(Clone, Debug)]
pub struct UserReport {
    /// The user's name.
    pub user: String,
    /// The number of documents liked.
    pub likes: usize,
    /// The number of documents disliked.
    pub dislikes: usize,
    /// How many labels the budget had no room for.
    pub left_out: usize,
    /// Whether a prior weighed the examples.
    pub has_prior: bool,
    /// How many examples stood in for a class that the user gave no label of.
    pub stand_ins: usize,
    /// How many examples were borrowed.
    pub borrowed: usize,
    /// `consistent`, `weighted` or `custom`.
    pub objective: &'static str,
    /// The time for this user alone.
    pub elapsed: Duration,
    /// Why the search ended.
    pub stop: Stop,
    /// Why there are no clauses, if there are none.
    pub no_clauses: Option<NoClauses>,
    /// The likes that no consistent clause can cover.
    pub contradictions: Vec<Contradiction>,
    /// With [`Learner::trace`](super::Learner::trace), the steps to each clause.
    pub traces: Vec<Vec<Step>>,
    /// With it too, what the examples of those steps are.
    pub sources: Vec<Source>,
}

/// Where an example came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The user labelled this document.
    Labelled(DocumentId),
    /// An unlabelled document, or one made up from the taxonomy, stands in for the other class.
    StandIn,
    /// It was borrowed.
    Borrowed,
}

/// A like and a dislike such that every clause that covers the like covers the dislike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contradiction {
    /// The liked document.
    pub like: DocumentId,
    /// The disliked one, which may be the same.
    pub dislike: DocumentId,
}

/// Why a user was left without clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoClauses {
    /// The search had no time.
    TimeLimit,
    /// None of the labelled documents has a classification.
    Unclassified,
    /// The labels contradict each other.
    Contradictory,
    /// The limits leave room for no clause that the objective accepts.
    Limits,
    /// Nothing that the labels show is worth a clause.
    NothingPays,
}

impl fmt::Display for NoClauses {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit came before the first one was found",
            Self::Unclassified => "none of the labelled documents has a type or a category",
            Self::Contradictory => "the likes and dislikes contradict each other",
            Self::Limits => "none that fits the labels is within the limits on clauses and literals",
            Self::NothingPays => "no type or category tells the likes from the dislikes better than chance would; more labels may help",
        })
    }
}

/// Why nothing was learned.
#[derive(Debug, thiserror::Error)]
pub enum LearnError {
    /// There are no labels at all.
    #[error("there is no feedback to learn from")]
    NoFeedback,
    /// A user was asked for who gave no feedback.
    #[error(transparent)]
    UnknownUser(#[from] Unknown),
    /// A label's weight is negative or not finite.
    #[error("a label of user '{0}' has a weight that is negative or not finite")]
    Weight(String),
    /// A [`Prior`](super::Prior) broke its contract.
    #[error("the prior did not give each label of user '{0}' a positive, finite number")]
    Prior(String),
    /// A price is negative, or a ridge is not positive.
    #[error("the price must be at least 0 and the ridge above 0")]
    Price,
    /// An objective gave weights that no model can have.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The embedded Prolog did not confirm the coverage.
    #[error(transparent)]
    Check(#[from] CheckError),
}
