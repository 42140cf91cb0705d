//! `oyster generate`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::destination::Overwriting;
use super::output::say;
use crate::experiment::WorldSpec;
use crate::formats::write_folder;
use crate::text::count;

/// Generate a dataset from hidden models, which are saved beside it
///
/// The folder gets the dataset's tables, noise-free test labels in test.tsv, the hidden models in
/// truth.pl, and each user's group in groups.tsv.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster generate -o world --labels 5000 --label-noise 0.1 --seed 1
  oyster evaluate world --test world/test.tsv")]
pub struct Generate {
    /// The new folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    overwriting: Overwriting,
    #[command(flatten, next_help_heading = "World")]
    spec: WorldSpec,
}

impl Generate {
    pub fn run(self) -> Result<()> {
        self.overwriting.verify_new_folder(&self.output)?;
        let world = self.spec.generate()?;
        write_folder(&self.output, &world.files())?;
        let documents = count(world.dataset.documents().len(), "document");
        say!(
            "Wrote {} and {documents} to {}.",
            count(self.spec.users, "user"),
            self.output.display()
        );
        Ok(())
    }
}
