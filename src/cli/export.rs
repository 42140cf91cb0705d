//! `oyster export`

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::input::{Labels, ModelAndData};
use super::output::Destination;
use crate::prolog::export;

/// Write a model as a program for Scryer, SWI-Prolog or GNU Prolog
///
/// It defines pinterest(User, Aspect, Document), ninterest/3 and score(User, Document, Score), over
/// facts document(Document, [Type$Category, ...]).
#[derive(Args)]
#[command(after_help = "Examples:
  oyster export model.pl fixtures/library --to prolog --with-documents -o program.pl
  swipl -g 'forall(score(ann, D, S), writeln(D-S))' -t halt program.pl")]
pub struct Export {
    /// The language to write
    #[arg(long, value_enum, default_value_t = Target::Prolog)]
    to: Target,
    /// Include the dataset's documents
    #[arg(long)]
    with_documents: bool,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    input: ModelAndData,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// A program that needs nothing else
    Prolog,
}

impl Export {
    pub fn run(self) -> Result<()> {
        self.destination
            .verify(self.input.data.files()?.paths().chain([self.input.model.clone()]))?;
        let (model, dataset) = self.input.read(Labels::Unused)?;
        let documents = dataset.documents().filter(|_| self.with_documents);
        match self.to {
            Target::Prolog => {
                self.destination.write(&export(dataset.ontology(), &model, documents))
            }
        }
    }
}
