//! `oyster bootstrap`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use itertools::Itertools;

use super::destination::Overwriting;
use super::input::{Data, Labels, noting};
use super::output::say;
use crate::dataset::Label;
use crate::formats::{ONLY_USER, dataset_tables, read_links, write_folder};
use crate::retrieval::{TextClassifier, add_classified};
use crate::text::count;

/// Make first likes from a bookmark export or a homepage's links, and write a dataset
///
/// Each link is classified by its text, tags, description and folders. Nothing is fetched. The new
/// dataset also has whatever DATA has.
#[derive(Args)]
#[command(mut_arg("folder", |folder| folder.required_unless_present("categories")))]
#[command(after_help = "Examples:
  oyster bootstrap bookmarks.html --categories acm.rdf --user me -o mine
  oyster learn mine -o model.pl")]
pub struct Bootstrap {
    /// The HTML file
    links: PathBuf,
    /// Whose links they are
    #[arg(long, default_value = ONLY_USER, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    user: String,
    /// The new folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    overwriting: Overwriting,
    #[command(flatten)]
    data: Data,
}

impl Bootstrap {
    pub fn run(self) -> Result<()> {
        self.overwriting.verify_new_folder(&self.output)?;
        let links = noting(|notes| read_links(&self.links, notes))?;
        let mut dataset = self.data.read_with_queries(Labels::ForText)?;
        let (classifier, least) =
            (TextClassifier::of(&dataset), self.data.reading.get().min_probability);
        let ids = add_classified(&mut dataset, &classifier, &links, least).into_iter();
        let classified = ids.filter(|&id| !dataset.document(id).facts.is_empty()).collect_vec();
        ensure!(
            !classified.is_empty(),
            "no link names anything in the taxonomy; try another, or a lower --min-probability"
        );
        for &id in &classified {
            if dataset.labels(&self.user).iter().all(|label| label.document != id) {
                dataset.label(&self.user, Label::new(id, true));
            }
        }
        write_folder(&self.output, &dataset_tables(&dataset))?;
        let (likes, folder) = (classified.len(), self.output.display());
        say!(
            "{likes} of {} could be classified, and are likes in {folder}.",
            count(links.len(), "link")
        );
        Ok(())
    }
}
