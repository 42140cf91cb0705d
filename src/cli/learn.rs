//! `oyster learn`

use std::{borrow::Cow, path::PathBuf, sync::Arc, time::Instant};

use anyhow::Result;
use clap::Args;

use super::destination::{Overwriting, write};
use super::input::{Data, Labels, Users};
use super::output::say;
use super::progress::Meter;
use super::summary;
use crate::dataset::Dataset;
use crate::formats::{ModelFile, model_text, with_checksum};
use crate::learn::Ablation;
use crate::learn::{Ablations, Check, Settings};
use crate::learn::{Learner, Start};
use crate::model::Model;

/// Induce each user's clauses, and check their coverage in the embedded Prolog
#[derive(Args)]
#[command(after_help = "Examples:
  oyster learn fixtures/library -o model.pl
  oyster learn fixtures/paper --user u --trace
  oyster learn --documents papers.csv --feedback votes.csv --max-clauses 5")]
pub struct Learn {
    /// Write the model to this file, which is replaced only once all went well [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwriting: Overwriting,
    #[command(flatten)]
    users: Users,
    /// Start from this model, and keep its pinned clauses, its names, its rejections and its other users
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    /// Start the users whom that model lacks from this user or group of it
    #[arg(long, value_name = "USER", requires = "from")]
    start_as: Option<String>,
    /// How many (clause, example) pairs the embedded Prolog checks
    #[arg(long, value_enum, default_value_t = Check::Auto)]
    check: Check,
    /// Show the steps from the examples to each clause, on standard error
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    ablations: Ablations,
    #[command(flatten)]
    data: Data,
}

impl Learn {
    pub fn run(self) -> Result<()> {
        let start = Instant::now();
        let learner = self.ablations.restrict(self.settings.learner()?);
        let dataset = self.data.for_models(&self.from)?.read_with_queries(Labels::Needed)?;
        let dataset = self.ablations.simplify(Cow::Owned(dataset));
        let file = self.from.as_deref().map(ModelFile::read).transpose()?;
        let from = file.as_ref().map(|file| self.data.model(file, &dataset)).transpose()?;
        self.users.verify(dataset.feedback.keys().map(String::as_str))?;
        self.verify_output(&dataset, from.as_ref())?;
        let meter = Meter::new();
        let learner = Learner {
            users: self.users.names.clone(),
            check: self.check.extent(),
            start: from.map(|model| Start { model, template: self.start_as.clone() }),
            time_limit: learner.time_limit.map(|limit| limit.saturating_sub(start.elapsed())),
            trace: self.trace,
            progress: Arc::new(move |progress| meter.show(progress)),
            ..learner
        };
        let mut learned = learner.learn(&dataset)?;
        let limits = learner.strategy.clone();
        drop(learner);
        let rules = self.data.background.as_ref().and_then(|path| path.file_name());
        learned.model.background = rules.map(|name| name.display().to_string());

        if self.trace {
            summary::trace(&learned, &dataset);
        }
        let text = match file.filter(|file| !file.is_as_learned(dataset.ontology())) {
            Some(edited) => edited.amended(&learned.model, &dataset)?,
            None => with_checksum(model_text(&learned.model, &dataset)),
        };
        write(self.output.as_deref(), &text)?;
        summary::learned(&learned, &dataset, &limits, start.elapsed());
        if self.ablations.without.contains(&Ablation::Hierarchy) {
            say!(
                "note: the clauses were learned on flat taxonomies; other commands read them with the is-a edges"
            );
        }
        Ok(())
    }

    /// The model that is learned on from may be replaced, since its edits and users are kept.
    fn verify_output(&self, dataset: &Dataset, from: Option<&Model>) -> Result<()> {
        let is_start = |path: &&PathBuf| {
            let same = |from| same_file::is_same_file(from, path).unwrap_or_default();
            path.is_file() && self.from.iter().any(same)
        };
        let is_kept = |user: &str| {
            self.users.includes(user) && !dataset.labels(user).is_empty()
                || from.is_some_and(|from| from.users().contains_key(user))
        };
        self.output.as_ref().filter(|path| !is_start(path)).map_or(Ok(()), |path| {
            self.overwriting.verify_model(path, self.data.paths()?, dataset.ontology(), is_kept)
        })
    }
}
