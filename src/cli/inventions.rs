//! `oyster inventions`

use anyhow::Result;
use clap::Args;

use super::input::{Labels, ModelAndData};
use super::output::Cell::{Count, Text};
use super::output::Format;
use crate::formats::{ModelFile, replace_file};
use crate::model::{Definition, Model};
use crate::prolog::Notation;
use crate::taxonomy::Unknown;

/// List a model's invented categories, or name or reject one in place
///
/// `learn --from MODEL` keeps these choices.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster inventions model.pl fixtures/library
  oyster inventions model.pl fixtures/library \\
    --name 'cognitive science or tutoring systems' education
  oyster inventions model.pl fixtures/library --reject education")]
pub struct Inventions {
    /// Give an invented category a new name
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set)]
    name: Vec<String>,
    /// Reject an invented category: it loses its name, and is not learned again
    #[arg(long, value_name = "NAME")]
    reject: Option<String>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
}

impl Inventions {
    pub fn run(self) -> Result<()> {
        let dataset = self.input.data.for_models([&self.input.model])?.read(Labels::Optional)?;
        let file = ModelFile::read(&self.input.model)?;
        let mut model = self.input.data.model(&file, &dataset)?;
        let ontology = dataset.ontology();
        if let [old, new] = &self.name[..] {
            model = model.renamed(ontology, find(&model, old)?, new)?;
        }
        if let Some(name) = &self.reject {
            let Definition::Any(class) = find(&model, name)? else {
                anyhow::bail!("'{name}' only abbreviates a join, so there is nothing to reject");
            };
            model = model.rejecting(ontology, class)?;
        }
        if !self.name.is_empty() || self.reject.is_some() {
            replace_file(&self.input.model, file.amended(&model, &dataset)?.as_bytes())?;
        }
        let (notation, users) = (Notation::new(ontology, &model), model.inventions());
        let mut table = self.format.table("name users definition")?;
        for (name, definition) in model.definitions() {
            let users =
                if let Definition::Any(class) = definition { users.get(class) } else { None };
            table.row(&[
                Text(name),
                Count(users.map_or(0, Vec::len)),
                Text(&notation.meaning(definition)),
            ])?;
        }
        table.finish()
    }
}

fn find<'a>(model: &'a Model, name: &str) -> Result<&'a Definition, Unknown> {
    let names = model.definitions().keys().map(String::as_str);
    model.definitions().get(name).ok_or_else(|| Unknown::among("invented category", name, names))
}
