//! `oyster example`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::destination::Overwriting;
use super::output::say;
use crate::formats::write_folder;

const FILES: [(&str, &str); 5] = [
    ("categories.tsv", include_str!("../../fixtures/library/categories.tsv")),
    ("types.tsv", include_str!("../../fixtures/library/types.tsv")),
    ("documents.tsv", include_str!("../../fixtures/library/documents.tsv")),
    ("feedback.tsv", include_str!("../../fixtures/library/feedback.tsv")),
    ("queries.tsv", include_str!("../../fixtures/library/queries.tsv")),
];

/// Write the starter dataset, which the examples call fixtures/library
///
/// Its documents, users and queries are made up, and its labels are model-labelled.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster example library
  oyster learn library")]
pub struct Example {
    /// The new folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    overwriting: Overwriting,
}

impl Example {
    pub fn run(self) -> Result<()> {
        self.overwriting.verify_new_folder(&self.folder)?;
        write_folder(&self.folder, &FILES.map(|(name, text)| (name.to_owned(), text.to_owned())))?;
        say!("Wrote the starter dataset. Try: oyster learn {}", self.folder.display());
        Ok(())
    }
}
