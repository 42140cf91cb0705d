//! The users who can be borrowed from.

use super::profile::Profiler;
use crate::dataset::{Dataset, Label, Relations, Shares};
use crate::induce::{Example, Sample};
use crate::model::UserModel;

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
