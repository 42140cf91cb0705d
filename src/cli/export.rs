//! `oyster export`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use itertools::chain;

use super::destination::{Overwriting, write};
use super::input::{Data, Labels};
use super::protocol::Splitting;
use crate::formats::{model_json, write_folder};
use crate::prolog::{Task, export, export_with_background};
use crate::taxonomy::Unknown;
use crate::validation::Split;

/// Write a model as a Prolog program or as JSON, or a user's task for Aleph or Popper
///
/// The program defines pinterest(User, Aspect, Document), ninterest/3 and score(User, Document,
/// Score), over facts document(Document, [Type$Category, ...]). A task needs no MODEL, and goes to
/// a new folder.
#[derive(Args)]
#[command(mut_arg("folder", |folder| folder.required_unless_present("model")))]
#[command(after_help = "Examples:
  oyster export model.pl fixtures/library --to prolog --with-documents -o program.pl
  swipl -g 'forall(score(ann, D, S), writeln(D-S))' -t halt program.pl
  oyster export fixtures/library --to aleph --user ann --fold 1 -o task")]
pub struct Export {
    /// Model file, learned or edited
    #[arg(value_name = "MODEL")]
    model: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Target::Prolog)]
    to: Target,
    /// Include the dataset's documents, relations and rules in the program
    #[arg(long)]
    with_documents: bool,
    /// Whose task
    #[arg(long, required_if_eq_any = [("to", "aleph"), ("to", "popper")])]
    user: Option<String>,
    /// The task of this fold of `evaluate`, from 1, with its test labels apart [default: all labels]
    #[arg(long, value_name = "K", requires = "user")]
    fold: Option<usize>,
    /// Decides the folds
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write to this file, or a task to this folder [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwriting: Overwriting,
    #[command(flatten)]
    splitting: Splitting,
    #[command(flatten)]
    data: Data,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    /// A program for Scryer, SWI-Prolog or GNU Prolog that needs nothing else
    Prolog,
    /// The model as JSON
    Json,
    /// task.b, task.f and task.n
    Aleph,
    /// bk.pl, bias.pl and exs.pl
    Popper,
}

impl Export {
    pub fn run(mut self) -> Result<()> {
        if matches!(self.to, Target::Aleph | Target::Popper) {
            self.data.folder = self.data.folder.take().or(self.model.take());
            return self.write_task();
        }
        ensure!(self.user.is_none(), "--user is for --to aleph and --to popper");
        let path = self.model.as_ref().context("name the MODEL to export")?;
        if let Some(output) = &self.output {
            let inputs = chain(self.data.paths()?, [path.clone()]);
            self.overwriting.verify_file(output, inputs.collect())?;
        }
        let dataset = self.data.for_models([path])?.read(Labels::Unused)?;
        let (model, ontology) = (self.data.read_model(path, &dataset)?, dataset.ontology());
        write(
            self.output.as_deref(),
            &match self.to {
                Target::Json => format!("{:#}\n", model_json(&model, ontology)),
                _ if self.with_documents => export_with_background(&dataset, &model),
                _ => export(ontology, &model, []),
            },
        )
    }

    fn write_task(&self) -> Result<()> {
        let folder = self.output.as_ref().context("name a new folder with -o DIR")?;
        self.overwriting.verify_new_folder(folder)?;
        let dataset = self.data.read(Labels::Needed)?;
        ensure!(
            dataset.relations().is_none(),
            "only a dataset without relations can be written as a task"
        );
        let split = if self.fold.is_some() || self.splitting.is_named() {
            let splits = self.splitting.splits(&self.data, &dataset, self.seed)?;
            let (fold, folds) = (self.fold.or((splits.len() == 1).then_some(1)), splits.len());
            let chosen = (1..).zip(splits).find(|&(number, _)| Some(number) == fold);
            chosen.with_context(|| format!("--fold must be from 1 to {folds}"))?.1
        } else {
            let whole = Split { training: dataset.feedback.clone(), ..Split::default() };
            whole.cut(self.splitting.labels.map_or(usize::MAX, usize::from), self.seed)
        };
        let user = self.user.as_deref().unwrap_or_default();
        let unknown = || Unknown::among("user", user, split.training.keys().map(String::as_str));
        let test = split.test.get(user).map_or(&[][..], Vec::as_slice);
        let task = Task::new(&dataset, split.training.get(user).ok_or_else(unknown)?, test);
        Ok(write_folder(
            folder,
            &if self.to == Target::Aleph { task.aleph() } else { task.popper() },
        )?)
    }
}
