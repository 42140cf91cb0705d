//! The arguments that say what is evaluated.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::{settings::Settings, verdicts::Verdicts};
use crate::dataset::Dataset;
use crate::experiment::{Ablation, Predictor, coarsened};
use crate::formats::{Reading, read_predictions};
use crate::learn::Learner;

#[derive(Args)]
#[command(next_help_heading = "What is tested")]
pub struct Contender {
    /// Another tool's table of user, document, score, verdict?, fold?
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    pub predictions: Option<PathBuf>,
    /// A baseline instead of the learner
    #[arg(long, value_enum)]
    baseline: Option<Baseline>,
    /// Learn without this; can be repeated
    #[arg(long, value_enum, value_name = "PART", value_delimiter = ',')]
    without: Vec<Ablation>,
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
        self.without.iter().fold(cut, |dataset, ablation| ablation.simplify(dataset))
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
            (None, None) => {
                let mut learner = Learner { check: None, seed, ..self.settings.learner()? };
                self.without.iter().for_each(|ablation| ablation.restrict(&mut learner));
                learner.into()
            }
        })
    }
}
