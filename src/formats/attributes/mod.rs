//! Attribute tables, with a row for each example and a column for each attribute.

mod arff;
mod columns;
mod facts;
mod frame;
mod kinds;
mod reading;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::{Itertools, chain, izip};
use rand::Rng;

use super::{Cause, Error, Note, Notes, Reading, read_taxonomy, relations::unrelated};
use crate::dataset::{Dataset, DocumentId, Feedback, Kind, Label, Schema};
use crate::logic::Fact;
use crate::random::stream;
use crate::taxonomy::{Category, Taxonomy, Unknown};
pub use columns::{Columns, Values};
pub(super) use facts::read_attributes;
pub use frame::column_name;
pub(crate) use frame::plain;
use frame::{Column, Frame};

const MAX_CLASSES: usize = 100;
/// Whole weights count as so many copies of their rows, up to this mean.
const MAX_REPEATS: f64 = 20.0;

/// A CSV, TSV, JSON Lines or ARFF file, and how to read it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableFile {
    /// Where it is.
    pub path: PathBuf,
    /// The column of the classes. Without it, only the columns that `known` has are read.
    pub target: Option<String>,
    /// The one class to learn, against all others.
    pub positive: Option<String>,
    /// Columns whose kind is not to be inferred.
    pub kinds: Vec<(String, Kind)>,
    /// A taxonomy of nominal values.
    pub categories: Option<PathBuf>,
    /// The schema of a model that is to be applied.
    pub known: Option<Schema>,
    /// How the taxonomy is read.
    pub reading: Reading,
}

impl TableFile {
    /// Reads it as a dataset with a user for each class.
    ///
    /// The rows of `test` become documents too, whose labels are returned apart.
    pub fn read(
        &self,
        test: Option<&Path>,
        notes: &mut Vec<Note>,
    ) -> Result<(Dataset, Feedback), Error> {
        let known = self.known.iter().flat_map(|own| chain([&own.target], own.columns.keys()));
        let known = chain(&self.target, known).map(String::as_str).collect_vec();
        let frames =
            chain([&*self.path], test).map(|path| Frame::read(path, &self.reading.of(""), &known));
        let frames: Vec<_> = frames.try_collect()?;
        let categories =
            self.categories.as_ref().map(|path| read_taxonomy(path, &self.reading, notes));
        self.dataset(&frames, &categories.transpose()?.unwrap_or_default(), notes)
    }

    /// The same for a table in memory, whatever the path. Each row has a weight.
    ///
    /// As in scikit-learn, a row of weight 2 is the same as two rows. Of other than whole weights only the
    /// ratios matter.
    pub fn of_columns(
        &self,
        columns: &Columns,
        weights: &[f64],
        categories: &Taxonomy<Category>,
        notes: &mut Vec<Note>,
    ) -> Result<Dataset, Error> {
        if weights.len() != columns.rows
            || !weights.iter().all(|own| (0.0..f64::INFINITY).contains(own))
        {
            return Err(Error::new(
                &self.path,
                None,
                Cause::unexpected("a finite weight of at least 0 for each row", "others"),
            ));
        }
        let are_counts = weights.iter().all(|own| own.fract() == 0.0)
            && weights.iter().sum::<f64>() <= MAX_REPEATS * weights.len() as f64;
        let repeats = weights.iter().map(|&own| if are_counts { own as usize } else { 1 });
        let (mut dataset, _) =
            self.dataset(&[columns.frame(&repeats.collect_vec()).named()?], categories, notes)?;
        for label in dataset.feedback.values_mut().flatten().filter(|_| !are_counts) {
            label.weight = weights[label.document.index()];
        }
        Ok(dataset)
    }

