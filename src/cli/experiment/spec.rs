//! The TOML file of an experiment. Its datasets and learners take the options of `evaluate`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::cli::{contender::Contender, input::Data, options::parse_options, protocol::Splitting};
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

fn options<T: Args>(table: &Value) -> Result<T> {
    let table = table.as_table().context("it must be a table of options")?;
    ensure!(
        !table.contains_key("background"),
        "background rules are a program, which a spec may not run"
    );
    ensure!(
        !table.contains_key("seed") && !table.contains_key("labels"),
        "seeds and labels are set at the top of the spec"
    );
    parse_options(&serde_json::to_value(table)?)
}
