//! What a run found, and how.

use std::{fmt, time::Duration};

use super::method::Setting;
use crate::dataset::DocumentId;
use crate::induce::{Step, Stop};
use crate::model::Model;
use crate::prolog::Checked;
use crate::select::Validation;

/// The result of [`Learner::learn`](super::Learner::learn).
#[derive(Clone, Debug)]
pub struct Learned {
    /// Each user's clauses.
    pub model: Model,
    /// One for each user who was learned.
    pub reports: Vec<UserReport>,
    /// What the users' labels favour together, if they were pooled.
    pub pooled: Option<Pooled>,
    /// What the embedded Prolog confirmed, if it was asked.
    pub checked: Option<Checked>,
}

/// The setting that a user gets unless their own labels clearly favour another.
#[derive(Clone, Debug, PartialEq)]
pub struct Pooled {
    /// The setting.
    pub setting: Setting,
    /// How many users' labels chose it.
    pub users: usize,
    /// How many of those were held out.
    pub held_out: usize,
}

/// Why a user got their setting.
#[derive(Clone, Debug, PartialEq)]
pub enum Grounds {
    /// There was no other, or no time to try one.
    Given,
    /// Its theory fits every label, and shortens their description by so many nats.
    Compression(f64),
    /// No other beat it on held-out labels.
    HeldOut(Validation<Setting>),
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
    /// How many were set aside, since a pinned clause says the opposite.
    pub overruled: usize,
    /// How many first-order candidates would have taken too long to prove.
    pub passed_over: usize,
    /// Whether a prior weighed the examples.
    pub has_prior: bool,
    /// How many examples stood in for a class that the user gave no label of.
    pub pseudo_negatives: usize,
    /// How the model was fitted.
    pub setting: Setting,
    /// Why in that way.
    pub grounds: Grounds,
    /// The time for this user alone.
    pub elapsed: Duration,
    /// Why the search ended.
    pub stop: Stop,
    /// Why there are no clauses, if there are none.
    pub no_clauses: Option<NoClauses>,
    /// How many likes a consistent theory leaves uncovered, for whatever reason.
    pub uncovered: usize,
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
    PseudoNegative,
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
            Self::NothingPays => "no clause tells the likes from the dislikes better than chance would; more labels may help",
        })
    }
}
