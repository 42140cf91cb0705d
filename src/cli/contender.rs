//! The arguments that say what is evaluated.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::verdicts::Verdicts;
use crate::dataset::Dataset;
use crate::experiment::Predictor;
use crate::formats::{Reading, read_predictions};
use crate::learn::Learner;
use crate::learn::coarsened;
use crate::learn::{Ablations, Settings};

#[derive(Args)]
#[command(next_help_heading = "What is tested")]
pub struct Contender {
    /// Another tool's table of user, document, score, verdict?, fold?
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    pub predictions: Option<PathBuf>,
    /// A baseline instead of the learner
    #[arg(long, value_enum)]
    baseline: Option<Baseline>,
    #[command(flatten)]
    ablations: Ablations,
    /// Keep only so many levels of categories, and lift the documents to them
    #[arg(long, value_name = "N")]
    levels: Option<usize>,
    #[command(flatten)]
    pub verdicts: Verdicts,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Clone, Copy, ValueEnum)]
enum Baseline {
    /// The class that most training labels have
    Majority,
    /// One clause a like
    Trivial,
}

impl Contender {
    /// The dataset as the contender sees it.
    pub fn view<'a>(&self, dataset: &'a Dataset) -> Cow<'a, Dataset> {
        let whole = Cow::Borrowed(dataset);
        let cut = self.levels.map_or(whole, |levels| Cow::Owned(coarsened(dataset, levels)));
        self.ablations.simplify(cut)
    }

    pub fn predictor(
        &self,
        dataset: &Dataset,
        predictions: Option<&Path>,
        seed: u64,
    ) -> Result<Predictor> {
        Ok(match (predictions, self.baseline) {
            (Some(path), _) => {
                Predictor::Outside(read_predictions(path, dataset, &Reading::default())?)
            }
            (_, Some(Baseline::Majority)) => Predictor::Majority,
            (_, Some(Baseline::Trivial)) => Predictor::Trivial,
            (None, None) => self
                .ablations
                .restrict(Learner { check: None, seed, ..self.settings.learner()? })
                .into(),
        })
    }
}
