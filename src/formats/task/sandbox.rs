//! Rewrites a task's rules so that they can call nothing but each other and pure built-ins.
//!
//! Every goal is known before anything runs. So no rule reaches a file, a process or the network.

use indexmap::IndexSet;
use itertools::Itertools;

use super::program::{Program, Signature, signature};
use crate::formats::syntax::{Mistake, Sentence, Shape, Term};
use crate::formats::{Error, Note};
use crate::prolog::Atom;

/// The ISO built-ins that have no effect.
const PURE: &str = r"!/0 true/0 fail/0 false/0 =/2 \=/2 ==/2 \==/2 @</2 @>/2 @=</2 @>=/2 compare/3 is/2 =:=/2 =\=/2 </2 >/2 =</2 >=/2 var/1 nonvar/1 atom/1 number/1 atomic/1 compound/1 integer/1 float/1 callable/1 ground/1 functor/3 arg/3 =../2 copy_term/2 atom_length/2 atom_chars/2 atom_codes/2 atom_concat/3 sub_atom/5 char_code/2 number_chars/2 number_codes/2 sort/2 keysort/2";
/// Printing succeeds, and prints nothing.
const PRINTING: [&str; 6] = ["write", "writeq", "writeln", "print", "nl", "format"];

/// The text of some rules, and of all that they call.
pub(super) struct Sandbox<'a> {
    program: &'a Program,
    /// A task's predicates get other names, since they may be called like built-ins.
    rename: fn(&str) -> String,
    /// The task's predicates that are reached.
    pub called: IndexSet<Signature>,
    /// One for each goal that was made to fail.
    pub notes: Vec<Note>,
    undefined: Vec<(Signature, usize)>,
    pub text: String,
}

impl<'a> Sandbox<'a> {
    pub fn new(
        program: &'a Program,
        roots: IndexSet<Signature>,
        rename: fn(&str) -> String,
    ) -> Result<Self, Error> {
        let (notes, undefined, text) = Default::default();
        let (mut sandbox, mut next) =
            (Self { program, rename, called: roots, notes, undefined, text }, 0);
        while let Some(signature) = sandbox.called.get_index(next).cloned() {
            next += 1;
            let Some(definition) = program.rules.get(&signature) else { continue };
            for row in &definition.facts {
                let arguments = row.iter().map(|&own| program.database.constant(own));
                sandbox.text += &format!("{}.\n", Atom(&rename(&signature.0)).applied(arguments));
            }
            for (sentence, source) in &definition.clauses {
                // The library has no mistakes, and calls nothing that is not there.
                let source = &program.sources[source.unwrap_or(0)];
                sandbox.clause(sentence).map_err(|own| source.error(own))?;
                sandbox.notes.extend(sandbox.undefined.drain(..).map(|((name, arity), offset)| {
                    source.note(offset, format!("{name}/{arity} is neither defined nor a built-in that rules may call, so it fails"))
                }));
            }
        }
        Ok(sandbox)
    }

    fn clause(&mut self, Sentence { head, goals, .. }: &Sentence) -> Result<(), Mistake> {
        let (name, arguments) = head.parts();
        let head = Term::compound(0, &(self.rename)(name), arguments.to_vec());
        let mut parts: Vec<Term> = goals.iter().map(|goal| self.goal(goal)).try_collect()?;
        parts.insert(0, head);
        let counts = parts.iter().flat_map(Term::variables).map(str::to_owned).counts();
        parts.iter_mut().for_each(|own| rename_variables(own, &|name| counts[name] == 1));
        let neck = if parts.len() > 1 { " :-\n    " } else { "" };
        self.text += &format!("{}{neck}{}.\n", parts[0], parts[1..].iter().format(",\n    "));
        Ok(())
    }

    fn goal(&mut self, goal: &Term) -> Result<Term, Mistake> {
        let ((name, arguments), signature) = (goal.parts(), signature(goal));
        let new = |name: &str, arguments| Term::compound(goal.offset, name, arguments);
        let declared = self.program.database.find(&signature.0, signature.1);
        let has_facts = declared.is_some_and(|own| !self.program.database.relation(own).is_empty());
        Ok(match (name, arguments) {
            ("," | ";" | "->", [_, _, ..]) | ("\\+" | "once", [_]) => {
                new(name, arguments.iter().map(|own| self.goal(own)).try_collect()?)
            }
            _ if has_facts || self.program.rules.contains_key(&signature) => {
                self.called.insert(signature);
                new(&(self.rename)(name), arguments.to_vec())
            }
            ("", _) => return Err(goal.instead_of("a goal that is known before it runs")),
            ("not", [inner]) => new("\\+", vec![self.goal(inner)?]),
            ("forall", [each, then]) => {
                let exception =
                    new(",", vec![self.goal(each)?, new("\\+", vec![self.goal(then)?])]);
                new("\\+", vec![exception])
            }
            ("findall" | "bagof" | "setof", [template, inner, result]) => {
                new(name, vec![template.clone(), self.goal(inner)?, result.clone()])
            }
            ("^", [variable, inner]) => new(name, vec![variable.clone(), self.goal(inner)?]),
            (":", [_, inner]) => self.goal(inner)?,
            ("call", [inner, more @ ..]) => {
                let (name, first) = inner.parts();
                let whole =
                    if name.is_empty() { inner.clone() } else { new(name, [first, more].concat()) };
                new("call", vec![self.goal(&whole)?])
            }
            _ if PURE.split(' ').contains(&&*format!("{name}/{}", arguments.len())) => goal.clone(),
            _ if PRINTING.contains(&name) => new("true", Vec::new()),
            _ => {
                self.undefined.extend(declared.is_none().then_some((signature, goal.offset)));
                new("fail", Vec::new())
            }
        })
    }
}

/// Gives the variables names that no system warns of.
fn rename_variables(term: &mut Term, is_singleton: &impl Fn(&str) -> bool) {
    match &mut term.shape {
        Shape::Variable(name) if name == "_" || is_singleton(name) => *name = "_".into(),
        Shape::Variable(name) if name.starts_with('_') || !name.is_ascii() => {
            *name = format!("V_{}", name.bytes().format("_"));
        }
        Shape::Compound(_, parts) => {
            parts.iter_mut().for_each(|own| rename_variables(own, is_singleton))
        }
        Shape::List(parts, tail) => {
            parts
                .iter_mut()
                .chain(tail.as_deref_mut())
                .for_each(|own| rename_variables(own, is_singleton));
        }
        _ => {}
    }
}
