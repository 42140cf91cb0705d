//! `oyster taxonomy`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::output::Cell::Text;
use super::output::{Format, say};
use super::{input::noting, reading::ReadingFlags};
use crate::formats::{concept_cell, list_cell, read_taxonomy};
use crate::taxonomy::Category;
use crate::text::count;

/// Print a taxonomy in any supported format as a table of category, parent and label
///
/// It reads edge tables, path lists, SKOS and OWL in Turtle, RDF/XML or JSON-LD, and OBO.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster taxonomy fixtures/library/categories.tsv
  oyster taxonomy udc.rdf --language de --keywords > categories.tsv")]
pub struct TaxonomyCommand {
    /// The taxonomy, or - for standard input
    file: PathBuf,
    /// Add a column of keywords
    #[arg(long)]
    keywords: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl TaxonomyCommand {
    pub fn run(self) -> Result<()> {
        let taxonomy =
            noting(|notes| read_taxonomy::<Category>(&self.file, &self.reading.get(), notes))?;
        let columns = 3 + usize::from(self.keywords);
        let mut table =
            self.format.table(&["category", "parent", "label", "keywords"][..columns].join(" "))?;
        let mut edges = 0;
        for concept in taxonomy.concepts() {
            let keywords = list_cell(taxonomy.keywords(concept));
            for &parent in taxonomy.parents(concept) {
                let parent = concept_cell(&taxonomy, parent);
                table.row(
                    &[taxonomy.id(concept), parent, taxonomy.label(concept), &keywords].map(Text)
                        [..columns],
                )?;
                edges += usize::from(!parent.is_empty());
            }
        }
        table.finish()?;
        let (concepts, levels) =
            (count(taxonomy.concepts().len() - 1, "concept"), count(taxonomy.depth(), "level"));
        say!("{concepts}, {}, {levels}.", count(edges, "edge"));
        Ok(())
    }
}