    fn dataset(
        &self,
        frames: &[Frame],
        categories: &Taxonomy<Category>,
        notes: &mut Vec<Note>,
    ) -> Result<(Dataset, Feedback), Error> {
        if let Some(empty) = frames.iter().find(|own| own.rows() == 0) {
            return Err(empty.error(None, Cause::unexpected("rows below the header", "none")));
        }
        let schema = self.schema(&frames[0])?;
        let mut own_notes = Notes::new(&self.path);
        let is_named = |name: &String| {
            *name == schema.target || matches!(schema.columns.get(name), Some(Kind::Nominal(_)))
        };
        for column in frames[0].columns.iter().filter(|own| is_named(&own.name)) {
            kinds::note_namesakes(column, &mut own_notes);
        }
        notes.extend(own_notes);
        let mut dataset =
            Dataset::new(schema.ontology(
                categories,
                frames[1..].iter().flat_map(|own| nominal_values(&schema, own)),
            ));
        let each = izip!(frames, ["", "test "])
            .map(|(own, prefix)| add_rows(&mut dataset, &schema, own, prefix));
        let documents: Vec<_> = each.try_collect()?;

        let mut relations = unrelated(&dataset);
        relations.language.needs_types = true;
        for (frame, documents) in izip!(frames, &documents) {
            for (name, kind) in schema.columns.iter().filter(|own| *own.1 == Kind::Numeric) {
                let column = frame.find(name)?;
                kinds::stray(frame, column).map_or(Ok(()), Err)?;
                facts::relate(&mut relations, name, kind, column, |row| Some(documents[row]));
            }
        }
        dataset.relate(relations);

        let mut labels =
            izip!(frames, &documents).map(|(frame, own)| self.labels(&schema, frame, own, notes));
        let (training, test) = (labels.next(), labels.next());
        (dataset.feedback, dataset.schema) = (training.unwrap_or_default(), Some(schema));
        Ok((dataset, test.unwrap_or_default()))
    }

    fn schema(&self, frame: &Frame) -> Result<Schema, Error> {
        let mut schema = self.known.clone().unwrap_or_default();
        // Whether the model needs a column that is not there shows when its clauses are read.
        schema.columns.retain(|name, kind| *kind == Kind::Ignored || frame.get(name).is_some());
        if let Some(target) = &self.target {
            let target = frame.find(target)?;
            schema.columns.shift_remove(&target.name);
            (schema.target, schema.classes) = (target.name.clone(), self.classes(frame, target)?);
        }
        let given = self.kinds.iter().map(|(name, kind)| Ok((&frame.find(name)?.name, kind)));
        let given: IndexMap<_, _> = given.collect::<Result<_, Error>>()?;
        let mut columns = IndexMap::new();
        let is_open = self.target.is_some() || self.known.is_none();
        for column in frame.columns.iter().filter(|own| own.name != schema.target) {
            let kind = match (given.get(&column.name), schema.columns.get(&column.name)) {
                (Some(&kind), _) | (None, Some(kind)) => kind.clone(),
                (None, None) if is_open => kinds::inferred(frame, column)?,
                (None, None) => continue,
            };
            let kind =
                if let Kind::Nominal(_) = kind { Kind::Nominal(sorted(column)) } else { kind };
            columns.insert(column.name.clone(), kind);
        }
        let known = std::mem::replace(&mut schema.columns, columns);
        schema.extend(known);
        Ok(schema)
    }

    fn classes(&self, frame: &Frame, target: &Column) -> Result<Vec<String>, Error> {
        let (classes, name) = (sorted(target), &target.name);
        let is_measured = classes.len() > kinds::FEW
            && classes.iter().any(|own| kinds::number(own).is_some_and(|own| own.fract() != 0.0));
        if is_measured || !(2..=MAX_CLASSES).contains(&classes.len()) {
            let expected = format!("2 to {MAX_CLASSES} classes in column '{name}'");
            let found = crate::text::count(
                classes.len(),
                if is_measured { "measurement" } else { "value" },
            );
            return Err(frame.error(None, Cause::unexpected(expected, found)));
        }
        match self.positive.as_deref().map(plain) {
            Some(own) if !classes.iter().any(|class| class == own) => {
                Err(frame
                    .error(None, Unknown::among("class", own, classes.iter().map(String::as_str))))
            }
            Some(own) if classes.len() > 2 => Ok(vec![own.to_owned(), format!("not {own}")]),
            _ => Ok(classes),
        }
    }

