//! The facts in which a model keeps its table's classes and columns.

use itertools::{Itertools, chain};

use crate::dataset::{Kind, Schema};
use crate::formats::syntax::{Mistake, Shape, Term};
use crate::prolog::Atom;

/// Each fact with its predicate, and its first argument.
pub(super) fn facts(schema: &Schema) -> impl Iterator<Item = (&'static str, &str, String)> {
    let list = |names: &[String]| format!("[{}]", names.iter().map(|own| Atom(own)).format(", "));
    let columns = schema.columns.iter().map(move |(name, kind)| match kind {
        Kind::Nominal(values) if !values.is_empty() => ("column", name, list(values)),
        other => ("column", name, other.name().to_owned()),
    });
    let all = chain([("classes", &schema.target, list(&schema.classes))], columns);
    all.map(|(functor, name, rest)| {
        (functor, &**name, format!("{functor}({}, {rest}).", Atom(name)))
    })
}

/// Takes in a fact `classes/2` or `column/2`.
pub(super) fn declare(
    schema: &mut Schema,
    functor: &str,
    [name, rest]: &[Term; 2],
) -> Result<(), Mistake> {
    let names =
        |items: &[Term]| items.iter().map(|own| own.name().map(str::to_owned)).try_collect();
    let kind = match (&rest.shape, rest.name()) {
        (Shape::List(items, None), _) => Kind::Nominal(names(items)?),
        (_, Ok("numeric")) => Kind::Numeric,
        (_, Ok("nominal")) => Kind::Nominal(Vec::new()),
        (_, Ok("id")) => Kind::Id,
        (_, Ok("ignored")) => Kind::Ignored,
        _ => return Err(rest.instead_of("a list of values, nominal, numeric, id or ignored")),
    };
    match (functor, kind) {
        ("column", kind) => _ = schema.columns.insert(name.name()?.to_owned(), kind),
        (_, Kind::Nominal(classes)) if classes.len() > 1 && classes.iter().all_unique() => {
            (schema.target, schema.classes) = (name.name()?.to_owned(), classes);
        }
        _ => return Err(rest.instead_of("a list of several classes")),
    }
    Ok(())
}
