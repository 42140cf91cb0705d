//! The arguments that name a dataset and a model.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use itertools::Itertools;

use super::{output::say, reading::ReadingFlags, summary, table::TableFlags};
use crate::dataset::{Dataset, Feedback, Schema};
use crate::formats::{DatasetFiles, ModelFile, Note, TableFile, TaskFiles, read_text, with_shares};
use crate::model::{Decision, Model, UserModel};
use crate::prolog::Background;
use crate::taxonomy::Unknown;

const MAX_RULES_BYTES: usize = 1 << 28;

#[derive(Args, Clone)]
#[command(next_help_heading = "Data")]
pub struct Data {
    /// Folder with documents.tsv and feedback.tsv, and optionally categories.tsv, types.tsv,
    /// attributes.tsv, relations.tsv and queries.tsv; or an attribute table in CSV, TSV or ARFF; or a task:
    /// Aleph's NAME.b, Popper's folder, or an RDF file
    #[arg(value_name = "DATA", required_unless_present = "documents", help_heading = None::<&str>)]
    pub folder: Option<PathBuf>,
    /// Taxonomy of categories: a table of category, parent, label?, keywords?, a path list, SKOS,
    /// OWL or OBO
    #[arg(long, value_name = "FILE")]
    categories: Option<PathBuf>,
    /// Taxonomy of types, likewise
    #[arg(long, value_name = "FILE")]
    types: Option<PathBuf>,
    /// Table of document, category, type?, title?, probability?
    #[arg(long, value_name = "FILE")]
    documents: Option<PathBuf>,
    /// Table of user?, document, label?, weight?, aspect?
    #[arg(long, value_name = "FILE")]
    feedback: Option<PathBuf>,
    /// Table of relation, from, to
    #[arg(long, value_name = "FILE")]
    relations: Option<PathBuf>,
    /// Table of document, and a column for each number or nominal value
    #[arg(long, value_name = "FILE")]
    attributes: Option<PathBuf>,
    /// With an RDF file: the individuals that are positive examples, one a line
    #[arg(long, value_name = "FILE", requires = "negatives")]
    positives: Option<PathBuf>,
    /// And the negative ones
    #[arg(long, value_name = "FILE", requires = "positives")]
    negatives: Option<PathBuf>,
    /// Query log of user and query, or in the AOL layout, or a folder of one user's text files
    /// that bears their name; can be repeated
    #[arg(long, value_name = "FILE")]
    queries: Vec<PathBuf>,
    /// Run these Prolog rules, which define derived(Document, Type$Category), to classify further
    #[arg(long, value_name = "FILE")]
    pub background: Option<PathBuf>,
    /// The most inferences that the rules may take for one document, or a task's for one call
    #[arg(long, value_name = "N", default_value_t = Background::INFERENCES)]
    inference_limit: u32,
    #[command(flatten)]
    pub reading: ReadingFlags,
    #[command(flatten)]
    table: TableFlags,
    /// The labels of a table of test rows, once that has been read.
    #[arg(skip)]
    test_rows: OnceLock<Feedback>,
}

/// What a command does with the feedback table.
#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    Needed,
    Optional,
    Unused,
    /// Optional, and so are the documents: the taxonomies are enough to classify text.
    ForText,
}

impl Labels {
    /// What a command needs that reads the feedback for nothing but its verdicts.
    pub fn for_verdicts(decision: Decision) -> Self {
        if decision == Decision::AtBaseRate { Self::Needed } else { Self::Unused }
    }
}

impl Data {
    pub fn task(&self) -> Option<TaskFiles> {
        let lists = self.positives.clone().zip(self.negatives.clone()).map(Into::into);
        Some(match (TaskFiles::at(self.folder.as_deref()?), lists) {
            (_, lists @ Some(_)) => TaskFiles::Rdf(self.folder.clone()?, lists),
            (task, None) => task?,
        })
    }

    /// The attribute table, if DATA is a file that is no task.
    pub fn table(&self) -> Option<TableFile> {
        let is_file = |path: &PathBuf| path == Path::new("-") || path.exists() && !path.is_dir();
        let path = self.folder.clone().filter(|own| is_file(own) && self.task().is_none())?;
        let (categories, reading) = (self.categories.clone(), self.reading.get());
        Some(TableFile { path, categories, reading, ..self.table.get() })
    }

    /// DATA, if it is the folder of a dataset.
    pub fn dataset_folder(&self) -> Option<&Path> {
        self.folder.as_deref().filter(|_| self.task().is_none() && self.table().is_none())
    }

