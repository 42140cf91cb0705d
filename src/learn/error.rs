//! Why a run can fail.

use crate::{model::ModelError, prolog::CheckError, taxonomy::Unknown};

/// Why nothing was learned.
#[derive(Debug, thiserror::Error)]
pub enum LearnError {
    /// A task has no unlabelled examples to presume anything of.
    #[error("a task needs both positive and negative examples")]
    OneClass,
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
