//! Types and modes, read off the facts where nobody has declared them.

use std::cmp::Reverse;

use itertools::{Itertools, chain};
use rustc_hash::FxHashSet;

use super::database::Database;
use super::language::{Direction, Language, Mode, Place};
use super::relation::Value;

/// A column's values are tested against constants if each occurs so often on average.
const REPEATS: usize = 3;
/// Nobody has shaped the relations to the task, so ways may be longer than with declared modes.
const DEPTH: usize = 4;

impl Language {
    /// The language over some relations, for examples with these arguments.
    ///
    /// Columns that share most of their values are of one type. Past a relation's first column,
    /// values that repeat may be named, and numbers that identify nothing may be compared.
    pub fn inferred(database: &Database, examples: &[Vec<Value>], relations: &[usize]) -> Self {
        let arity = examples.iter().map(Vec::len).max().unwrap_or(0);
        let of_head = (0..arity).map(|position| {
            (examples.iter().filter_map(|own| own.get(position).copied()).collect(), position == 0)
        });
        let of_relations = relations.iter().map(|&own| database.relation(own)).flat_map(|own| {
            (0..own.arity)
                .map(|position| (own.domain(position).collect(), position == 0 && own.arity > 1))
        });
        let (domains, is_key): (Vec<_>, Vec<_>) = chain(of_head, of_relations).unzip();
        let types = types(database, &domains);
        let keys = FxHashSet::from_iter(is_key.iter().positions(|&own| own).map(|own| types[own]));

        let mut columns = types.iter().zip(&domains);
        let mut place = |direction, position: usize, rows: usize| {
            let (&ty, domain) = columns.next().expect("each column has a type");
            let has_numbers = domain.iter().any(|&value| !database.number(value).is_nan());
            let is_nominal = position > 0 && REPEATS * domain.len() <= rows;
            Place {
                direction,
                ty,
                is_nominal,
                is_ordered: position > 0 && has_numbers && !keys.contains(&ty),
            }
        };
        let head = (0..arity).map(|own| place(Direction::Input, own, examples.len())).collect();
        let modes = relations.iter().flat_map(|&relation| {
            let own = database.relation(relation);
            let places =
                (0..own.arity).map(|position| place(Direction::Output, position, own.len()));
            Mode { relation, places: places.collect() }.directed(database)
        });
        Self { depth: DEPTH, ..Self::new(head, modes.collect()) }
    }
}

/// Each column, the largest first, joins the type that it resembles most among those that have half
/// of its values. Numbers coincide by chance, so they must also be a fair part of the type.
fn types(database: &Database, domains: &[FxHashSet<Value>]) -> Vec<usize> {
    let (mut types, mut members) = (vec![0; domains.len()], Vec::<FxHashSet<Value>>::new());
    for (column, domain) in domains.iter().enumerate().sorted_by_key(|own| Reverse(own.1.len())) {
        let is_numeric = domain.iter().all(|&value| !database.number(value).is_nan());
        let likenesses = members.iter().enumerate().filter_map(|(ty, values)| {
            let common = domain.intersection(values).count();
            let jaccard = common as f64 / (domain.len() + values.len() - common).max(1) as f64;
            (2 * common >= domain.len().max(1) && (!is_numeric || jaccard > 0.2))
                .then_some((jaccard, ty))
        });
        types[column] =
            likenesses.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(members.len(), |own| own.1);
        members.resize_with(members.len().max(types[column] + 1), Default::default);
        members[types[column]].extend(domain);
    }
    types
}
