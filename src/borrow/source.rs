//! What every source of borrowed knowledge works with, and what it gives.

use super::{profile::Profiler, steps::Enlargement, taste::Taste};
use crate::dataset::{Dataset, Document, Label, Relations, Shares};
use crate::induce::{Example, Sample};
use crate::model::UserModel;

/// A borrowed example counts as at most so much of a label.
pub(crate) const MOST_IMPORTANCE: f64 = 0.5;

/// One way to draw on other users.
pub(super) trait Source: Sync {
    /// Adds to `loan` what these steps allow.
    fn lend<'s>(&'s self, borrower: &Borrower, steps: &[Enlargement], loan: &mut Loan<'s>);
}

/// Everyone's labels.
pub(crate) struct Lenders<'a> {
    pub dataset: &'a Dataset,
    /// By user, in a random order.
    pub labels: &'a [&'a [Label]],
    pub(super) profiler: Profiler,
    /// Searches for clauses as the borrowers themselves do.
    pub search: &'a (dyn Fn(&Sample) -> UserModel + Sync),
    /// Puts shares of likes among the dataset's relations.
    pub relate: &'a (dyn Fn(&Shares) -> Relations + Sync),
    pub seed: u64,
}

impl<'a> Lenders<'a> {
    pub fn new(
        dataset: &'a Dataset,
        labels: &'a [&'a [Label]],
        search: &'a (dyn Fn(&Sample) -> UserModel + Sync),
        relate: &'a (dyn Fn(&Shares) -> Relations + Sync),
        seed: u64,
    ) -> Self {
        Self { dataset, labels, profiler: Profiler::new(dataset, labels), search, relate, seed }
    }

    pub(super) fn example(&self, label: &Label) -> Example<'a> {
        Example::new(self.dataset.document(label.document).facts, label.liked)
    }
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