    pub fn test_rows(&self) -> Option<&Feedback> {
        self.test_rows.get()
    }

    pub fn with_schema(mut self, schema: Option<Schema>) -> Self {
        self.table.known = schema;
        self
    }

    /// The same data, of which a table is read as that of these models was.
    pub fn for_models(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self> {
        let mut data = self.clone();
        for path in paths.into_iter().filter(|_| self.table().is_some()) {
            match (&mut data.table.known, ModelFile::read(path.as_ref())?.schema()?) {
                (Some(known), Some(other)) => known.extend(other.columns),
                (known, other) => *known = known.take().or(other),
            }
        }
        Ok(data)
    }

    pub fn files(&self) -> Result<DatasetFiles> {
        let found = self.dataset_folder().map(DatasetFiles::in_folder).transpose()?;
        let found = found.unwrap_or_default();
        Ok(DatasetFiles {
            categories: self.categories.clone().or(found.categories),
            types: self.types.clone().or(found.types),
            documents: self.documents.clone().or(found.documents),
            feedback: self.feedback.clone().or(found.feedback),
            relations: self.relations.clone().or(found.relations),
            attributes: self.attributes.clone().or(found.attributes),
            queries: if self.queries.is_empty() { found.queries } else { self.queries.clone() },
            reading: self.reading.get(),
        })
    }

    /// The dataset without its query log.
    pub fn read(&self, labels: Labels) -> Result<Dataset> {
        noting(|notes| {
            self.read_files(DatasetFiles { queries: Vec::new(), ..self.files()? }, labels, notes)
        })
    }

    pub fn read_with_queries(&self, labels: Labels) -> Result<Dataset> {
        noting(|notes| self.read_files(self.files()?, labels, notes))
    }

    /// With the examples of a task's test file too, as documents without labels.
    pub fn read_for_test(&self, labels: Labels, test: Option<&Path>) -> Result<Dataset> {
        match self.task() {
            Some(task) => noting(|notes| self.read_task(&task, labels, test, notes)),
            None if let Some(table) = self.table() => {
                noting(|notes| self.read_table(&table, labels, test, notes))
            }
            None => self.read_with_queries(labels),
        }
    }

    fn read_table(
        &self,
        table: &TableFile,
        labels: Labels,
        test: Option<&Path>,
        notes: &mut Vec<Note>,
    ) -> Result<Dataset> {
        let others = DatasetFiles { categories: None, ..self.files()? }.paths();
        ensure!(
            others.chain(self.background.clone()).next().is_none(),
            "an attribute table takes no other file than --categories"
        );
        let (dataset, test_rows) = table.read(test, notes)?;
        let (path, schema) = (table.path.display(), dataset.schema.clone().unwrap_or_default());
        ensure!(
            labels != Labels::Needed || !dataset.feedback.is_empty(),
            "name the column of the classes with --target COLUMN; {path} has: {:.300}",
            schema.columns.keys().join(", ")
        );
        if let Some(test) = test {
            ensure!(!test_rows.is_empty(), "{} has no column '{}'", test.display(), schema.target);
            _ = self.test_rows.set(test_rows);
        }
        Ok(dataset)
    }

    fn read_task(
        &self,
        task: &TaskFiles,
        labels: Labels,
        test: Option<&Path>,
        notes: &mut Vec<Note>,
    ) -> Result<Dataset> {
        ensure!(
            self.files()?.paths().chain(self.background.clone()).next().is_none(),
            "a task has its own examples and background, and takes no tables"
        );
        ensure!(
            labels != Labels::Needed || !matches!(task, TaskFiles::Rdf(_, None)),
            "name the examples with --positives FILE and --negatives FILE"
        );
        Ok(task.read(test, self.inference_limit, notes)?)
    }

    pub fn read_files(
        &self,
        mut files: DatasetFiles,
        labels: Labels,
        notes: &mut Vec<Note>,
    ) -> Result<Dataset> {
        if let Some(table) = self.table() {
            return self.read_table(&table, labels, None, notes);
        }
        ensure!(
            self.table == TableFlags::default(),
            "--target and the kinds of columns are for an attribute table, and DATA is none"
        );
        if let Some(task) = self.task() {
            return self.read_task(&task, labels, None, notes);
        }
        files.feedback.take_if(|_| labels == Labels::Unused);
        let piped = files.clone().paths().filter(|path| path == Path::new("-"));
        ensure!(piped.count() < 2, "only one table can come from standard input");
        let missing = match () {
            () if files.documents.is_none()
                && (labels != Labels::ForText || files.categories.is_none()) =>
            {
                Some(if labels == Labels::ForText { "categories" } else { "documents" })
            }
            () if files.feedback.is_none() && labels == Labels::Needed => Some("feedback"),
            () => None,
        };
        if let Some(table) = missing {
            let folder = self.folder.clone().unwrap_or_default();
            bail!(
                "there is no {}; name the table with --{table} FILE",
                folder.join(format!("{table}.tsv")).display()
            );
        }
        let dataset = files.read(notes)?;
        let Some(path) = &self.background else {
            return Ok(dataset);
        };
        let rules = read_text(path, MAX_RULES_BYTES)?;
        let derived = Background { rules, inferences: self.inference_limit }.apply(&dataset);
        let derived = derived.with_context(|| path.display().to_string())?;
        summary::derived(&dataset, &derived);
        Ok(derived)
    }

    /// Every file that is read.
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        self.paths_with(None)
    }

