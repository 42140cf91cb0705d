//! The most specific clause of an example, and its generalization by further examples.

use itertools::{Itertools, izip};

use super::relational::{Argument, Condition, Database, Direction, Language, Query, Saturation};
use super::relational::{Test, TooSlow, Value, Variable};
use super::{Body, Ontology, truncation::lifts};

/// The bottom clause: all that the language can say of an example, with a variable for each value.
///
/// `None` if that takes more than `limit` relations, or four times as many conditions in all.
pub fn bottom_clause(
    ontology: &Ontology,
    database: &Database,
    language: &Language,
    example: &[Value],
    limit: usize,
) -> Option<Body> {
    let Saturation { values, facts, .. } = Saturation::new(database, language, example, limit)?;
    let variable = |key: (Value, usize)| {
        let in_head =
            izip!(example, &language.head).position(|(&value, own)| (value, own.ty) == key);
        in_head.map(Variable::Head).or_else(|| values.get_index_of(&key).map(Variable::Local))
    };
    let relations = facts.iter().map(|(&(relation, row), mode)| {
        let relation = database.relation(relation);
        let arguments = izip!(relation.row(row), &mode.places).map(|(&value, place)| {
            let variable =
                variable((value, place.ty)).filter(|_| place.direction != Direction::Constant);
            variable.map_or_else(
                || Argument::Constant(database.constant(value).clone()),
                Argument::Variable,
            )
        });
        Condition::Relation(relation.name.clone(), arguments.collect())
    });
    let tests = values.iter().flat_map(|(&key, place)| {
        let sorts = database.sorts(key.0).iter().map(|&fact| Test::Sort(fact.into()));
        let others = Test::of(database.constant(key.0)).filter(|test| match test {
            Test::OneOf(_) => place.is_nominal,
            _ => place.is_ordered,
        });
        sorts.chain(others).filter_map(move |test| Some(Condition::Test(variable(key)?, test)))
    });
    let conditions =
        relations.chain(tests).take(limit.saturating_mul(4).saturating_add(1)).collect_vec();
    (conditions.len() <= limit.saturating_mul(4)).then(|| Body::of_conditions(ontology, conditions))
}

/// The asymmetric lgg of a body and an example, after Muggleton, Santos and Tamaddoni-Nezhad.
///
/// It goes through the conditions in order and keeps each that still lets the example be proved. A
/// sort or a threshold that does not is widened until it does. Unlike Plotkin's [`lgg`](super::lgg),
/// the result is never larger than the body. Each proof may take `steps` steps.
pub fn asymmetric_lgg(
    ontology: &Ontology,
    database: &Database,
    body: &Body,
    example: &[Value],
    steps: usize,
) -> Result<Body, TooSlow> {
    let mut open = body.conditions().collect_vec();
    open.reverse();
    let (mut kept, mut proof) =
        (Vec::<Condition>::new(), Query::new(database, &[]).prove(example, steps)?);
    while let Some(condition) = open.pop() {
        let is_known = |own: Variable| proof.as_ref().is_some_and(|proof| proof.get(own).is_some());
        if !condition.variables().any(is_known) || kept.contains(&condition) {
            continue;
        }
        kept.push(condition);
        if let Some(longer) = Query::new(database, &kept).prove(example, steps)? {
            proof = Some(longer);
        } else if let Some(Condition::Test(variable, test)) = kept.pop() {
            let value = proof.as_ref().and_then(|proof| proof.get(variable));
            let own = value.into_iter().flat_map(|value| Test::of(database.constant(value)));
            let wider = match &test {
                Test::Sort(literal) => lifts(ontology, literal).map(Test::Sort).collect_vec(),
                _ => own.filter(|own| *own != test && test.implies(ontology, own)).collect(),
            };
            open.extend(wider.into_iter().map(|test| Condition::Test(variable, test)));
        }
    }
    Ok(Body::of_conditions(ontology, kept))
}
