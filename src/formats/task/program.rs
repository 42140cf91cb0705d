//! A task's background, sorted into facts, rules and directives. No directive is run.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;

use crate::dataset::Target;
use crate::formats::syntax::{Mistake, Parser, Sentence, Term, located};
use crate::formats::{Cause, Error, Note, files};
use crate::logic::relational::{
    Database, Direction, Language, MAX_ARITY, Mode, Place, Symbol, Value,
};

const MAX_BYTES: usize = 1 << 30;
const MAX_FILES: usize = 200;
/// The list and number predicates that systems differ in, for the tasks that do not define them.
const LIBRARY: &str = include_str!("../../../prolog/library.pl");

/// A predicate's name and arity.
pub(super) type Signature = (Symbol, usize);

pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// A predicate that is more than ground facts.
#[derive(Default)]
pub(super) struct Definition {
    /// The facts that stood before its first rule.
    pub facts: Vec<Vec<Value>>,
    /// Its other clauses, each with the number of its source; `None` in the library.
    pub clauses: Vec<(Sentence, Option<usize>)>,
}

#[derive(Default)]
pub(super) struct Program {
    pub sources: Vec<Source>,
    pub database: Database,
    pub rules: IndexMap<Signature, Definition>,
    /// Each with the number of its source.
    pub directives: Vec<(Term, usize)>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Error> {
        Ok(Self { path: path.to_owned(), text: files::read_text(path, MAX_BYTES)? })
    }

    pub fn error(&self, mistake: Mistake) -> Error {
        located(&self.path, &self.text, mistake)
    }

    pub fn note(&self, offset: usize, text: String) -> Note {
        let line = self.text[..offset].matches('\n').count() + 1;
        Note { path: self.path.clone(), line, count: 1, text, example: String::new() }
    }
}

