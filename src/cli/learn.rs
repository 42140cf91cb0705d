//! `oyster learn`

use std::{sync::Arc, time::Instant};

use anyhow::Result;
use clap::Args;

use super::input::{Data, Labels, Users};
use super::output::Destination;
use super::progress::Meter;
use super::settings::{CheckName, Settings};
use super::summary;
use crate::formats::model_text;
use crate::learn::Learner;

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
        let meter = Meter::new();
        let learner = Learner {
            users: self.users.names,
            check: self.check.extent(),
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
}