    fn labels(
        &self,
        schema: &Schema,
        frame: &Frame,
        documents: &[DocumentId],
        notes: &mut Vec<Note>,
    ) -> Feedback {
        let Some(target) = frame.get(&schema.target) else { return Feedback::new() };
        let mut own_notes = Notes::new(&frame.path);
        for _ in target.present().count()..frame.rows() {
            own_notes.count("rows without a class have no label", 1, &schema.target);
        }
        notes.extend(own_notes);
        let positive = self.positive.as_deref().map(plain);
        let learned = schema.classes.iter().filter(|&own| positive.is_none_or(|only| only == own));
        let labels = |class: &String| {
            let own = target.values.get_index_of(&**class);
            let each =
                target.present().map(|(row, value)| Label::new(documents[row], Some(value) == own));
            (class.clone(), each.collect())
        };
        learned.map(labels).collect()
    }
}

/// Adds a document for each row. It is named by an id column that tells all rows apart, or else by its number.
fn add_rows(
    dataset: &mut Dataset,
    schema: &Schema,
    frame: &Frame,
    prefix: &str,
) -> Result<Vec<DocumentId>, Error> {
    let (ontology, mut facts) = (dataset.ontology(), vec![Vec::new(); frame.rows()]);
    for (name, _) in schema.columns.iter().filter(|own| matches!(own.1, Kind::Nominal(_))) {
        let column = frame.find(name)?;
        let fact = |value| {
            Some(Fact { ty: ontology.types.get(name)?, category: ontology.categories.get(value)? })
        };
        let each = column.values.iter().map(|own| fact(own)).collect_vec();
        column.present().for_each(|(row, value)| facts[row].extend(each[value]));
    }
    let ids =
        schema.columns.iter().filter(|own| *own.1 == Kind::Id).filter_map(|own| frame.get(own.0));
    let ids = { ids }.find(|own| own.values.len() == frame.rows());
    let name =
        |row: usize| ids.map_or_else(|| (row + 1).to_string(), |own| own.values[row].to_string());
    let rows = facts.into_iter().enumerate();
    let documents = rows
        .map(|(row, facts)| dataset.classify(&format!("{prefix}{}", name(row)), facts))
        .collect_vec();
    izip!(&documents, ranks(schema, frame)).for_each(|(&own, rank)| dataset.set_rank(own, rank));
    Ok(documents)
}

/// A hash of what each row says, by which rows are ordered wherever they stand in the file.
fn ranks(schema: &Schema, frame: &Frame) -> Vec<u64> {
    let mut ranks = vec![0u64; frame.rows()];
    let mut add = |name: &str, hash: &dyn Fn(&str) -> u64| {
        let Some(column) = frame.get(name) else { return };
        let hashes = column.values.iter().map(|own| hash(own)).collect_vec();
        column
            .present()
            .for_each(|(row, value)| ranks[row] = ranks[row].wrapping_add(hashes[value]));
    };
    let of_text = |value: &str| stream(0, value).next_u64();
    for (name, kind) in
        schema.columns.iter().filter(|own| matches!(own.1, Kind::Numeric | Kind::Nominal(_)))
    {
        add(name, &|value| {
            let number = kinds::number(value).filter(|_| *kind == Kind::Numeric);
            stream(number.map_or_else(|| of_text(value), |own| (own + 0.0).to_bits()), name)
                .next_u64()
        });
    }
    // Rows that say the same are told apart by their classes.
    add(&schema.target, &of_text);
    ranks
}

fn nominal_values<'a>(schema: &'a Schema, frame: &'a Frame) -> impl Iterator<Item = &'a str> {
    let names = schema.columns.iter().filter(|own| matches!(own.1, Kind::Nominal(_)));
    names.filter_map(|own| frame.get(own.0)).flat_map(|own| &own.values).map(|own| &**own)
}

fn sorted(column: &Column) -> Vec<String> {
    column.values.iter().map(ToString::to_string).sorted().collect()
}
