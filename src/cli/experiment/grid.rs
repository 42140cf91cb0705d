//! The runs of an experiment. Each is kept in a file named by a hash of all that it depends on.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, chain, iproduct};
use rayon::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::spec::{Source, Spec};
use crate::cli::{
    contender::Contender,
    input::Labels,
    output::say,
    protocol::{cut, shortage},
};
use crate::dataset::Dataset;
use crate::experiment::{Condition, Results, Row, WorldSpec};
use crate::formats::replace_file;
use crate::validation::{Estimate, Measure, Protocol, Split};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Grid<'a> {
    spec: &'a Spec,
    sources: Vec<Source>,
    contenders: Vec<Contender>,
    /// The SHA-256 of each input file.
    inputs: BTreeMap<PathBuf, String>,
    pub runs: Vec<Run>,
}

pub struct Run {
    condition: Condition,
    seed: u64,
    source: usize,
    contender: usize,
    predictions: Option<PathBuf>,
    file: PathBuf,
}

impl Run {
    pub fn is_done(&self) -> bool {
        self.file.is_file()
    }
}

impl<'a> Grid<'a> {
    pub fn new(spec: &'a Spec, output: &Path) -> Result<Self> {
        let (sources, contenders) = (spec.sources()?, spec.contenders()?);
        let (mut inputs, mut runs) = (BTreeMap::<PathBuf, String>::new(), Vec::new());
        let tables = sources.iter().map(|source| match source {
            Source::World(_) => Ok(Vec::new()),
            Source::Files(files) => files.data.paths_with(files.splitting.test.as_deref()),
        });
        let tables: Vec<_> = tables.try_collect()?;
        let sizes = spec.labels.iter().copied().map(Some).pad_using(1, |_| None);
        let cells = iproduct!(
            spec.datasets.iter().enumerate(),
            sizes,
            spec.learners.iter().enumerate().collect_vec()
        );
        for (((source, (dataset, data)), labels, (contender, (learner, options))), &seed) in
            iproduct!(cells, &spec.seeds)
        {
            let predictions = contenders[contender].predictions.as_ref().map(|path| {
                let size = labels.map_or("all".into(), |labels| labels.to_string());
                let path = path.to_string_lossy().replace("{seed}", &seed.to_string());
                PathBuf::from(path.replace("{labels}", &size).replace("{dataset}", dataset))
            });
            let mut hashes = Vec::new();
            for path in chain(tables[source].clone(), predictions.clone()) {
                if !inputs.contains_key(&path) {
                    inputs.insert(path.clone(), hash_of(&path)?);
                }
                hashes.push(inputs[&path].clone());
            }
            let world =
                if let Source::World(world) = &sources[source] { Some(world) } else { None };
            let key = json!([VERSION, data, world, options, labels, seed, hashes]).to_string();
            let file = output.join(format!("runs/{:.32}.json", hash(key.as_bytes())));
            let condition =
                Condition { dataset: dataset.clone(), labels, learner: learner.clone() };
            runs.push(Run { condition, seed, source, contender, predictions, file });
        }
        fs::create_dir_all(output.join("runs")).with_context(|| output.display().to_string())?;
        Ok(Self { spec, sources, contenders, inputs, runs })
    }

    /// Copies the runs that other output folders have and this one lacks.
    pub fn gather(&self, others: &[PathBuf]) -> Result<()> {
        for other in others {
            ensure!(
                other.join("runs").is_dir(),
                "{} holds no runs of an experiment",
                other.display()
            );
            for run in self.runs.iter().filter(|run| !run.is_done()) {
                if let Ok(rows) =
                    fs::read(other.join("runs").join(run.file.file_name().unwrap_or_default()))
                {
                    replace_file(&run.file, &rows)?;
                }
            }
        }
        Ok(())
    }

    /// Runs that are timed for the report have the machine to themselves.
    pub fn perform(&self, runs: &[&Run], progress: impl Fn(usize) + Sync) -> Result<()> {
        let done = AtomicUsize::new(0);
        let together = if self.spec.measures.contains(&Measure::Seconds) { usize::MAX } else { 1 };
        for runs in runs.chunk_by(|a, b| a.source == b.source) {
            let source = &self.sources[runs[0].source];
            let loaded = Loaded::new(source)?;
            self.note_shortages(&loaded, runs[0])?;
            runs.par_chunks(together).try_for_each(|runs| {
                runs.iter().try_for_each(|run| {
                    let Condition { dataset, learner, .. } = &run.condition;
                    let rows =
                        loaded.with_splits(run.seed, |data, splits| self.rows(run, data, splits));
                    let rows = rows
                        .with_context(|| format!("learner '{learner}' on dataset '{dataset}'"))?;
                    replace_file(&run.file, &serde_json::to_vec(&rows)?)?;
                    progress(done.fetch_add(1, Relaxed) + 1);
                    anyhow::Ok(())
                })
            })?;
        }
        Ok(())
    }

