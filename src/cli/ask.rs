//! `oyster ask`

use anyhow::Result;
use clap::Args;

use super::input::{Labels, ModelAndData};
use super::output::Cell::{Number, Text};
use super::output::Format;
use crate::knowledge::questions;
use crate::learn::MetricSettings;

/// List the unlabelled documents most worth labelling next
///
/// Those are documents that the model is unsure of and that the user, by the query log, knows
/// enough to judge. Near-duplicates of each other and of labelled documents are left out.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster ask model.pl fixtures/library --user ann --count 5")]
pub struct Ask {
    /// Whom to ask
    #[arg(long)]
    user: String,
    /// The most documents to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    count: usize,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
    #[command(flatten)]
    metric: MetricSettings,
}

impl Ask {
    pub fn run(self) -> Result<()> {
        let (model, dataset) = self.input.read_with_queries(Labels::Optional)?;
        let (model, knowledge) = (model.user(&self.user)?, self.metric.knowledge()?);
        let mut table = self.format.table("user document worth score knowledge title")?;
        for question in questions(&dataset, &self.user, model, &knowledge, self.count) {
            let document = dataset.document(question.document);
            table.row(&[
                Text(&self.user),
                Text(document.name),
                Number(question.worth),
                Number(question.score),
                question.knowledge.into(),
                Text(document.title),
            ])?;
        }
        table.finish()
    }
}
