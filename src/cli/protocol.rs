//! The arguments that divide labels into training and test.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use clap::Args;

use super::input::{Data, noting};
use super::output::say;
use crate::dataset::{Dataset, Feedback};
use crate::formats::read_feedback;
use crate::text::count;
use crate::text::share;
use crate::validation::{Protocol, Split};

#[derive(Args)]
#[command(next_help_heading = "Splitting")]
pub struct Splitting {
    /// Test on each of this many stratified folds [default: 5]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(2..), group = "protocol")]
    pub folds: Option<u8>,
    /// Test on this share of each user's likes and dislikes
    #[arg(long, value_name = "SHARE", value_parser = share, group = "protocol")]
    pub holdout: Option<f64>,
    /// Test on this table of feedback, whose (user, document) pairs are kept out of training; or
    /// on a task's examples: NAME.f with NAME.n, or a .pl file of pos and neg; or on the rows of a second attribute table
    #[arg(long, value_name = "FILE", group = "protocol")]
    pub test: Option<PathBuf>,
    /// Cut each user's training labels to this many, at random
    #[arg(long, value_name = "N")]
    pub labels: Option<NonZeroUsize>,
}

impl Splitting {
    pub fn is_named(&self) -> bool {
        self.folds.is_some() || self.holdout.is_some() || self.test.is_some()
    }

    pub fn protocol(&self, data: &Data, dataset: &Dataset) -> Result<Protocol> {
        Ok(match (&self.test, self.holdout) {
            (Some(path), _)
                if let Some(task) = data.task()
                    && let Some(test) = task.read_test(path, dataset)? =>
            {
                Protocol::Given(test)
            }
            (Some(_), _) if let Some(test) = data.test_rows() => Protocol::Given(test.clone()),
            (Some(path), _) => Protocol::Given(noting(|notes| {
                read_feedback(
                    path,
                    dataset,
                    &data.reading.get(),
                    &mut dataset.aspects.clone(),
                    notes,
                )
            })?),
            (_, Some(share)) => Protocol::HoldOut(share),
            _ => Protocol::Folds(self.folds.unwrap_or(5)),
        })
    }

    pub fn splits(&self, data: &Data, dataset: &Dataset, seed: u64) -> Result<Vec<Split>> {
        let protocol = self.protocol(data, dataset)?;
        let splits = protocol.split_dataset(dataset, seed);
        let size = |feedback: &Feedback| feedback.values().map(Vec::len).sum::<usize>();
        let offered = match &protocol {
            Protocol::Given(test) => size(test),
            Protocol::Folds(_) => size(&dataset.feedback),
            Protocol::HoldOut(_) => size(&dataset.feedback) - size(&splits[0].training),
        };
        if let untested @ 1.. = offered - splits.iter().map(|s| size(&s.test)).sum::<usize>() {
            say!(
                "note: left out {} of users with none to learn from",
                count(untested, "test label")
            );
        }
        if let Some(note) = self.labels.and_then(|labels| shortage(&splits, labels.get())) {
            say!("note: {note}");
        }
        Ok(cut(splits, self.labels.map(usize::from), seed))
    }
}

pub fn cut(splits: Vec<Split>, labels: Option<usize>, seed: u64) -> Vec<Split> {
    match labels {
        Some(labels) => splits.into_iter().map(|split| split.cut(labels, seed)).collect(),
        None => splits,
    }
}

/// What to note if some users cannot be cut to so many training labels.
pub fn shortage(splits: &[Split], labels: usize) -> Option<String> {
    let training = &splits.first()?.training;
    let short = training.values().filter(|own| own.len() < labels).count();
    let users = count(training.len(), "user");
    (short > 0).then(|| {
        format!("for {short} of {users} there are under {labels} training labels, so all are used")
    })
}
