//! Reads classified documents.

use std::{borrow::Cow, path::Path};

use indexmap::IndexMap;
use itertools::{Itertools, iproduct};
use rustc_hash::FxBuildHasher;

use super::table::{Column, LIST, Table, by_any_spelling, is_missing, list_items};
use super::{Cause, Error, Note, Notes, Reading, annotations, files, files::tidy};
use crate::dataset::Dataset;
use crate::logic::{Fact, Ontology};
use crate::taxonomy::{Category, Concept, Taxonomy, Type};

const MAX_CLASSIFICATIONS: usize = 10_000;

/// Consecutive rows of one document, with the numbers of their type and category cells.
struct Entry {
    name: String,
    title: String,
    line: usize,
    cells: Vec<(usize, usize)>,
}

/// Reads the columns `document` and `category`, and optionally `type`, `title` and `probability`.
///
/// A taxonomy that is not given is flat, with the concepts that the documents name.
pub(super) fn read_documents(
    path: &Path,
    (types, categories): (Option<Taxonomy<Type>>, Option<Taxonomy<Category>>),
    reading: &Reading,
    notes: &mut Vec<Note>,
) -> Result<Dataset, Error> {
    let reading = &reading.of("documents");
    // The later names are those of the Human Phenotype Ontology's files.
    let required: [&[_]; 2] = [
        &["document", "document", "database id", "gene symbol"],
        &["category", "category", "categories", "hpo id"],
    ];
    let source = files::open(path, reading.encoding())?;
    let (mut table, [document, category]) =
        Table::laid_out(path, source, reading, required, &annotations::layout)?;
    let (category, ty) = (table.several("category", category)?, table.column(&["type"])?);
    let title = table.column(&["title", "title", "disease name"])?;
    let (probability, qualifier) = (table.column(&["probability"])?, table.column(&["qualifier"])?);
    let frequency = table.column(&["frequency"])?;
    let (mut type_cells, mut category_cells) = (Cells::default(), Cells::default());
    let (mut entries, mut own_notes) = (Vec::<Entry>::new(), Notes::new(path));
    while table.advance()? {
        let (name, line) = (table.require(document)?, table.line());
        let continued = entries.pop_if(|last| last.name == name);
        let mut entry = continued.unwrap_or_else(|| Entry {
            name: name.to_owned(),
            title: String::new(),
            line,
            cells: Vec::new(),
        });
        if entry.title.is_empty() {
            table.get(title).clone_into(&mut entry.title);
        }
        match table.number(probability, 0.0..=1.0)?.is_none_or(|p| p >= reading.min_probability) {
            _ if annotations::is_negated(table.get(qualifier), table.get(frequency)) => own_notes
                .count(
                    "classifications with the qualifier NOT or a frequency of 0 were left out",
                    line,
                    name,
                ),
            true => {
                let ty = type_cells.number(&table, ty);
                entry
                    .cells
                    .extend(category.iter().map(|&own| (ty, category_cells.number(&table, own))));
            }
            false => own_notes.count(
                "classifications with a probability under --min-probability were left out",
                line,
                name,
            ),
        }
        entries.push(entry);
    }

    let (types, type_of) = type_cells.resolve(path, types, reading, &mut own_notes)?;
    let (categories, category_of) =
        category_cells.resolve(path, categories, reading, &mut own_notes)?;
    let mut dataset = Dataset::new(Ontology { types, categories });
    for Entry { name, title, line, cells } in entries {
        let facts = cells
            .into_iter()
            .flat_map(|(ty, category)| iproduct!(&type_of[ty], &category_of[category]));
        let facts = facts
            .map(|(&ty, &category)| Fact { ty, category })
            .unique()
            .take(MAX_CLASSIFICATIONS + 1);
        let id = dataset.classify(&name, facts);
        if dataset.document(id).facts.len() > MAX_CLASSIFICATIONS {
            let what = "the number of a document's classifications";
            return Err(Error::new(
                path,
                Some(line),
                Cause::Limit { what, limit: MAX_CLASSIFICATIONS },
            ));
        }
        if dataset.document(id).title.is_empty() {
            dataset.set_title(id, &title);
        }
    }
    notes.extend(own_notes);
    Ok(dataset)
}

