//! Reads a dataset from its tables.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Cause, Error, Note, Notes, Reading, read_feedback, read_queries, read_taxonomy};
use super::{attributes::read_attributes, documents::read_documents, relations::read_relations};
use crate::dataset::Dataset;
use crate::logic::Ontology;

const EXTENSIONS: [&str; 15] = [
    "tsv", "csv", "jsonl", "txt", "ttl", "nt", "rdf", "xml", "owl", "obo", "ndjson", "jsonld",
    "gaf", "hpoa", "ris",
];

/// Where the tables of a dataset are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DatasetFiles {
    /// Without it, the categories that the documents name are all directly under the top.
    pub categories: Option<PathBuf>,
    /// Likewise.
    pub types: Option<PathBuf>,
    /// One row a classification.
    pub documents: Option<PathBuf>,
    /// One row a label.
    pub feedback: Option<PathBuf>,
    /// One row a fact about two objects.
    pub relations: Option<PathBuf>,
    /// One row a document, with a column for each number or nominal value.
    pub attributes: Option<PathBuf>,
    /// Query logs, or folders of users' text files.
    pub queries: Vec<PathBuf>,
    /// How they are read.
    pub reading: Reading,
}

impl DatasetFiles {
    /// The tables in a folder: `categories.tsv` and so on, or in another format, or with `.gz`.
    pub fn in_folder(folder: &Path) -> Result<Self, Error> {
        let fail = |cause: Cause| Error::new(folder, None, cause);
        let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.map_err(|error| fail(error.into()))?;
        let find = |table: &str| {
            let mut found = entries.iter().filter(|entry| {
                let name = entry.file_name().to_string_lossy().to_lowercase();
                let parts = name.trim_end_matches(".gz").split_once('.');
                parts.is_some_and(|(stem, extension)| {
                    stem == table && EXTENSIONS.contains(&extension)
                })
            });
            match (found.next(), found.next()) {
                (Some(a), Some(b)) => {
                    let both =
                        format!("{} and {}", a.file_name().display(), b.file_name().display());
                    Err(fail(Cause::unexpected(format!("one {table} table"), both)))
                }
                (only, _) => Ok(only.map(|entry| entry.path())),
            }
        };
        Ok(Self {
            categories: find("categories")?,
            types: find("types")?,
            documents: find("documents")?,
            feedback: find("feedback")?,
            relations: find("relations")?,
            attributes: find("attributes")?,
            queries: find("queries")?.into_iter().collect(),
            ..Self::default()
        })
    }

    /// The files that are named.
    pub fn paths(self) -> impl Iterator<Item = PathBuf> {
        let tables = [
            self.categories,
            self.types,
            self.documents,
            self.feedback,
            self.relations,
            self.attributes,
        ];
        tables.into_iter().flatten().chain(self.queries)
    }

    /// Reads the tables that there are. `notes` hears of whatever was left out or assumed.
    pub fn read(&self, notes: &mut Vec<Note>) -> Result<Dataset, Error> {
        let reading = &self.reading;
        if let Some((filter, path)) = reading.stray_filter().zip(self.documents.as_ref()) {
            let question = format!(
                "say which table --where is for, as in feedback.{0} or documents.{0}",
                filter.column
            );
            return Err(Error::new(path, None, Cause::Ambiguous(question)));
        }
        let types =
            self.types.as_ref().map(|path| read_taxonomy(path, reading, notes)).transpose()?;
        let categories =
            self.categories.as_ref().map(|path| read_taxonomy(path, reading, notes)).transpose()?;
        let mut dataset = match &self.documents {
            Some(path) => read_documents(path, (types, categories), reading, notes)?,
            None => Dataset::new(Ontology {
                types: types.unwrap_or_default(),
                categories: categories.unwrap_or_default(),
            }),
        };
        if let Some(path) = &self.relations {
            read_relations(path, reading, &mut dataset)?;
        }
        if let Some(path) = &self.attributes {
            read_attributes(path, reading, &mut dataset, notes)?;
        }
        if let Some(path) = &self.feedback {
            let mut aspects = Default::default();
            dataset.feedback = read_feedback(path, &dataset, reading, &mut aspects, notes)?;
            dataset.aspects = aspects;
        }
        for path in &self.queries {
            read_queries(path, reading, &mut dataset.queries, notes)?;
        }
        if let Some(path) = self.feedback.as_ref().or(self.queries.first()) {
            notes.extend(near_namesakes(&dataset, path));
        }
        Ok(dataset)
    }
}

/// Ids may well differ in letter case alone, so such users are not merged.
fn near_namesakes<'a>(dataset: &Dataset, path: &'a Path) -> Notes<'a> {
    let users = dataset.feedback.keys().map(String::as_str).chain(dataset.queries.users());
    let (users, mut notes) =
        (users.unique().sorted_by_cached_key(|own| own.to_lowercase()), Notes::new(path));
    for (a, b) in users.tuple_windows().filter(|(a, b)| a.to_lowercase() == b.to_lowercase()) {
        let text = "names that differ only in letter case were taken for different users";
        notes.count(text, 1, &format!("{a}' and '{b}"));
    }
    notes
}
