//! `oyster learn`

use std::{borrow::Cow, path::PathBuf, sync::Arc, time::Instant};

use anyhow::Result;
use clap::Args;

use super::input::{Data, Labels, Users};
use super::output::{Destination, say, verify_replaceable};
use super::progress::Meter;
use super::settings::{Ablations, CheckName, Settings};
use super::summary;
use crate::dataset::Dataset;
use crate::experiment::Ablation;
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
    ablations: Ablations,
    #[command(flatten)]
    data: Data,
}

impl Learn {
    pub fn run(self) -> Result<()> {
        let start = Instant::now();
        self.destination.verify(self.data.paths()?)?;
        let learner = self.ablations.restrict(self.settings.learner()?);
        let dataset = self.data.read_with_queries(Labels::Needed)?;
        self.verify_replaceable(&dataset)?;
        let dataset = self.ablations.simplify(Cow::Owned(dataset));
        let from =
            self.from.as_ref().map(|path| self.data.read_model(path, &dataset)).transpose()?;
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
        self.destination.write(&model_text(&learned.model, &dataset))?;
        summary::learned(&learned, &dataset, &limits, start.elapsed());
        if self.ablations.without.contains(&Ablation::Hierarchy) {
            say!(
                "note: the clauses were learned on flat taxonomies; other commands read them with the is-a edges"
            );
        }
        Ok(())
    }

    fn verify_replaceable(&self, dataset: &Dataset) -> Result<()> {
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
        Ok(())
    }
}
