//! `oyster learn`

use std::{path::PathBuf, sync::Arc, time::Instant};

use anyhow::Result;
use clap::Args;

use super::input::{Data, Labels, Users};
use super::output::{Destination, say, verify_replaceable};
use super::progress::Meter;
use super::settings::{CheckName, Settings};
use super::summary;
use crate::dataset::Dataset;
use crate::formats::model_text;
use crate::learn::{Learner, Start};

/// Induce each user's clauses, and check their coverage in the embedded Prolog
#[derive(Args)]
#[command(after_help = "Examples:
  oyster learn fixtures/library -o model.pl
  oyster learn fixtures/paper --user u --trace
  oyster learn --documents papers.csv --feedback votes.csv --max-clauses 5")]
pub struct Learn {
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    users: Users,
    /// Start from this model, and keep its pinned clauses, its names, its rejections and its other users
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    /// Start the users whom that model lacks from this user or group of it
    #[arg(long, value_name = "USER", requires = "from")]
    start_as: Option<String>,
    /// How many (clause, example) pairs the embedded Prolog checks
    #[arg(long, value_enum, default_value_t = CheckName::Auto)]
    check: CheckName,
    /// Show the steps from the examples to each clause, on standard error
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    data: Data,
}

impl Learn {
    pub fn run(self) -> Result<()> {
        let start = Instant::now();
        self.destination.verify(self.data.paths()?)?;
        let learner = self.settings.learner()?;
        let dataset = self.data.read_with_queries(Labels::Needed)?;
        let from = self.start(&dataset)?;
        let meter = Meter::new();
        let learner = Learner {
            users: self.users.names.clone(),
            check: self.check.extent(),
            start: from,
            trace: self.trace,
            progress: Arc::new(move |progress| meter.show(progress)),
            ..learner
        };
        let mut learned = learner.learn(&dataset)?;
        drop(learner);
        let rules = self.data.background.as_ref().and_then(|path| path.file_name());
        learned.model.background = rules.map(|name| name.display().to_string());

        if self.trace {
            summary::trace(&learned, &dataset);
        }
        self.destination.write(&model_text(&learned.model, &dataset))?;
        summary::learned(&learned, &dataset, start.elapsed());
        Ok(())
    }

    fn start(&self, dataset: &Dataset) -> Result<Option<Start>> {
        let is_start = |path: &PathBuf| {
            self.from
                .as_ref()
                .is_some_and(|from| from.canonicalize().ok() == path.canonicalize().ok())
        };
        if let Some(path) = self.destination.output.as_ref().filter(|path| !is_start(path))
            && let Some(old) = verify_replaceable(path, dataset.ontology())?
            && old.users().keys().any(|user| !self.users.includes(user))
            && self.from.is_none()
        {
            say!(
                "note: the other users of {0} are replaced too; --from {0} keeps them",
                path.display()
            );
        }
        let model =
            self.from.as_ref().map(|path| self.data.read_model(path, dataset)).transpose()?;
        Ok(model.map(|model| Start { model, template: self.start_as.clone() }))
    }
}