/// The distinct cells of a column of concepts, each with its first line and its number of rows.
#[derive(Default)]
struct Cells(IndexMap<String, (usize, usize), FxBuildHasher>);

impl Cells {
    fn number(&mut self, table: &Table, column: Column) -> usize {
        let cell = table.get(column);
        let number = self
            .0
            .get_index_of(cell)
            .unwrap_or_else(|| self.0.insert_full(cell.into(), (table.line(), 0)).0);
        self.0[number].1 += 1;
        number
    }

    /// The taxonomy, and each cell's concepts.
    fn resolve<C: Concept>(
        &self,
        path: &Path,
        given: Option<Taxonomy<C>>,
        reading: &Reading,
        notes: &mut Notes,
    ) -> Result<(Taxonomy<C>, Vec<Vec<C>>), Error> {
        let is_whole = |cell: &str| given.as_ref().is_some_and(|own| own.get(cell).is_some());
        let lists = self.0.iter().filter(|(cell, _)| !is_whole(cell));
        let marked = |mark: &&str| {
            lists.clone().find(|(cell, _)| {
                cell.contains(mark) && !cell.starts_with('[') && list_items(cell).is_none()
            })
        };
        let found =
            ["\x1f", "|", ";", ","].into_iter().find_map(|mark| Some((mark, marked(&mark)?)));
        // Words are several names if they are known, or look like codes of which one also stands alone.
        let is_spaced = |cell: &str| {
            let words = cell.split(' ');
            cell.contains(' ')
                && match given {
                    Some(_) => words.clone().all(is_whole),
                    None => {
                        words.clone().all(|own| own.contains(['.', ':', '-', '_']))
                            && words.clone().any(|own| self.0.contains_key(own))
                    }
                }
        };
        let found = found.or_else(|| Some((" ", lists.clone().find(|own| is_spaced(own.0))?)));
        let separator = match (&reading.separator, found) {
            (Some(separator), _) => separator,
            (None, Some((mark @ ("," | " "), (cell, &(line, _))))) if given.is_none() => {
                let question = format!(
                    "'{cell:.80}' may be one {} or several; use --separator '{mark}' or --separator none",
                    C::KIND
                );
                return Err(Error::new(path, Some(line), Cause::Ambiguous(question)));
            }
            (None, found) => found.map_or("", |(mark, _)| mark),
        };
        let names = self.0.iter().map(|(cell, &(line, rows))| match cell.as_str() {
            cell if is_whole(cell) => vec![cell.into()],
            "" => Vec::new(),
            cell if is_missing(cell) => {
                (0..rows)
                    .for_each(|_| notes.count("cells were read as missing values", line, cell));
                Vec::new()
            }
            cell => split(cell, separator),
        });
        let names = names.collect_vec();
        let taxonomy = given.unwrap_or_else(|| Taxonomy::flat(names.iter().flatten()));

        let mut concepts = Vec::new();
        for (names, &(line, rows)) in names.iter().zip(self.0.values()) {
            let mut own = Vec::from_iter(names.is_empty().then_some(C::TOP));
            for name in names {
                match by_any_spelling(name, |own| taxonomy.get(own)) {
                    Some(concept) => own.push(concept),
                    None if reading.skip_unknown => (0..rows).for_each(|_| {
                        notes.count(
                            "classifications under unknown concepts were left out",
                            line,
                            name,
                        )
                    }),
                    None => {
                        _ = taxonomy
                            .find(name)
                            .map_err(|unknown| Error::new(path, Some(line), unknown))?
                    }
                }
            }
            concepts.push(own);
        }
        Ok((taxonomy, concepts))
    }
}

/// The names in a cell.
fn split<'a>(cell: &'a str, separator: &str) -> Vec<Cow<'a, str>> {
    let names = match list_items(cell) {
        Some(items) => {
            return items
                .iter()
                .map(|own| tidy(own.trim()).into_owned().into())
                .filter(|own: &Cow<str>| !own.is_empty())
                .collect();
        }
        None if cell.contains(LIST) => cell.split(LIST).collect(),
        None if separator.is_empty() => vec![cell],
        None => cell.split(separator).collect_vec(),
    };
    names.into_iter().map(str::trim).filter(|name| !name.is_empty()).map_into().collect()
}
