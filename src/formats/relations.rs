//! Relations between documents and other objects, as rows of `relation from to`.

use std::path::Path;

use itertools::Itertools;

use super::{Error, Reading, table::Table, tsv};
use crate::dataset::{Dataset, Relations};
use crate::logic::relational::{Database, Direction, Language, Mode, Place};
use crate::prolog::{float, portable_atom};

/// What a relation leads to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Object {
    Name(String),
    /// As Prolog writes it.
    Number(String),
}

impl Object {
    /// As Prolog writes it.
    pub fn text(self) -> String {
        match self {
            Self::Name(name) => portable_atom(&name),
            Self::Number(number) => number,
        }
    }

    pub fn parsed(text: &str) -> Self {
        match (text.parse::<i64>(), text.parse::<f64>()) {
            (Ok(integer), _) => Self::Number(integer.to_string()),
            (_, Ok(number)) if number.is_finite() => Self::Number(float(number)),
            _ => Self::Name(text.to_owned()),
        }
    }
}

/// Cells are numbers in a relation that leads to anything but documents. An empty cell is no fact.
pub(super) fn read_relations(
    path: &Path,
    reading: &Reading,
    dataset: &mut Dataset,
) -> Result<(), Error> {
    let reading = &reading.of("relations");
    let (mut table, [relation, from, to]) =
        Table::open(path, reading, [&["relation"], &["from"], &["to"]])?;
    let mut rows = Vec::new();
    while table.advance()? {
        let row = [table.require(relation)?, table.require(from)?, table.get(to)];
        rows.extend(
            (!super::table::is_missing(row[2]) || dataset.get(row[2]).is_some())
                .then(|| row.map(str::to_owned)),
        );
    }
    let objects = rustc_hash::FxHashSet::from_iter(rows.iter().map(|[_, from, _]| from));
    let others = rows.iter().filter(|[.., to]| !objects.contains(to) && dataset.get(to).is_none());
    let others = others.counts_by(|[relation, ..]| relation);
    let sizes = rows.iter().counts_by(|[relation, ..]| relation);
    let rows = rows.iter().map(|[relation, from, to]| {
        let is_of_objects = 2 * others.get(relation).unwrap_or(&0) < sizes[relation];
        (
            relation.clone(),
            from.clone(),
            if is_of_objects { Object::Name(to.clone()) } else { Object::parsed(to) },
        )
    });
    relate(dataset, rows.collect());
    Ok(())
}

/// Gives the dataset these relations, and the language that suits them.
pub(super) fn relate(dataset: &mut Dataset, rows: Vec<(String, String, Object)>) {
    dataset.relate(relations(dataset, rows));
}

/// The documents as objects, without a relation yet.
pub(super) fn unrelated(dataset: &Dataset) -> Relations {
    relations(dataset, Vec::new())
}

/// The number of the relation `name(Document, Value)`, which gets a mode if it has none.
pub(super) fn attribute(
    Relations { database, language, .. }: &mut Relations,
    name: &str,
    is_ordered: bool,
) -> usize {
    let relation = database.declare(&name.into(), 2);
    if language.modes.iter().all(|mode| mode.relation != relation) {
        // A type of its own, since the values of two attributes are equal only by chance.
        let ty = usize::MAX - relation;
        let value = Place { direction: Direction::Output, ty, is_nominal: !is_ordered, is_ordered };
        let subject = Place::new(Direction::Input, language.head.first().map_or(0, |own| own.ty));
        language.modes.push(Mode { relation, places: vec![subject, value] });
    }
    relation
}

fn relations(dataset: &Dataset, mut rows: Vec<(String, String, Object)>) -> Relations {
    let mut database = Database::default();
    // Sorted, so that the order of rows has no say in what is learned.
    dataset
        .documents_by_name()
        .iter()
        .for_each(|own| _ = database.intern(&portable_atom(own.name)));
    rows.sort_unstable();
    rows.dedup();
    for (name, from, to) in rows {
        let relation = database.declare(&name.into(), 2);
        let row = [portable_atom(&from), to.text()].map(|text| database.intern(&text));
        database.insert(relation, &row);
    }
    let arguments = dataset
        .documents()
        .map(|own| vec![database.intern(&portable_atom(own.name))])
        .collect_vec();
    let language =
        Language::inferred(&database, &arguments, &Vec::from_iter(0..database.relations().len()));
    Relations {
        database,
        language,
        arguments,
        target: None,
        derived: Vec::new(),
        rules: String::new(),
    }
}

/// The table of a dataset's relations; that of a task has no rows.
pub(super) fn relations_table(dataset: &Dataset) -> String {
    let databases = dataset.relations().filter(|own| own.target.is_none()).map(|own| &own.database);
    let rows = databases.into_iter().flat_map(|database| {
        let cell = |value| super::syntax::name_in(database.constant(value).text());
        database.relations().flat_map(move |own| {
            own.rows().map(move |row| [own.name.to_string(), cell(row[0]), cell(row[1])])
        })
    });
    tsv([["relation", "from", "to"].map(String::from)].into_iter().chain(rows))
}
