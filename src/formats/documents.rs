//! Reads classified documents.

use std::{borrow::Cow, path::Path};

use indexmap::IndexMap;
use itertools::{Itertools, iproduct};
use rustc_hash::FxBuildHasher;

use super::table::{Column, Table, is_missing, list_items, without_zero_fraction};
use super::{Cause, Error, Note, Notes, Reading, files::tidy, taxonomy::local_name};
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
    let (mut table, [document, category]) =
        Table::open(path, reading, [&["document"], &["category", "category", "categories"]])?;
    let (ty, title) = (table.column(&["type"])?, table.column(&["title"])?);
    let probability = table.column(&["probability"])?;
    let qualifier = table.column(&["qualifier"])?;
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
            // Annotations of genes and diseases say so what does not hold.
            _ if table.get(qualifier).split('|').contains("NOT") => {
                own_notes.count("classifications with the qualifier NOT were left out", line, name)
            }
            true => entry
                .cells
                .push((type_cells.number(&table, ty), category_cells.number(&table, category))),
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
        let separator = match (&reading.separator, found) {
            (Some(separator), _) => separator,
            (None, Some((",", (cell, &(line, _))))) if given.is_none() => {
                let question = format!(
                    "'{cell:.80}' may be one {} or several; use --separator , or --separator none",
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
                match taxonomy
                    .get(name)
                    .or_else(|| taxonomy.get(without_zero_fraction(name)))
                    .or_else(|| taxonomy.get(local_name(name)).filter(|_| name.contains("://")))
                {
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
        None if cell.contains(Table::LIST) => cell.split(Table::LIST).collect(),
        None if separator.is_empty() => vec![cell],
        None => cell.split(separator).collect_vec(),
    };
    names.into_iter().map(str::trim).filter(|name| !name.is_empty()).map_into().collect()
}
