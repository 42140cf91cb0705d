//! The TOML file of an experiment. Its datasets and learners take the options of `evaluate`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, Command};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::cli::{contender::Contender, input::Data, protocol::Splitting};
use crate::experiment::WorldSpec;
use crate::formats::read_text;
use crate::validation::Measure;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub description: String,
    #[serde(default = "default_seeds")]
    pub seeds: Vec<u64>,
    /// Training labels a user; all if it is empty.
    #[serde(default)]
    pub labels: Vec<usize>,
    #[serde(default = "default_measures")]
    pub measures: Vec<Measure>,
    pub datasets: Table,
    #[serde(default = "default_learners")]
    pub learners: Table,
}

fn default_seeds() -> Vec<u64> {
    vec![0]
}

fn default_measures() -> Vec<Measure> {
    vec![Measure::Accuracy, Measure::Auc, Measure::Literals]
}

fn default_learners() -> Table {
    Table::from_iter([("oyster".to_owned(), Table::new().into())])
}

pub enum Source {
    World(WorldSpec),
    Files(Box<Files>),
}

#[derive(Args)]
pub struct Files {
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub splitting: Splitting,
}

impl Spec {
    pub fn read(path: &Path, name: &str) -> Result<Self> {
        let mut spec: Self = toml::from_str(&read_text(path, 1 << 20)?)?;
        if spec.title.is_empty() {
            name.clone_into(&mut spec.title);
        }
        let lengths =
            [spec.seeds.len(), spec.measures.len(), spec.datasets.len(), spec.learners.len()];
        ensure!(!lengths.contains(&0), "seeds, measures, datasets and learners must not be empty");
        ensure!(
            spec.seeds.iter().all_unique() && spec.labels.iter().all_unique(),
            "seeds and labels must not repeat"
        );
        ensure!(!spec.labels.contains(&0), "labels must be at least 1");
        spec.sources().and(spec.contenders())?;
        Ok(spec)
    }

    pub fn sources(&self) -> Result<Vec<Source>> {
        let source = |table: &Value| match table.get("generate") {
            Some(Value::Table(world)) => {
                ensure!(
                    table.as_table().is_some_and(|table| table.len() == 1)
                        && !world.contains_key("seed"),
                    "a generated world takes no other option, and its seeds from `seeds`"
                );
                let most = self.labels.iter().max().map(|&most| Value::Integer(most as i64));
                let world = Table::from_iter(
                    most.map(|most| ("labels".to_owned(), most)).into_iter().chain(world.clone()),
                );
                Ok(Source::World(world.try_into()?))
            }
            _ => Ok(Source::Files(Box::new(options(table)?))),
        };
        let sources = self.datasets.iter();
        sources
            .map(|(name, table)| source(table).with_context(|| format!("dataset '{name}'")))
            .collect()
    }

    pub fn contenders(&self) -> Result<Vec<Contender>> {
        let learners = self.learners.iter();
        learners
            .map(|(name, table)| options(table).with_context(|| format!("learner '{name}'")))
            .collect()
    }
}

/// Reads a table as a command line: `max_clauses = 3` is `--max-clauses 3`, and `path` is DATA.
fn options<T: Args>(table: &Value) -> Result<T> {
    let mut words = Vec::new();
    for (key, value) in table.as_table().context("it must be a table of options")? {
        let flag = format!("--{}", key.replace('_', "-"));
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            match (flag.as_str(), value) {
                ("--background", _) => {
                    bail!("background rules are a program, which a spec may not run")
                }
                ("--seed" | "--labels", _) => {
                    bail!("seeds and labels are set at the top of the spec")
                }
                ("--path", _) => words.push(Path::new(".").join(text).display().to_string()),
                (_, Value::Boolean(is_set)) => words.extend(is_set.then(|| flag.clone())),
                _ => words.push(format!("{flag}={text}")),
            }
        }
    }
    let command = T::augment_args(Command::new("").no_binary_name(true).disable_help_flag(true));
    let parsed =
        command.try_get_matches_from(words).and_then(|matches| T::from_arg_matches(&matches));
    parsed.map_err(|error| {
        let message = error.to_string();
        let message =
            message.split("Usage:").next().unwrap_or_default().trim_start_matches("error:");
        anyhow!("{}", message.split_whitespace().join(" "))
    })
}
