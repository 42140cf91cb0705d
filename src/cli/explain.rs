//! `oyster explain`

use anyhow::{Context, Result};
use clap::Args;
use itertools::Itertools;

use super::input::{Labels, ModelAndData};
use super::{output::print, verdicts::Verdicts};
use crate::explanation::Explainer;
use crate::learn::MetricSettings;

/// Show why a document gets its score, or which examples stand behind each clause
#[derive(Args)]
#[command(after_help = "Examples:
  oyster explain model.pl fixtures/library --user ann
  oyster explain model.pl fixtures/library --user ann --document d007")]
pub struct Explain {
    /// Whose model, if it has several users
    #[arg(long)]
    user: Option<String>,
    /// Show the clauses that cover this document, with the is-a chains that prove their literals
    #[arg(long)]
    document: Option<String>,
    /// How many likes, and how many dislikes, to list for each clause
    #[arg(long, value_name = "N", default_value_t = 10)]
    examples: usize,
    /// Write JSON instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    verdicts: Verdicts,
    #[command(flatten)]
    input: ModelAndData,
    #[command(flatten)]
    metric: MetricSettings,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let decision = self.verdicts.decision()?;
        let (model, dataset) = &self.input.read_with_queries(Labels::Optional)?;
        let only = || model.users().keys().exactly_one().ok();
        let user = self
            .user
            .as_ref()
            .or_else(only)
            .context("name one of the model's users with --user")?;
        let explainer =
            Explainer { model, dataset, user, knowledge: &self.metric.knowledge()?, decision };
        let explanation = explainer.explain(self.document.as_deref())?;
        print(&match self.json {
            true => serde_json::to_string_pretty(&explanation)? + "\n",
            false => explanation.text(self.examples),
        })
    }
}
