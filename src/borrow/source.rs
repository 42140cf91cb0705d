//! What every source of borrowed knowledge works with, and what it gives.

use super::{steps::Enlargement, taste::Taste};
use crate::dataset::{Document, Label};
use crate::induce::Sample;
use crate::model::UserModel;

/// A borrowed example counts as at most so much of a label.
pub(crate) const MOST_IMPORTANCE: f64 = 0.5;

/// One way to draw on other users.
pub(super) trait Source: Sync {
    /// Adds to `loan` what these steps allow.
    fn lend<'s>(&'s self, borrower: &Borrower, steps: &[Enlargement], loan: &mut Loan<'s>);
}

/// A user who borrows. No source reads any label of theirs but these, which keeps folds honest.
pub(crate) struct Borrower<'a> {
    /// The user's place among the lenders.
    pub user: usize,
    pub labels: &'a [Label],
    /// The same labels, indexed.
    pub sample: &'a Sample<'a>,
}

/// What a user gets from the others.
#[derive(Default)]
pub(crate) struct Loan<'a> {
    /// Clauses to build on.
    pub template: Option<UserModel>,
    /// What users in general like.
    pub taste: Option<&'a Taste>,
    /// Unlabelled documents that the user is likely to meet, each with its share of the chance.
    pub documents: Vec<(Document<'a>, f64)>,
}