    fn note_shortages(&self, loaded: &Loaded, first: &Run) -> Result<()> {
        if self.spec.labels.is_empty() {
            return Ok(());
        }
        loaded.with_splits(first.seed, |_, splits| {
            for note in self.spec.labels.iter().filter_map(|&labels| shortage(&splits, labels)) {
                say!("note: dataset '{}': {note}", first.condition.dataset);
            }
            Ok(())
        })
    }

    fn rows(&self, run: &Run, dataset: &Dataset, splits: Vec<Split>) -> Result<Vec<Row>> {
        let (contender, seed) = (&self.contenders[run.contender], run.seed);
        let (dataset, splits) = (contender.view(dataset), cut(splits, run.condition.labels, seed));
        let predictor = contender.predictor(&dataset, run.predictions.as_deref(), seed)?;
        let is_generated = matches!(self.sources[run.source], Source::World(_));
        let users =
            predictor.evaluate(&dataset, &splits, contender.verdicts.decision()?)?.into_iter();
        let rows = users.map(|(user, own)| {
            let sizes =
                splits.iter().filter_map(|split| Some(split.training.get(&user)?.len() as f64));
            let training = Estimate::of(sizes).map_or(0.0, |sizes| sizes.mean);
            Row { seed, user, is_generated, training, measures: own.measures() }
        });
        Ok(rows.collect())
    }

    pub fn results(&self) -> Result<Results> {
        let mut results = Results::default();
        for run in &self.runs {
            let read = || anyhow::Ok(serde_json::from_slice::<Vec<Row>>(&fs::read(&run.file)?)?);
            let rows = read()
                .with_context(|| format!("{} (delete it to run it again)", run.file.display()))?;
            results.0.entry(run.condition.clone()).or_default().extend(rows);
        }
        Ok(results)
    }

    /// What it takes to repeat the experiment.
    pub fn record(&self) -> Value {
        json!({ "oyster": VERSION, "spec": self.spec, "sha256": self.inputs })
    }
}

/// A dataset, read once for all its runs.
enum Loaded<'a> {
    World(&'a WorldSpec),
    Files(Box<Dataset>, Protocol),
}

impl<'a> Loaded<'a> {
    fn new(source: &'a Source) -> Result<Self> {
        Ok(match source {
            Source::World(spec) => Self::World(spec),
            Source::Files(files) => {
                let dataset =
                    files.data.read_for_test(Labels::Needed, files.splitting.test.as_deref())?;
                let protocol = files.splitting.protocol(&files.data, &dataset)?;
                Self::Files(Box::new(dataset), protocol)
            }
        })
    }

    fn with_splits<T>(
        &self,
        seed: u64,
        work: impl Fn(&Dataset, Vec<Split>) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Files(dataset, protocol) => work(dataset, protocol.split_dataset(dataset, seed)),
            Self::World(spec) => {
                let world = WorldSpec { seed, ..(*spec).clone() }.generate()?;
                work(
                    &world.dataset,
                    Protocol::Given(world.test).split(&world.dataset.feedback, seed),
                )
            }
        }
    }
}

/// Whether a file's name is that of a run.
pub fn is_run(name: &str) -> bool {
    name.strip_suffix(".json")
        .is_some_and(|own| own.len() == 32 && u128::from_str_radix(own, 16).is_ok())
}

fn hash_of(path: &Path) -> Result<String> {
    let files = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
    let hashes = files
        .filter_ok(|entry| !entry.path().is_dir())
        .map(|entry| anyhow::Ok(hash(&fs::read(entry?.path())?)));
    let hashes: Vec<String> = hashes.try_collect().with_context(|| path.display().to_string())?;
    Ok(if path.is_dir() { hash(hashes.concat().as_bytes()) } else { hashes.concat() })
}

fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).join("")
}
