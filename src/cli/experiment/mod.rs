//! `oyster experiment`

mod grid;
mod html;
mod latex;
mod report;
mod spec;

use std::path::{PathBuf, absolute};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;

use super::{output::say, progress::Meter};
use crate::learn::Progress;
use crate::text::count;
use grid::Grid;
use spec::Spec;

/// Run a grid of datasets, learners, sample sizes and seeds, and write tables, plots and a report
///
/// Each finished run is kept in DIR/runs, so the command resumes where it was stopped, and after a
/// change to the spec or the data runs only what changed.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster experiment benches/experiments/ablations.toml -o results
  parallel oyster experiment spec.toml -o results --shard {}/4 ::: 1 2 3 4
  oyster experiment spec.toml -o results --merge")]
pub struct Experiment {
    /// The experiment, as TOML; paths in it start from its folder
    spec: PathBuf,
    /// The folder for the results [default: the spec's name with -results]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Do only the Kth of every N runs, from 1, and write no report
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Run nothing: write the report from the runs in the output folder and in these
    #[arg(long, value_name = "DIR", num_args = 0.., conflicts_with = "shard")]
    merge: Option<Vec<PathBuf>>,
}

impl Experiment {
    pub fn run(self) -> Result<()> {
        let name = self.spec.file_stem().unwrap_or_default().display().to_string();
        let output = self.output.unwrap_or_else(|| format!("{name}-results").into());
        let is_own =
            output.join("runs").is_dir() || output.read_dir().is_ok_and(|mut e| e.next().is_none());
        ensure!(
            is_own || !output.exists(),
            "{}: the output must be a new folder or that of an experiment",
            output.display()
        );
        let spec =
            Spec::read(&self.spec, &name).with_context(|| self.spec.display().to_string())?;
        let shown = output.join("report.html");
        let output = absolute(output)?;
        let others: Vec<_> = self.merge.iter().flatten().map(absolute).try_collect()?;
        std::env::set_current_dir(absolute(&self.spec)?.parent().context("the spec is no file")?)?;

        let grid = Grid::new(&spec, &output)?;
        grid.gather(&others)?;
        let (first, step) = self.shard.unwrap_or((1, 1));
        let own = grid.runs.iter().skip(first - 1).step_by(step);
        let missing = own.filter(|run| !run.is_done()).collect_vec();
        let of = format!("{} of {}", missing.len(), count(grid.runs.len(), "run"));
        ensure!(
            self.merge.is_none() || missing.is_empty(),
            "there is no result for {of}; run the other shards first"
        );
        let meter = Meter::new();
        grid.perform(&missing, |done| {
            meter.show(Progress { stage: "running", done, total: missing.len() })
        })?;
        drop(meter);
        say!("Did {of}.");
        if self.shard.is_none() {
            report::write(&spec, &grid.results()?, &grid.record(), &output)?;
            say!("The report is {}.", shown.display());
        }
        Ok(())
    }
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    numbers.filter(|&(k, n)| (1..=n).contains(&k)).ok_or("it must be K/N, with K from 1 to N")
}
