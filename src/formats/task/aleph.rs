//! The modes, determinations and settings of an Aleph task.

use indexmap::IndexSet;
use itertools::Itertools;

use super::program::{Program, Signature, signature};
use crate::dataset::Target;
use crate::formats::syntax::{Mistake, Term};
use crate::formats::{Cause, Error, Note};
use crate::logic::relational::{Direction, Language, MAX_ARITY, Mode, Place};

pub(super) const RECURSION: &str =
    "the task asks for recursive clauses, which oyster does not learn";
/// Declarations that change nothing here.
const HARMLESS: [&str; 6] =
    ["discontiguous", "multifile", "op", "use_module", "style_check", "table"];
const COMPARISONS: [&str; 8] = ["=", "==", "=:=", "<", ">", "=<", ">=", "is"];
/// What else the rules for a comparison are made of.
const GUARDS: [&str; 10] =
    [",", "!", "\\+", "not", "var", "nonvar", "number", "float", "integer", "ground"];

#[derive(Default)]
struct Declarations {
    types: IndexSet<String>,
    head: Option<Vec<Place>>,
    /// Each with its place in the files.
    modes: Vec<(Signature, Vec<Place>, (usize, usize))>,
    determined: Vec<Signature>,
    depth: Option<usize>,
    clause_length: Option<usize>,
    ignored: Vec<String>,
}

/// `None` if the task has no modes.
pub(super) fn language(
    program: &mut Program,
    target: &Target,
    notes: &mut Vec<Note>,
) -> Result<Option<Language>, Error> {
    let mut declared = Declarations::default();
    for (directive, source) in &program.directives {
        declared
            .add(directive, *source, target)
            .map_err(|own| program.sources[*source].error(own))?;
    }
    let Declarations { head, mut modes, determined, depth, clause_length, ignored, .. } = declared;
    if !ignored.is_empty() {
        notes.push(
            program.sources[0].note(0, format!("ignored {}", ignored.iter().unique().format(", "))),
        );
    }
    modes.retain(|(signature, ..)| determined.is_empty() || determined.contains(signature));
    let Some(mut head) = head else {
        let missing =
            Cause::unexpected(format!("a modeh for {target}, as there are modes"), "none");
        return if modes.is_empty() {
            Ok(None)
        } else {
            Err(Error::new(&program.sources[0].path, None, missing))
        };
    };

    // A comparison with a constant becomes a test of every variable of its type.
    let comparisons =
        modes.extract_if(.., |(own, places, _)| is_comparison(program, own, places)).collect_vec();
    for place in modes.iter_mut().flat_map(|own| &mut own.1).chain(&mut head) {
        for (signature, ..) in comparisons.iter().filter(|own| own.1[0].ty == place.ty) {
            *if orders(program, signature) {
                &mut place.is_ordered
            } else {
                &mut place.is_nominal
            } = true;
        }
    }
    let modes = modes.into_iter().map(|((name, arity), places, (source, offset))| {
        let source = &program.sources[source];
        if (&name, arity) == (&target.name, target.arity) {
            return Err(source.error((offset, Cause::Ambiguous(RECURSION.into()))));
        }
        if COMPARISONS.contains(&&*name) && program.database.find(&name, arity).is_none() {
            notes.push(source.note(
                offset,
                format!("ignored a mode of {name}/{arity}; define a predicate that calls it"),
            ));
            return Ok(None);
        }
        Ok(Some(Mode { relation: program.database.declare(&name, arity), places }))
    });
    let mut language = Language::new(head, modes.flatten_ok().try_collect()?);
    language.depth = depth.unwrap_or(language.depth);
    language.max_literals = clause_length.map_or(usize::MAX, |length| length.saturating_sub(1));
    Ok(Some(language))
}

impl Declarations {
    fn add(&mut self, directive: &Term, source: usize, target: &Target) -> Result<(), Mistake> {
        let number =
            |term: &Term| term.name()?.parse().map_err(|_| term.instead_of("a whole number"));
        let is_target = |(name, arity): &Signature| (name, *arity) == (&target.name, target.arity);
        match directive.parts() {
            // The recall is left aside: tasks give 1 to relations that have many answers.
            (kind @ ("modeh" | "modeb" | "mode"), [_, atom]) => {
                match (self.places(atom)?, is_target(&signature(atom))) {
                    (None, _) => {
                        self.ignored.push(format!("a mode of {} with nested terms", atom.parts().0))
                    }
                    (Some(places), true) if kind != "modeb" => _ = self.head.get_or_insert(places),
                    (Some(places), _) if kind != "modeh" => {
                        self.modes.push((signature(atom), places, (source, atom.offset)))
                    }
                    _ => {}
                }
            }
            ("determination", [head, body]) => {
                let [head, body] = [head, body].map(|own| match own.parts() {
                    ("/", [name, arity]) => Ok((name.name()?.into(), number(arity)?)),
                    _ => Err(own.instead_of("name/arity")),
                });
                self.determined.extend(is_target(&head?).then_some(body?));
            }
            ("set" | "aleph_set", [name, value]) => match name.name()? {
                "i" => self.depth = Some(number(value)?),
                "clauselength" => self.clause_length = Some(number(value)?),
                other => self.ignored.push(format!("set({other:.40})")),
            },
            (name, _) if HARMLESS.contains(&name) => {}
            (name, arguments) => self.ignored.push(format!("{name:.40}/{}", arguments.len())),
        }
        Ok(())
    }

    /// `None` if an argument is more than a type with its direction, or a constant.
    fn places(&mut self, atom: &Term) -> Result<Option<Vec<Place>>, Mistake> {
        let (name, arguments) = atom.parts();
        if name.is_empty() || arguments.len() > MAX_ARITY {
            return Err(atom.instead_of("a predicate with its arguments' modes"));
        }
        let places = arguments.iter().map(|argument| {
            let (direction, ty) = match argument.parts() {
                ("+", [ty]) => (Direction::Input, ty),
                ("-", [ty]) => (Direction::Output, ty),
                ("#", [ty]) => (Direction::Constant, ty),
                _ => (Direction::Constant, argument.name().map(|_| argument).ok()?),
            };
            Some(Place::new(direction, self.types.insert_full(ty.to_string()).0))
        });
        Ok(places.collect())
    }
}

/// Whether a mode compares its input with a constant, as `=` and the usual `gteq/2` do.
fn is_comparison(program: &Program, signature: &Signature, places: &[Place]) -> bool {
    let directions = places.iter().map(|place| place.direction);
    directions.eq([Direction::Input, Direction::Constant])
        && (COMPARISONS.contains(&&*signature.0) || program.rules.contains_key(signature))
        && calls(program, signature)
            .all(|name| COMPARISONS.contains(&name) || GUARDS.contains(&name))
}

fn orders(program: &Program, signature: &Signature) -> bool {
    calls(program, signature).chain([&*signature.0]).any(|name| name.contains(['<', '>']))
}

/// The names in a predicate's rules, past those of its heads.
fn calls<'a>(
    program: &'a Program,
    signature: &Signature,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let clauses = program.rules.get(signature).into_iter().flat_map(|own| &own.clauses);
    let terms = clauses
        .flat_map(|(own, _)| own.head.parts().1.iter().chain(&own.goals))
        .flat_map(Term::subterms);
    terms.filter(|own| own.variable().is_none()).map(|own| own.parts().0)
}
