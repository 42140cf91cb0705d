//! Reads a dataset from its tables.

use std::path::{Path, PathBuf};

use super::table::{Column, Table};
use super::{Cause, Error, Note, read_feedback, read_queries, read_taxonomy};
use crate::dataset::Dataset;
use crate::logic::{Fact, Ontology};
use crate::taxonomy::{Concept, TOP, Taxonomy};

/// Where the tables of a dataset are.
#[derive(Clone, Debug, PartialEq)]
pub struct DatasetFiles {
    /// Without it, the categories that the documents name are all directly under the top.
    pub categories: Option<PathBuf>,
    /// Likewise.
    pub types: Option<PathBuf>,
    /// One row a classification.
    pub documents: Option<PathBuf>,
    /// One row a label.
    pub feedback: Option<PathBuf>,
    /// Query logs, or folders of users' text files.
    pub queries: Vec<PathBuf>,
    /// Classifications with a lower probability are left out.
    pub min_probability: f64,
}

impl Default for DatasetFiles {
    fn default() -> Self {
        Self {
            categories: None,
            types: None,
            documents: None,
            feedback: None,
            queries: Vec::new(),
            min_probability: 0.5,
        }
    }
}

impl DatasetFiles {
    /// The tables in a folder: `categories.tsv` and so on, or `.csv`, or either with `.gz`.
    pub fn in_folder(folder: &Path) -> Result<Self, Error> {
        let fail = |cause: Cause| Error::new(folder, None, cause);
        let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = entries.map_err(|error| fail(error.into()))?;
        let find = |table: &str| {
            let mut found = entries.iter().filter(|entry| {
                let name = entry.file_name().to_string_lossy().to_lowercase();
                matches!(name.strip_prefix(table), Some(".tsv" | ".csv" | ".tsv.gz" | ".csv.gz"))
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
            queries: find("queries")?.into_iter().collect(),
            ..Self::default()
        })
    }

    /// The files that are named.
    pub fn paths(self) -> impl Iterator<Item = PathBuf> {
        let tables = [self.categories, self.types, self.documents, self.feedback];
        tables.into_iter().flatten().chain(self.queries)
    }

    /// Reads the tables that there are. `notes` hears of whatever was left out or assumed.
    pub fn read(&self, notes: &mut Vec<Note>) -> Result<Dataset, Error> {
        let mut types = Concepts::read(self.types.as_deref(), notes)?;
        let mut categories = Concepts::read(self.categories.as_deref(), notes)?;
        let mut rows = Vec::new();
        if let Some(path) = &self.documents {
            rows = self.read_documents(path, &mut types, &mut categories, notes)?;
        }

        let ((types, type_of), (categories, category_of)) = (types.finish(), categories.finish());
        let mut dataset = Dataset::new(Ontology { types, categories });
        for DocumentRows { name, title, facts } in rows {
            let facts = facts
                .into_iter()
                .map(|(ty, category)| Fact { ty: type_of[ty], category: category_of[category] });
            let document = dataset.classify(&name, facts);
            if dataset.document(document).title.is_empty() {
                dataset.set_title(document, &title);
            }
        }
        if let Some(path) = &self.feedback {
            let mut aspects = Default::default();
            dataset.feedback = read_feedback(path, &dataset, &mut aspects, notes)?;
            dataset.aspects = aspects;
        }
        for path in &self.queries {
            read_queries(path, &mut dataset.queries, notes)?;
        }
        Ok(dataset)
    }

    fn read_documents(
        &self,
        path: &Path,
        types: &mut Concepts<impl Concept>,
        categories: &mut Concepts<impl Concept>,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<DocumentRows>, Error> {
        let (mut table, [document, category]) = Table::open(path, [&["document"], &["category"]])?;
        let (ty, title) = (table.column(&["type"])?, table.column(&["title"])?);
        let probability = table.column(&["probability"])?;
        let mut rows: Vec<DocumentRows> = Vec::new();
        let mut improbable = None;
        while table.advance()? {
            let name = table.require(document)?;
            if rows.last().is_none_or(|last| last.name != name) {
                rows.push(DocumentRows { name: name.to_owned(), ..Default::default() });
            }
            let last = rows.len() - 1;
            let current = &mut rows[last];
            if current.title.is_empty() {
                current.title = table.get(title).to_owned();
            }
            let fact = (types.number(&table, ty)?, categories.number(&table, category)?);
            if table.number(probability, 0.0..=1.0)?.is_none_or(|p| p >= self.min_probability) {
                current.facts.push(fact);
            } else {
                let text = || {
                    format!(
                        "classifications with a probability under {} were left out",
                        self.min_probability
                    )
                };
                Note::tally(&mut improbable, path, table.line(), text);
            }
        }
        notes.extend(improbable);
        Ok(rows)
    }
}

/// Consecutive rows of one document, with concepts as [`Concepts::number`] gave them.
#[derive(Default)]
struct DocumentRows {
    name: String,
    title: String,
    facts: Vec<(usize, usize)>,
}

/// A taxonomy from a file, or a flat one that grows with the documents.
enum Concepts<C> {
    Given(Taxonomy<C>),
    Flat(indexmap::IndexSet<String>),
}

impl<C: Concept> Concepts<C> {
    fn read(path: Option<&Path>, notes: &mut Vec<Note>) -> Result<Self, Error> {
        path.map_or(Ok(Self::Flat(Default::default())), |path| {
            read_taxonomy(path, notes).map(Self::Given)
        })
    }

    fn number(&mut self, table: &Table, column: Column) -> Result<usize, Error> {
        let name = Some(table.get(column)).filter(|name| !name.is_empty()).unwrap_or(TOP);
        match self {
            Self::Given(taxonomy) => taxonomy.find(name).map(C::index).map_err(|e| table.error(e)),
            Self::Flat(names) => {
                Ok((names.get_index_of(name)).unwrap_or_else(|| names.insert_full(name.into()).0))
            }
        }
    }

    /// The taxonomy, and the concept for each number.
    fn finish(self) -> (Taxonomy<C>, Vec<C>) {
        match self {
            Self::Given(taxonomy) => {
                let concepts = taxonomy.concepts().collect();
                (taxonomy, concepts)
            }
            Self::Flat(names) => {
                let taxonomy = Taxonomy::flat(&names);
                let concepts = names.iter().filter_map(|name| taxonomy.get(name)).collect();
                (taxonomy, concepts)
            }
        }
    }
}