impl Program {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut program = Self::default();
        let mut library = Parser::new(LIBRARY).expect("the library is valid");
        program.consult(path, &mut Parser::new("").expect("so is nothing"))?;
        let own = program.rules.len();
        while let Some(sentence) = library.sentence().expect("the library is valid") {
            let signature = signature(&sentence.head);
            if program.database.find(&signature.0, signature.1).is_none()
                && program.rules.get_index_of(&signature).is_none_or(|place| place >= own)
            {
                program.rules.entry(signature).or_default().clauses.push((sentence, None));
            }
        }
        Ok(program)
    }

    /// Reads a file, unless it has been read, with the operators of the file that names it.
    fn consult(&mut self, path: &Path, outer: &mut Parser) -> Result<(), Error> {
        if self.sources.iter().any(|own| own.path.canonicalize().ok() == path.canonicalize().ok()) {
            return Ok(());
        }
        if self.sources.len() == MAX_FILES {
            return Err(Error::new(
                path,
                None,
                Cause::Limit { what: "the number of files", limit: MAX_FILES },
            ));
        }
        let (source, number) = (Source::read(path)?, self.sources.len());
        self.sources.push(Source { path: path.to_owned(), text: String::new() });
        let fail = |mistake| source.error(mistake);
        let (mut parser, mut text) = (Parser::new(&source.text).map_err(fail)?, String::new());
        parser.learn_operators(outer);
        while let Some(sentence) = parser.sentence().map_err(fail)? {
            let (":-" | "?-", [directive]) = sentence.head.parts() else {
                self.add(sentence, number, &mut text).map_err(fail)?;
                continue;
            };
            for goal in if directive.parts().0 == "," {
                directive.items()
            } else {
                std::slice::from_ref(directive)
            } {
                let files = match goal.parts() {
                    ("consult" | "ensure_loaded" | "include" | "reconsult", [files]) => {
                        files.items()
                    }
                    ("", _) => goal.items(),
                    ("dynamic", _) => {
                        goal.subterms().for_each(|own| self.declare(own));
                        &[]
                    }
                    _ => {
                        self.directives.push((goal.clone(), number));
                        &[]
                    }
                };
                for file in files.iter().filter(|own| own.parts().0 != "library") {
                    self.consult(&beside(path, file).map_err(fail)?, &mut parser)?;
                }
            }
        }
        outer.learn_operators(&parser);
        drop(parser);
        self.sources[number] = source;
        Ok(())
    }

    /// If the term is `name/arity`, makes that a relation, though it may get no facts.
    fn declare(&mut self, indicator: &Term) {
        if let ("/", [name, arity]) = indicator.parts()
            && let (Ok(name), Ok(Ok(arity @ ..=MAX_ARITY))) =
                (name.name(), arity.name().map(str::parse))
        {
            self.database.declare(&name.into(), arity);
        }
    }

    /// `text` is a buffer.
    fn add(&mut self, sentence: Sentence, source: usize, text: &mut String) -> Result<(), Mistake> {
        let (head, signature) = (&sentence.head, signature(&sentence.head));
        if signature.0.is_empty()
            || matches!(head.parts(), ("-->" | ",", [_, _, ..]))
            || signature.1 > MAX_ARITY
        {
            return Err(
                head.instead_of(&format!("a fact or a rule, of at most {MAX_ARITY} arguments"))
            );
        }
        let relation = self.database.declare(&signature.0, signature.1);
        if sentence.goals.is_empty()
            && head.variables().next().is_none()
            && !self.rules.contains_key(&signature)
        {
            let row = head.parts().1.iter().map(|argument| {
                text.clear();
                _ = write!(text, "{argument}");
                self.database.intern(text)
            });
            let row = row.collect_vec();
            self.database.insert(relation, &row);
        } else {
            let definition = self.rules.entry(signature).or_default();
            definition.facts.extend(self.database.take(relation).rows().map(<[_]>::to_vec));
            definition.clauses.push((sentence, Some(source)));
        }
        Ok(())
    }

    /// The language of a task that declares none, over all predicates but its target.
    pub fn inferred(&self, target: &Target, examples: &[Vec<Value>]) -> Language {
        let relations = self
            .database
            .relations()
            .positions(|own| (&own.name, own.arity) != (&target.name, target.arity));
        self.inferred_over(&relations.collect_vec(), examples)
    }

    /// A rule's argument gets the type of the first column of facts that its variable stands in.
    pub fn inferred_over(&self, relations: &[usize], examples: &[Vec<Value>]) -> Language {
        let given = self.database.relations().positions(|own| !own.is_empty()).collect_vec();
        let mut language = Language::inferred(&self.database, examples, &given);
        for (signature, definition) in &self.rules {
            let place = |position: usize| {
                definition.clauses.iter().find_map(|(Sentence { head, goals, .. }, _)| {
                    let variable = head.parts().1[position].variable()?;
                    goals.iter().flat_map(Term::subterms).find_map(|goal| {
                        let (name, arguments) = goal.parts();
                        let relation = self.database.find(&name.into(), arguments.len())?;
                        let mode = language.modes.iter().find(|own| own.relation == relation)?;
                        Some(
                            mode.places[arguments
                                .iter()
                                .position(|own| own.variable() == Some(variable))?],
                        )
                    })
                })
            };
            if let Some(relation) = self.database.find(&signature.0, signature.1)
                && let Some(places) = (0..signature.1).map(place).collect()
            {
                language.modes.push(self.with_inputs(Mode { relation, places }));
            }
        }
        language.modes.retain(|mode| relations.contains(&mode.relation));
        language
    }

    /// The mode of a rule whose directions are not given. Its first argument is an input, and so is
    /// each that some clause does not bind before it tests it.
    pub fn with_inputs(&self, Mode { relation, places }: Mode) -> Mode {
        let own = self.database.relation(relation);
        let clauses =
            self.rules.get(&(own.name.clone(), own.arity)).into_iter().flat_map(|own| &own.clauses);
        let places = places.into_iter().enumerate().map(|(position, place)| {
            let is_bound = clauses.clone().all(|(Sentence { head, goals, .. }, _)| {
                head.parts().1[position].variables().all(|variable| self.binds(goals, variable))
            });
            Place {
                direction: if position > 0 && is_bound {
                    Direction::Output
                } else {
                    Direction::Input
                },
                ..place
            }
        });
        Mode { relation, places: places.collect() }
    }

    /// Whether the first of the goals to name the variable gives it a value.
    fn binds(&self, goals: &[Term], variable: &str) -> bool {
        let first = goals.iter().find(|goal| goal.variables().contains(&variable));
        first.is_some_and(|goal| match goal.parts() {
            ("," | "->", both) => self.binds(both, variable),
            (";", either) => either.chunks(1).all(|own| self.binds(own, variable)),
            ("is" | "=", [result, _]) => result.variable() == Some(variable),
            (name, arguments) => self.database.find(&name.into(), arguments.len()).is_some(),
        })
    }
}

pub(super) fn signature(atom: &Term) -> Signature {
    let (name, arguments) = atom.parts();
    (name.into(), arguments.len())
}

/// The file that a directive names, which may lack its extension.
fn beside(path: &Path, file: &Term) -> Result<PathBuf, Mistake> {
    let parts = file.subterms().filter(|own| own.parts().0 != "/").map(Term::name);
    let plain = path.with_file_name("").join(parts.collect::<Result<PathBuf, _>>()?);
    let missing = || Cause::unexpected("a file to consult", format!("none at {}", plain.display()));
    [plain.with_added_extension("pl"), plain.clone()]
        .into_iter()
        .find(|own| own.is_file())
        .ok_or_else(|| (file.offset, missing()))
}
