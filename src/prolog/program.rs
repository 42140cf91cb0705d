//! A model as a program that needs nothing else.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::notation::{Notation, Style};
use crate::dataset::Document;
use crate::logic::{Fact, Literal, Ontology};
use crate::model::{Definition, Head, Model};
use crate::taxonomy::{Concept, Taxonomy};

const RUNTIME: &str = include_str!("../../prolog/runtime.pl");
const UTF8: &str = include_str!("../../prolog/utf8.pl");

/// The program that defines `pinterest/3`, `ninterest/3` and `score/3` for a model, with a
/// `document/2` fact for each of `documents`.
pub fn export<'a>(
    ontology: &Ontology,
    model: &Model,
    documents: impl IntoIterator<Item = Document<'a>>,
) -> String {
    let notation = Notation::styled(ontology, model, Style::Atoms);
    let documents = documents.into_iter().map(|d| (d.name.to_owned(), d.facts));
    program(notation, documents, |_| true)
}

/// `occurs` says which categories the is-a table must know.
pub(super) fn program<'a>(
    notation: Notation,
    documents: impl Iterator<Item = (String, &'a [Fact])>,
    occurs: impl Fn(usize) -> bool,
) -> String {
    let Notation { ontology, model, .. } = notation;
    let users = model.users();
    let mut lines = vec!["% ---- Model ----\n".to_owned()];
    for (name, definition) in model.definitions() {
        if let Definition::Any(_) = definition {
            lines.push(notation.definition(name, definition));
        }
    }
    lines.extend(users.iter().map(|(user, model)| notation.bias(user, model.bias)));
    // Some systems lose the clauses of a predicate that another one interrupts.
    for (head, (user, model)) in Head::BOTH.into_iter().cartesian_product(users) {
        let clauses = model.clauses.iter().filter(|clause| clause.head == head);
        lines.extend(clauses.map(|clause| format!("\n{}", notation.clause(user, clause))));
    }

    let clauses = users.values().flat_map(|model| &model.clauses);
    let named = clauses.flat_map(|c| c.body.literals()).flat_map(Literal::facts);
    let (types, categories) = named.map(|fact| (fact.ty, fact.category)).unzip();
    lines.push(
        "\n% ---- For each concept that the clauses name, the ids at or below it ----\n".into(),
    );
    lines.extend(table(notation, &ontology.types, types, |_| true));
    lines.extend(table(notation, &ontology.categories, categories, occurs));

    lines.push("\n% ---- Documents ----\n".into());
    lines.extend(documents.map(|(name, facts)| {
        let facts = facts.iter().map(|&fact| notation.fact(fact)).format(", ");
        format!("document({}, [{facts}]).", notation.name(&name))
    }));

    let text = lines.join("\n");
    let encoding = if text.is_ascii() { "" } else { UTF8 };
    format!("{RUNTIME}\n{encoding}\n{text}\n")
}

/// Defines `type_over/2` or `category_over/2`. Walking the edges would take exponential time in a
/// DAG, and only first arguments are indexed, so each named concept gets a predicate of facts.
fn table<C: Concept>(
    notation: Notation,
    taxonomy: &Taxonomy<C>,
    named: BTreeSet<C>,
    occurs: impl Fn(usize) -> bool,
) -> Vec<String> {
    let kind = C::KIND;
    // The first rule keeps the predicate defined when no other is needed.
    let (mut rules, mut facts) = (vec![format!("{kind}_over('_', '_').")], Vec::new());
    for (number, high) in (1..).zip(named.into_iter().filter(|&concept| concept != C::TOP)) {
        let name = notation.concept(taxonomy, high);
        rules.push(format!("{kind}_over({name}, Low) :- {kind}_{number}(Low)."));
        let lows = taxonomy
            .descendants(high)
            .into_iter()
            .filter(|&low| low == high || occurs(low.index()));
        facts.extend(lows.map(|low| format!("{kind}_{number}({}).", notation.id(taxonomy, low))));
    }
    rules.extend(facts);
    rules
}
