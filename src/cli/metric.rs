//! The arguments that set up the knowledge metric.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result};
use clap::Args;

use super::input::share;
use crate::formats::{find_wordnet, read_wordnet};
use crate::knowledge::{Knowledge, Metric, Senses};

const NO_WORDNET: &str = "found no WordNet in $WNSEARCHDIR, $WNHOME or the usual places; install it \
    (on Debian and Ubuntu: sudo apt install wordnet-base), or name its folder: --wordnet DIR";

#[derive(Args)]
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

impl MetricSettings {
    pub fn knowledge(&self) -> Result<Knowledge> {
        let Self { c1, c2, steps, .. } = *self;
        let senses = if self.all_senses { Senses::All } else { Senses::Nouns };
        let folder = self.wordnet.clone().map(|dir| dir.or_else(find_wordnet).context(NO_WORDNET));
        let network = folder.transpose()?.map(|folder| read_wordnet(&folder)).transpose()?;
        let metric = Metric { c1, c2, steps, senses, ..Metric::default() };
        Ok(Knowledge { metric, network: network.map(Arc::new) })
    }
}
