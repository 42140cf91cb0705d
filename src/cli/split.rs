//! `oyster split`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::destination::Overwriting;
use super::input::{Data, Labels};
use super::output::say;
use super::protocol::Splitting;
use crate::formats::{feedback_table, write_folder};
use crate::text::count;

/// Write the folds that `evaluate` uses, for another tool to learn from
///
/// Each fold gets fold1/train.tsv and fold1/test.tsv, and so on. Give the tool's predictions to
/// `evaluate --predictions`, with the same splitting options and seed.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster split fixtures/library -o folds --folds 10")]
pub struct SplitCommand {
    /// The new folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    overwriting: Overwriting,
    /// Decides the folds
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    splitting: Splitting,
    #[command(flatten)]
    data: Data,
}

impl SplitCommand {
    pub fn run(self) -> Result<()> {
        self.overwriting.verify_new_folder(&self.output)?;
        let dataset = self.data.read_for_test(Labels::Needed, self.splitting.test.as_deref())?;
        let splits = self.splitting.splits(&self.data, &dataset, self.seed)?;
        let files = (1..).zip(&splits).flat_map(|(fold, split)| {
            [("train", &split.training), ("test", &split.test)].map(|(name, part)| {
                (format!("fold{fold}/{name}.tsv"), feedback_table(&dataset, part))
            })
        });
        write_folder(&self.output, &Vec::from_iter(files))?;
        say!("Wrote {} to {}.", count(splits.len(), "fold"), self.output.display());
        Ok(())
    }
}
