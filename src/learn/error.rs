//! Why a run can fail.

use crate::{model::ModelError, prolog::CheckError, taxonomy::Unknown};

/// Why nothing was learned.
#[derive(Debug, thiserror::Error)]
pub enum LearnError {
    /// A task has no unlabelled examples to presume anything of.
    #[error("a task needs both positive and negative examples")]
    OneClass,
    /// [`Learner::cancellation`](super::Learner::cancellation) ended the run.
    #[error("learning was cancelled")]
    Cancelled,
    /// A label has the id of another dataset's document.
    #[error("a label is of a document that the dataset does not have")]
    ForeignDocument,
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

/// Why settings make no learner.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    /// Two of them contradict each other.
    #[error("--price has no meaning with --objective consistent or distilled")]
    Price,
    /// A number is out of its range.
    #[error("{0} is out of range")]
    Range(&'static str),
    /// WordNet was asked for, but no folder named.
    #[error(
        "found no WordNet in $WNSEARCHDIR, $WNHOME or the usual places; install it (on Debian and Ubuntu: sudo apt install wordnet-base), or name its folder: --wordnet DIR"
    )]
    NoWordNet,
    /// WordNet's files could not be read.
    #[error(transparent)]
    WordNet(#[from] crate::formats::Error),
}
