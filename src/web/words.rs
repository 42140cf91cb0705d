//! Clause bodies in plain words.

use itertools::Itertools;

use crate::logic::{Body, Class, Literal, Ontology};
use crate::prolog::Notation;
use crate::taxonomy::Concept;

/// Completes "documents ...", as in "of type shop about diving, and about sailing or rowing".
pub(super) fn body(ontology: &Ontology, notation: &Notation, body: &Body) -> String {
    let joins = body.literals().chunk_by(|a, b| a.ty == b.ty).map(|own| join(ontology, own));
    let conditions =
        body.is_relational().then(|| format!("for which {}", notation.conditions(body).join(", ")));
    let joins = joins.chain(conditions);
    if body.is_empty() { "of any kind".to_owned() } else { joins.format(", and ").to_string() }
}

/// Literals of one type.
pub(super) fn join(Ontology { types, categories }: &Ontology, literals: &[Literal]) -> String {
    let class = |class: &Class| {
        let members = class.members().iter().map(|&own| categories.label(own)).join(" or ");
        if class.is_invented() && literals.len() > 1 {
            format!("either {members}")
        } else {
            members
        }
    };
    let classes =
        literals.iter().map(|own| &own.class).filter(|own| own.members() != [Concept::TOP]);
    let topics = Some(classes.map(class).join(" and ")).filter(|topics| !topics.is_empty());
    let ty = literals.first().map(|own| own.ty).filter(|&ty| ty != Concept::TOP);
    let parts = [
        ty.map(|ty| format!("of type {}", types.label(ty))),
        topics.map(|own| format!("about {own}")),
    ];
    parts.into_iter().flatten().join(" ")
}
