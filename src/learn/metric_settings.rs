//! The knowledge metric as plain values.

use std::{path::PathBuf, sync::Arc};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::error::SettingsError;
use crate::formats::{find_wordnet, read_wordnet};
use crate::knowledge::{Knowledge, Metric, Senses};
use crate::text::share;

/// The constants of the knowledge metric, and its semantic network.
#[derive(Args, Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Knowledge metric")]
pub struct MetricSettings {
    /// Use WordNet 3.0 or 3.1 as the semantic network, from DIR or from where it is installed
    /// [default: the taxonomy of categories]
    #[arg(long, value_name = "DIR")]
    wordnet: Option<Option<PathBuf>>,
    /// A activated synsets count as 1 - c1^A
    #[arg(long, default_value_t = Metric::default().c1, value_parser = share)]
    c1: f64,
    /// Synsets n steps away are weighted c2^n
    #[arg(long, default_value_t = Metric::default().c2, value_parser = share)]
    c2: f64,
    /// The most steps from a topic
    #[arg(long, value_name = "N", default_value_t = Metric::default().steps)]
    steps: u8,
    /// A topic takes the senses of all parts of speech, and not only its noun senses
    #[arg(long)]
    all_senses: bool,
}

impl Default for MetricSettings {
    fn default() -> Self {
        let Metric { c1, c2, steps, .. } = Metric::default();
        Self { wordnet: None, c1, c2, steps, all_senses: false }
    }
}

impl MetricSettings {
    /// The metric, with WordNet read if it is asked for.
    pub fn knowledge(&self) -> Result<Knowledge, SettingsError> {
        let Self { c1, c2, steps, .. } = *self;
        let senses = if self.all_senses { Senses::All } else { Senses::Nouns };
        let folder = self
            .wordnet
            .clone()
            .map(|dir| dir.or_else(find_wordnet).ok_or(SettingsError::NoWordNet));
        let network = folder.transpose()?.map(|folder| read_wordnet(&folder)).transpose()?;
        let metric = Metric { c1, c2, steps, senses, ..Metric::default() };
        Ok(Knowledge { metric, network: network.map(Arc::new) })
    }
}