    /// The same with those of a test.
    pub fn paths_with(&self, test: Option<&Path>) -> Result<Vec<PathBuf>> {
        Ok(match self.task() {
            Some(task) => task.paths(test)?,
            None => self
                .files()?
                .paths()
                .chain(self.background.clone())
                .chain(self.table().map(|own| own.path))
                .chain(test.map(Path::to_owned))
                .collect(),
        })
    }

    pub fn read_model(&self, path: &Path, dataset: &Dataset) -> Result<Model> {
        self.model(&ModelFile::read(path)?, dataset)
    }

    /// A file's model, which must get the background rules that it was learned with.
    pub fn model(&self, file: &ModelFile, dataset: &Dataset) -> Result<Model> {
        if let (None, Some(name)) = (&self.background, file.background()) {
            let path = file.path().display();
            bail!("{path} rests on background rules; name them with --background {name}");
        }
        let model = file.model(dataset.ontology())?;
        with_shares(dataset, &model.shares)
            .verify(model.target.as_ref(), model.bodies())
            .with_context(|| file.path().display().to_string())?;
        Ok(model)
    }
}

/// Runs a reader, and passes on what it notes.
pub fn noting<T, E>(read: impl FnOnce(&mut Vec<Note>) -> Result<T, E>) -> Result<T, E> {
    let mut notes = Vec::new();
    let result = read(&mut notes);
    notes.iter().for_each(|note| say!("note: {note}"));
    result
}

#[derive(Args)]
pub struct ModelAndData {
    /// Model file, learned or edited
    #[arg(value_name = "MODEL")]
    pub model: PathBuf,
    #[command(flatten)]
    pub data: Data,
}

impl ModelAndData {
    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        Ok([self.data.paths()?, vec![self.model.clone()]].concat())
    }

    pub fn read(&self, labels: Labels) -> Result<(Model, Dataset)> {
        self.with_model(self.data.for_models([&self.model])?.read(labels)?)
    }

    pub fn read_with_queries(&self, labels: Labels) -> Result<(Model, Dataset)> {
        self.with_model(self.data.for_models([&self.model])?.read_with_queries(labels)?)
    }

    fn with_model(&self, dataset: Dataset) -> Result<(Model, Dataset)> {
        let model = self.data.read_model(&self.model, &dataset)?;
        let shared =
            (!model.shares.is_empty()).then(|| with_shares(&dataset, &model.shares).into_owned());
        Ok((model, shared.unwrap_or(dataset)))
    }
}

#[derive(Args)]
pub struct Users {
    /// Only this user; can be repeated
    #[arg(long = "user", value_name = "USER", help_heading = None::<&str>)]
    pub names: Vec<String>,
}

impl Users {
    pub fn includes(&self, user: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| name == user)
    }

    /// Fails if one is named who is not among `known`.
    pub fn verify<'a>(&self, known: impl Iterator<Item = &'a str> + Clone) -> Result<(), Unknown> {
        let stranger = self.names.iter().find(|name| !known.clone().contains(name.as_str()));
        stranger.map_or(Ok(()), |name| Err(Unknown::among("user", name, known)))
    }

    /// The models of those named, or of all.
    pub fn of<'a>(&self, model: &'a Model) -> Result<Vec<(&'a str, &'a UserModel)>> {
        self.verify(model.users().keys().map(String::as_str))?;
        let all = model.users().iter().map(|(user, model)| (user.as_str(), model));
        Ok(all.filter(|(user, _)| self.includes(user)).collect_vec())
    }
}
