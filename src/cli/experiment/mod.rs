//! `oyster experiment`

mod exhibit;
mod grid;
mod html;
mod latex;
mod report;
mod spec;

use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;

use super::{destination::Overwriting, output::say, progress::Meter};
use crate::learn::Progress;
use crate::text::count;
use grid::Grid;
use spec::Spec;

/// Run a grid of datasets, learners and seeds, and write tables, plots and a report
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
    #[command(flatten)]
    overwriting: Overwriting,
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
        self.overwriting.verify_folder(&output, is_of_an_experiment)?;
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

/// Whether it has our record or, before there is a report, runs of ours and nothing like a report.
fn is_of_an_experiment(folder: &Path) -> bool {
    let names = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
    };
    let record = std::fs::read_to_string(folder.join("record.json"));
    record.is_ok_and(|text| text.starts_with("{\n  \"oyster\": "))
        || folder.join("runs").is_dir()
            && names(&folder.join("runs"))
                .all(|name| name.starts_with(".tmp") || grid::is_run(&name))
            && !names(folder).any(|name| report::may_write(&name))
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    numbers.filter(|&(k, n)| (1..=n).contains(&k)).ok_or("it must be K/N, with K from 1 to N")
}
