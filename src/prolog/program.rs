//! A model as a program that needs nothing else.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::atom::Atom;
use super::notation::{Notation, Style};
use crate::dataset::{Dataset, Document, SHARE};
use crate::logic::relational::{Database, Variable};
use crate::logic::{Body, Fact, Literal, Ontology};
use crate::model::{Definition, Head, Model};
use crate::taxonomy::{Concept, Taxonomy};

const RUNTIME: &str = include_str!("../../prolog/runtime.pl");
/// What the runtime, the standard or one of the three systems defines, and a task may too.
const TAKEN: &str = "a_CxT bias classified document invented log_odds ninterest one_of pinterest proves \
    reason score sum_of_weights type_is_a type_over category_over weight body_weight \
    append arg assert atom atomic between call callable close compare compound delete float flatten \
    format functor get ground halt integer is_list last length list max_list member memberchk min_list \
    msort name nl nonvar nth nth0 nth1 number once open permutation plus prefix print put read repeat \
    reverse see select shell skip sleep sort string sublist subtract succ suffix sum_list system tab \
    tell throw var write";
const UTF8: &str = include_str!("../../prolog/utf8.pl");

/// The program that defines `pinterest/3`, `ninterest/3` and `score/3` for a model, with a
/// `document/2` fact for each of `documents`.
pub fn export<'a>(
    ontology: &Ontology,
    model: &Model,
    documents: impl IntoIterator<Item = Document<'a>>,
) -> String {
    let notation = Notation::styled(ontology, model, Style::Atoms);
    let documents = documents.into_iter().map(|own| (subject(notation, own), own.facts));
    program(notation, documents, |_| true) + &definition(notation) + &shares(notation)
}

/// The same with all of a dataset's documents, relations and rules, so that it needs nothing else.
///
/// A predicate whose name is taken gets `bk_` before it.
pub fn export_with_background(dataset: &Dataset, model: &Model) -> String {
    let notation = Notation {
        predicate: exported_name,
        ..Notation::styled(dataset.ontology(), model, Style::Atoms)
    };
    let documents = dataset.documents().map(|own| (subject(notation, own), own.facts));
    let mut rest = definition(notation) + &shares(notation);
    if let Some(relations) = dataset.relations() {
        let (database, target) = (&relations.database, relations.target.as_ref());
        let is_target =
            |name, arity| target.is_some_and(|own| (&own.name, own.arity) == (name, arity));
        let given = database.relations().enumerate().filter(|(number, own)| {
            !relations.derived.contains(number)
                && !is_target(&own.name, own.arity)
                && (model.shares.is_empty() || *own.name != *SHARE)
        });
        rest += "\n% ---- Background ----\n\n";
        for (number, own) in given {
            let is_named = relations.language.modes.iter().any(|mode| mode.relation == number);
            if own.is_empty() && is_named {
                rest +=
                    &format!(":- dynamic({}/{}).\n", Atom(&exported_name(&own.name)), own.arity);
            }
            rest += &facts(database, number, exported_name);
        }
        rest += &relations.rules;
    }
    let text = program(notation, documents, |_| true);
    let encoding = if text.is_ascii() && !rest.is_ascii() { UTF8 } else { "" };
    format!("{text}{encoding}{rest}")
}

fn shares(notation: Notation) -> String {
    notation.shares().map(|(_, fact)| fact + "\n").collect()
}

pub(crate) fn exported_name(name: &str) -> String {
    format!("{}{name}", if TAKEN.split(' ').contains(&name) { "bk_" } else { "" })
}

/// The facts of one relation.
pub(crate) fn facts(database: &Database, relation: usize, rename: fn(&str) -> String) -> String {
    let (relation, name) = (database.relation(relation), rename(&database.relation(relation).name));
    let fact =
        |row: &[_]| Atom(&name).applied(row.iter().map(|&own| database.constant(own))) + ".\n";
    relation.rows().map(fact).collect()
}

/// A task's examples are named by their own text.
fn subject(notation: Notation, document: Document) -> String {
    if notation.model.target.is_some() {
        document.name.to_owned()
    } else {
        notation.name(document.name)
    }
}

/// The clauses of a task's own predicate, which holds where the verdict is `+`.
fn definition(notation: Notation) -> String {
    let Some((target, own)) = notation.model.target.as_ref().zip(notation.model.users().first())
    else {
        return String::new();
    };
    let (user, model) = own;
    let clauses = if model.is_logical() && !model.clauses.is_empty() {
        let clause = |body: &Body| {
            let goals = notation.conditions(body).into_iter().pad_using(1, |_| "true".into());
            format!("{} :-\n    {}.\n", notation.subject(body), goals.format(",\n    "))
        };
        model.clauses.iter().map(|own| clause(&own.body)).join("\n")
    } else {
        let atom = Atom(&target.name)
            .applied((0..target.arity).map(|own| notation.variable(Variable::Head(own))));
        // The margin is for rounding, as in a verdict.
        format!(
            "{atom} :-\n    log_odds({}, {atom}, LogOdds),\n    LogOdds >= -1.0e-12.\n",
            notation.name(user)
        )
    };
    format!("\n% ---- The task's predicate ----\n\n{clauses}")
}

/// Each document comes with its text. `occurs` says which categories the is-a table must know.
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
    let named = clauses.flat_map(|c| c.body.sorts()).flat_map(Literal::facts);
    let (types, categories) = named.map(|fact| (fact.ty, fact.category)).unzip();
    lines.push(
        "\n% ---- For each concept that the clauses name, the ids at or below it ----\n".into(),
    );
    lines.extend(table(notation, &ontology.types, types, |_| true));
    lines.extend(table(notation, &ontology.categories, categories, occurs));

    lines.push("\n% ---- Documents ----\n".into());
    lines.extend(documents.map(|(name, facts)| {
        let facts = facts.iter().map(|&fact| notation.fact(fact)).format(", ");
        format!("document({name}, [{facts}]).")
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
