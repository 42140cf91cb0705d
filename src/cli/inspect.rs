//! `oyster inspect`

use anyhow::Result;
use clap::Args;
use itertools::Itertools;

use super::input::{Data, Labels};
use super::output::Cell::{Count, Empty, Text};
use super::output::Format;
use crate::dataset::{Kind, Problem};
use crate::formats::Note;

/// Sum up a dataset, and list its problems
///
/// A row's kind is `size`, `note` (what reading left out or assumed) or `problem`. Each column of
/// an attribute table has a row too, of the kind `numeric`, `nominal`, `id` or `ignored`.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster inspect fixtures/library")]
pub struct Inspect {
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    data: Data,
}

impl Inspect {
    pub fn run(mut self) -> Result<()> {
        self.data.reading.skip_unknown = true;
        let mut notes = Vec::new();
        let dataset = self.data.read_files(self.data.files()?, Labels::Optional, &mut notes)?;
        let mut table = self.format.table("kind what count examples")?;
        for (what, count) in dataset.sizes() {
            table.row(&[Text("size"), Text(what), Count(count), Empty])?;
        }
        for (name, kind) in dataset.schema.iter().flat_map(|own| &own.columns) {
            let (count, values) = match kind {
                Kind::Nominal(own) => (Count(own.len()), own.iter().take(5).join("; ")),
                _ => (Empty, String::new()),
            };
            table.row(&[Text(kind.name()), Text(name), count, Text(&values)])?;
        }
        for Note { path, line, count, text, example } in notes {
            let example = format!("{}:{line}: {example}", path.display());
            table.row(&[Text("note"), Text(&text), Count(count), Text(example.trim_end())])?;
        }
        for Problem { what, count, examples } in dataset.problems() {
            table.row(&[Text("problem"), Text(what), Count(count), Text(&examples.join("; "))])?;
        }
        table.finish()
    }
}
