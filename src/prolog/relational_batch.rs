//! Has one machine prove first-order clauses.
//!
//! Scryer indexes only first arguments and slows down with long atoms. So each goal gets a table of
//! its own with a bound argument in front, of the rows that the examples can reach, under short names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::{Itertools, izip};
use rustc_hash::FxHashSet;

use super::engine::{Engine, ITEMS_PER_QUERY};
use super::notation::{Notation, Style};
use super::{CheckError, atom::Atom, program::program};
use crate::dataset::{Dataset, DocumentId, Relations, Target};
use crate::deadline::Deadline;
use crate::logic::Body;
use crate::logic::relational::{Argument, Condition, Constant, Database, Test, Value, Variable};
use crate::model::{Clause, Head, Model, UserModel};

const DRIVER: &str = include_str!("../../prolog/check_relations.pl");

/// The rows to load, by relation and by the position that comes first.
type Tables = BTreeMap<(usize, usize), BTreeSet<u32>>;

/// For each body, whether it covers each of its documents, as far as the deadline allows.
pub(super) fn prove(
    dataset: &Dataset,
    probes: &[(&Body, Vec<DocumentId>)],
    deadline: Deadline,
) -> Result<Vec<Vec<bool>>, CheckError> {
    let Some(relations) =
        dataset.relations().filter(|_| !probes.is_empty() && !deadline.has_passed())
    else {
        return Ok(Vec::new());
    };
    let (Relations { database, arguments, .. }, ontology) = (&**relations, dataset.ontology());
    let (mut model, mut tables, mut sorted) =
        (Model::default(), Tables::new(), FxHashSet::default());
    model.target = Some(Target { name: "e".into(), arity: relations.language.head.len() });
    for (number, (body, documents)) in probes.iter().enumerate() {
        let mut reached = HashMap::<_, FxHashSet<_>>::new();
        for (position, &value) in
            documents.iter().flat_map(|own| arguments[own.index()].iter().enumerate())
        {
            reached.entry(Variable::Head(position)).or_default().insert(value);
        }
        let conditions = body
            .conditions()
            .map(|own| reach(database, own, &mut reached, &mut tables, &mut sorted));
        let clause =
            Clause::new(Head::Pinterest, Body::of_conditions(ontology, conditions.collect_vec()));
        model.insert(ontology, &number.to_string(), UserModel::new(vec![clause]))?;
    }

    let objects = izip!(dataset.documents(), arguments).filter(|(_, own)| sorted.contains(&own[0]));
    let objects =
        objects.map(|(document, own)| (short(database, own[0]).to_string(), document.facts));
    let mut text =
        program(Notation::styled(ontology, &model, Style::Numbers), objects, |_| true) + DRIVER;
    for (&(relation, first), rows) in &tables {
        let name = format!("r{relation}_{first}");
        text += &format!(":- dynamic({name}/{}).\n", database.relation(relation).arity)
            .repeat(usize::from(rows.is_empty()));
        for &row in rows {
            let mut row = database
                .relation(relation)
                .row(row)
                .iter()
                .map(|&own| short(database, own))
                .collect_vec();
            row.swap(0, first);
            text += &format!("{}.\n", Atom(&name).applied(row));
        }
    }
    let engine = Engine::consult(text, String::new())?;
    let each = probes.iter().enumerate().map(|(number, (_, documents))| {
        let chunks = documents.chunks(ITEMS_PER_QUERY).take_while(|_| !deadline.has_passed()).map(
            |documents| {
                let examples = documents.iter().map(|own| {
                    Atom("e")
                        .applied(arguments[own.index()].iter().map(|&own| short(database, own)))
                });
                engine.digits(
                    format!("covered([{}],{number},Covers).", examples.format(",")),
                    documents.len(),
                )
            },
        );
        chunks.flatten_ok().try_collect()
    });
    Ok(each.try_collect()?)
}

/// The condition under its short names. It notes the rows and the objects that it may meet, by
/// its constants and one bound argument.
fn reach(
    database: &Database,
    condition: Condition,
    reached: &mut HashMap<Variable, FxHashSet<Value>>,
    tables: &mut Tables,
    sorted: &mut FxHashSet<Value>,
) -> Condition {
    let renamed = |own: &Constant| {
        database.value(own.text()).map_or(Constant::new("absent"), |own| short(database, own))
    };
    let (name, mut arguments) = match condition {
        Condition::Relation(name, arguments) => (name, arguments),
        Condition::Test(variable, Test::OneOf(members)) => {
            return Condition::Test(variable, Test::OneOf(members.iter().map(renamed).collect()));
        }
        Condition::Test(variable, ref test) => {
            sorted.extend(
                reached
                    .get(&variable)
                    .into_iter()
                    .flatten()
                    .filter(|_| matches!(test, Test::Sort(_))),
            );
            return condition;
        }
    };
    let Some(number) = database.find(&name, arguments.len()).filter(|_| !arguments.is_empty())
    else {
        return Condition::Relation("fail".into(), Vec::new());
    };
    let relation = database.relation(number);
    let bound = arguments.iter().enumerate().filter_map(|(position, own)| match own {
        Argument::Variable(own) => Some((position, reached.get(own)?)),
        Argument::Constant(_) => None,
    });
    let (first, mut rows) = match bound.max_by_key(|&(position, _)| relation.distinct(position)) {
        Some((first, values)) => (
            first,
            values
                .iter()
                .flat_map(|&own| relation.candidates([(first, own)].into_iter()))
                .copied()
                .collect(),
        ),
        None => (0, Vec::from_iter(0..relation.len() as u32)),
    };
    for (position, argument) in arguments.iter().enumerate() {
        if let Argument::Constant(own) = argument {
            let value = database.value(own.text());
            rows.retain(|&row| Some(relation.row(row)[position]) == value);
        }
    }
    for (position, argument) in arguments.iter_mut().enumerate() {
        match argument {
            Argument::Variable(own) => {
                _ = reached.entry(*own).or_insert_with(|| {
                    rows.iter().map(|&row| relation.row(row)[position]).collect()
                })
            }
            Argument::Constant(own) => *own = renamed(own),
        }
    }
    tables.entry((number, first)).or_default().extend(rows);
    arguments.swap(0, first);
    Condition::Relation(format!("r{number}_{first}").into(), arguments)
}

/// A number as it is, and anything else as an atom that fits into one of the engine's cells.
fn short(database: &Database, value: Value) -> Constant {
    if !database.number(value).is_nan() {
        return database.constant(value).clone();
    }
    let digits =
        (0..5).map(|place| char::from_digit((value >> (5 * place)) % 32, 32).unwrap_or('0'));
    // The first letter takes the bits that are left, and starts no operator's name.
    let first = ["j", "k", "q", "y", "z"][(value >> 25) as usize % 5];
    Constant::new(format!("{first}{}", digits.format("")))
}
