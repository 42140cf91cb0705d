//! Has the embedded Prolog answer a task's rules, on the inputs that the examples lead to.

use indexmap::IndexSet;
use itertools::{Itertools, izip};
use rustc_hash::FxHashSet;
use scryer_prolog::Term as Answer;

use super::program::Program;
use super::sandbox::Sandbox;
use crate::dataset::{Relations, Target};
use crate::formats::syntax::{Shape, Term};
use crate::formats::{Cause, Error, Note};
use crate::logic::relational::{Database, Direction, Language, Mode, Saturation, Value};
use crate::prolog::{Atom, Oracle, Outcome, exported_name, facts};

/// The most facts that one example may lead to, and the most calls of rules in all.
const REACHED: usize = 1_000_000;
const CALLS: usize = 5_000_000;

/// The task's background with its rules' answers as facts.
pub(super) fn answered(
    mut program: Program,
    language: Language,
    arguments: Vec<Vec<Value>>,
    target: Target,
    inferences: u32,
    notes: &mut Vec<Note>,
) -> Result<Relations, Error> {
    let signature = |relation| {
        let own = program.database.relation(relation);
        (own.name.clone(), own.arity)
    };
    let relations = language.modes.iter().map(|mode| mode.relation).unique();
    let derived =
        relations.filter(|&own| program.rules.contains_key(&signature(own))).collect_vec();
    let roots = IndexSet::from_iter(derived.iter().copied().map(signature));
    let rules = Sandbox::new(&program, roots.clone(), exported_name)?.text;
    let Sandbox { called, text, notes: undefined, .. } =
        Sandbox::new(&program, roots, private_name)?;
    notes.extend(undefined.into_iter().unique_by(|own| own.text.clone()));

    let database = std::mem::take(&mut program.database);
    let mut relations =
        Relations { database, language, arguments, target: Some(target), derived, rules };
    if !relations.derived.is_empty() {
        let database = &relations.database;
        let given = called.iter().filter_map(|(name, arity)| database.find(name, *arity));
        let goals = relations
            .language
            .modes
            .iter()
            .enumerate()
            .map(|(number, own)| goal(database, number, own));
        let text =
            text + &given.map(|own| facts(database, own, private_name)).chain(goals).join("");
        let fail = |cause| Error::new(&program.sources[0].path, None, cause);
        let oracle =
            Oracle::new(text, inferences).map_err(|own| fail(Cause::Syntax(own.to_string())))?;
        for (relation, problem) in saturate(&mut relations, &oracle).map_err(fail)? {
            let own = relations.database.relation(relation);
            let (first, source) = &program.rules[&(own.name.clone(), own.arity)].clauses[0];
            let offset = source.map_or(0, |_| first.head.offset);
            notes.push(
                program.sources[source.unwrap_or(0)]
                    .note(offset, format!("{}/{} {problem}", own.name, own.arity)),
            );
        }
    }
    Ok(relations)
}

fn private_name(name: &str) -> String {
    format!("task {name}")
}

/// Saturates each example and asks for the calls that are new, until there are none. Returns what
/// went wrong with which relation.
fn saturate(
    Relations { database, language, arguments, derived, .. }: &mut Relations,
    oracle: &Oracle,
) -> Result<IndexSet<(usize, &'static str)>, Cause> {
    let (mut asked, mut known, mut problems) =
        (FxHashSet::default(), FxHashSet::default(), IndexSet::new());
    let mut looping = Vec::new();
    loop {
        let mut calls = vec![Vec::new(); language.modes.len()];
        for example in arguments.iter() {
            let too_many = Cause::Limit {
                what: "the number of facts that one example leads to",
                limit: REACHED,
            };
            for call in Saturation::new(database, language, example, REACHED).ok_or(too_many)?.calls
            {
                if derived.contains(&language.modes[call.0].relation) && asked.insert(call.clone())
                {
                    calls[call.0].push(call.1);
                }
            }
            if asked.len() > CALLS {
                return Err(Cause::Limit { what: "the number of calls of rules", limit: CALLS });
            }
        }
        if calls.iter().all(Vec::is_empty) {
            language.modes.retain(|mode| !looping.contains(&mode.relation));
            return Ok(problems);
        }
        for (number, mode, calls) in izip!(0.., &language.modes, calls) {
            let calls = calls.iter().filter(|_| !looping.contains(&mode.relation));
            let goals = calls
                .map(|inputs| call(number, inputs.iter().map(|&own| database.constant(own))))
                .collect_vec();
            for outcome in oracle.ask(&goals).map_err(|own| Cause::Syntax(own.to_string()))? {
                match outcome {
                    Outcome::Answer(answer) if let Some(row) = answer.iter().map(term).collect::<Option<Vec<_>>>() => {
                        let row = row.iter().map(|own| database.intern(&own.to_string())).collect_vec();
                        if known.insert((mode.relation, row.clone())) {
                            database.insert(mode.relation, &row);
                        }
                    }
                    Outcome::Loop => {
                        looping.push(mode.relation);
                        problems.insert((mode.relation, "does not finish within --inference-limit, and is left out"));
                    }
                    _ => _ = problems.insert((mode.relation, "raised an error or left a variable unbound on some inputs, on which it is taken to fail")),
                }
            }
        }
    }
}

/// The fact that says which goal a call of this mode stands for.
fn goal(database: &Database, number: usize, mode: &Mode) -> String {
    let inputs = mode.positions(Direction::Input);
    let name = |own: usize| if inputs.contains(&own) { format!("A{own}") } else { "_".to_owned() };
    let goal = Atom(&private_name(&database.relation(mode.relation).name))
        .applied((0..mode.places.len()).map(name));
    format!("goal({}, {goal}).\n", call(number, inputs.iter().copied().map(name)))
}

fn call(mode: usize, inputs: impl Iterator<Item: std::fmt::Display>) -> String {
    Atom(&format!("m{mode}")).applied(inputs)
}

/// `None` unless it is ground.
fn term(answer: &Answer) -> Option<Term> {
    let all = |parts: &[Answer]| parts.iter().map(term).collect::<Option<Vec<_>>>();
    let shape = match answer {
        Answer::Integer(integer) => Shape::Number(integer.to_string()),
        Answer::Float(float) => Shape::Number(format!("{float:?}")),
        Answer::Atom(name) => Shape::Compound(name.clone(), Vec::new()),
        // The engine hands a list of one-letter atoms over as a string.
        Answer::String(text) => Shape::List(
            text.chars().map(|own| Term::compound(0, &own.to_string(), Vec::new())).collect(),
            None,
        ),
        Answer::List(items) => Shape::List(all(items)?, None),
        Answer::Compound(name, parts) => match (&**name, &all(parts)?[..]) {
            (".", [first, Term { shape: Shape::List(rest, None), .. }]) => {
                Shape::List([std::slice::from_ref(first), rest].concat(), None)
            }
            (_, parts) => Shape::Compound(name.clone(), parts.to_vec()),
        },
        _ => return None,
    };
    Some(Term { offset: 0, shape })
}
