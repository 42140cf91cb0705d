//! Writes a model as JSON.

use itertools::Itertools;
use serde_json::{Value, json};

use super::version;
use crate::logic::{Literal, Ontology};
use crate::model::{Clause, Definition, Model};
use crate::prolog::Notation;
use crate::taxonomy::{Concept, Taxonomy};

/// The users with their clauses. A literal has a `type` and the `categories` of which one must hold.
/// A first-order clause also has its `conditions`, as Prolog goals.
pub fn model_json(model: &Model, ontology: &Ontology) -> Value {
    let literal = |Literal { ty, class }: &Literal| {
        json!({
            "type": concept(&ontology.types, *ty),
            "categories": class.members().iter().map(|&c| concept(&ontology.categories, c)).collect_vec(),
            "invented": model.name(&Definition::Any(class.clone())),
        })
    };
    let clause = |Clause { head, aspect, weight, body, pinned, borrowed, .. }: &Clause| {
        let literals = body.literals().iter().map(literal).collect_vec();
        let mut clause = json!({ "head": head.name(), "aspect": aspect, "weight": weight, "pinned": pinned, "borrowed": borrowed, "literals": literals });
        if body.is_relational() {
            clause["conditions"] = Notation::new(ontology, model).conditions(body).into();
        }
        clause
    };
    let users = model.users().iter().map(|(user, model)| {
        json!({ "user": user, "bias": model.bias, "clauses": model.clauses.iter().map(clause).collect_vec() })
    });
    let mut all = json!({ "oyster_model": version(model), "users": users.collect_vec() });
    if !model.shares.is_empty() {
        all[crate::dataset::SHARE] = json!(model.shares);
    }
    all
}

fn concept<C: Concept>(taxonomy: &Taxonomy<C>, concept: C) -> Value {
    json!({ "id": taxonomy.id(concept), "label": taxonomy.label(concept) })
}
