//! The bias file of a Popper task, which is an answer set program.

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexSet;
use itertools::{Itertools, iproduct, izip};

use super::aleph::RECURSION;
use super::program::{Program, Source, signature};
use crate::dataset::Target;
use crate::formats::syntax::{Mistake, Parser, Sentence, Shape, Term};
use crate::formats::{Cause, Error, Note};
use crate::logic::relational::{Direction, Language, MAX_ARITY, Mode, Place, Value};

const KNOWN: [&str; 5] = ["head_pred", "body_pred", "type", "direction", "max_body"];
/// The most answers of one rule.
const MAX_ANSWERS: usize = 100_000;

#[derive(Default)]
struct Bias {
    facts: Vec<Term>,
    /// The types of which a clause may have only the head's variable.
    single: Vec<String>,
    ignored: Vec<String>,
}

/// `None` if there is no such file, or it names no predicate for bodies.
pub(super) fn language(
    path: &Path,
    program: &mut Program,
    target: &Target,
    examples: &[Vec<Value>],
    notes: &mut Vec<Note>,
) -> Result<Option<Language>, Error> {
    if !path.exists() {
        return Ok(None);
    }
    let source = Source::read(path)?;
    let bias = Bias::read(&source.text).map_err(|own| source.error(own))?;
    if !bias.ignored.is_empty() {
        notes
            .push(source.note(0, format!("ignored {}", bias.ignored.iter().unique().format(", "))));
    }
    bias.language(program, target, examples).map_err(|own| source.error(own))
}

impl Bias {
    fn read(text: &str) -> Result<Self, Mistake> {
        let (mut bias, mut rules, mut parser) = (Self::default(), Vec::new(), Parser::new(text)?);
        loop {
            let start = parser.offset();
            match parser.sentence() {
                Ok(None) => break,
                Ok(Some(own)) if own.head.parts().0 == "enable_recursion" => {
                    return Err((start, Cause::Ambiguous(RECURSION.into())));
                }
                Ok(Some(own)) if own.goals.is_empty() && own.head.parts().0 != ":-" => {
                    bias.facts.push(own.head)
                }
                Ok(Some(own)) if KNOWN.contains(&own.head.parts().0) => rules.push(own),
                Ok(Some(_)) => bias.ignored.push("a constraint".into()),
                Err(mistake) if KNOWN.iter().any(|own| text[start..].starts_with(own)) => {
                    return Err(mistake);
                }
                Err(_) => {
                    parser.skip_sentence()?;
                    bias.constraint(&text[start..parser.offset()].replace(char::is_whitespace, ""));
                }
            }
        }
        let used = rules.iter().flat_map(|own| &own.goals).map(|own| own.parts().0).collect_vec();
        let names = bias.facts.iter().map(|own| own.parts().0);
        bias.ignored.extend(
            names.filter(|own| !KNOWN.contains(own) && !used.contains(own)).map(str::to_owned),
        );
        for rule in &rules {
            bias.facts.extend(answers(rule, &bias.facts));
        }
        Ok(bias)
    }

    /// Knows one: `:- clause(C), #count{V : var_type(C,V,TYPE)} != 1.`
    fn constraint(&mut self, text: &str) {
        let counted = text.split_once("var_type(").and_then(|own| own.1.split_once(")}!=1."));
        match counted.and_then(|own| own.0.rsplit(',').next()) {
            Some(ty) => self.single.push(ty.to_owned()),
            None => self.ignored.push("a constraint".into()),
        }
    }

    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a [Term]> {
        self.facts.iter().map(Term::parts).filter(move |own| own.0 == name).map(|own| own.1)
    }

    /// What a `type` or a `direction` fact says of each argument of a predicate.
    fn tuple(&self, kind: &'static str, name: &str, arity: usize) -> Option<Vec<String>> {
        self.all(kind).find_map(|arguments| match arguments {
            [own, tuple]
                if own.name().is_ok_and(|own| own == name) && tuple.items().len() == arity =>
            {
                Some(tuple.items().iter().map(Term::to_string).collect())
            }
            _ => None,
        })
    }

    fn language(
        &self,
        program: &mut Program,
        target: &Target,
        examples: &[Vec<Value>],
    ) -> Result<Option<Language>, Mistake> {
        let number = |term: &Term| {
            let number = term.name()?.parse().ok().filter(|&own| own <= MAX_ARITY);
            number.ok_or_else(|| term.instead_of(&format!("a number up to {MAX_ARITY}")))
        };
        let relations =
            self.all("body_pred").filter_map(|own| own.as_array()).map(|[name, arity]| {
                Ok(program.database.declare(&name.name()?.into(), number(arity)?))
            });
        let mut relations: Vec<usize> = relations.try_collect::<_, _, Mistake>()?;
        relations.retain(|&own| Some(own) != program.database.find(&target.name, target.arity));
        if relations.is_empty() {
            return Ok(None);
        }
        let mut language = self.typed(program, target, &relations).unwrap_or_else(|| {
            let mut language = program.inferred_over(&relations, examples);
            let places =
                language.modes.iter_mut().flat_map(|own| &mut own.places).chain(&mut language.head);
            places.for_each(|place| *place = Place::new(place.direction, place.ty));
            language
        });
        if let Some([most]) = self.all("max_body").next() {
            language.max_literals = number(most)?;
        }
        Ok(Some(language))
    }

    /// `None` unless all predicates have types.
    fn typed(&self, program: &Program, target: &Target, relations: &[usize]) -> Option<Language> {
        let mut types = IndexSet::new();
        let mut places = |name: &str, arity| {
            let directions = self.tuple("direction", name, arity);
            let each =
                self.tuple("type", name, arity)?.into_iter().enumerate().map(|(position, ty)| {
                    let is_input = directions.as_ref().is_some_and(|own| own[position] == "in")
                        || self.single.contains(&ty);
                    Place::new(
                        if is_input { Direction::Input } else { Direction::Output },
                        types.insert_full(ty).0,
                    )
                });
            Some((each.collect_vec(), directions.is_some()))
        };
        let (head, mut modes) = (places(&target.name, target.arity)?.0, Vec::new());
        for &relation in relations.iter().unique() {
            let own = program.database.relation(relation);
            let (places, is_directed) = places(&own.name, own.arity)?;
            let mode = Mode { relation, places };
            modes.extend(match program.rules.contains_key(&(own.name.clone(), own.arity)) {
                _ if is_directed => vec![mode],
                true => vec![program.with_inputs(mode)],
                false => mode.directed(&program.database),
            });
        }
        Some(Language::new(head, modes))
    }
}

/// The heads that a rule such as `body_pred(P, 1) :- constant(P, _)` gives over some facts.
fn answers(Sentence { head, goals, .. }: &Sentence, facts: &[Term]) -> Vec<Term> {
    let proofs = goals.iter().fold(vec![HashMap::new()], |proofs, goal| {
        let fitting = facts.iter().filter(|own| signature(own) == signature(goal));
        let extended = iproduct!(proofs, fitting).filter_map(|(mut bound, fact)| {
            let agrees =
                izip!(goal.parts().1, fact.parts().1).all(|(own, value)| match own.variable() {
                    Some("_") => true,
                    Some(name) => {
                        bound.entry(name).or_insert(value).to_string() == value.to_string()
                    }
                    None => own.to_string() == value.to_string(),
                });
            agrees.then_some(bound)
        });
        extended.take(MAX_ANSWERS).collect()
    });
    proofs.iter().map(|bound| substituted(head, bound)).collect()
}

fn substituted(term: &Term, bound: &HashMap<&str, &Term>) -> Term {
    match &term.shape {
        Shape::Compound(name, parts) => Term::compound(
            term.offset,
            name,
            parts.iter().map(|own| substituted(own, bound)).collect(),
        ),
        _ => term.variable().and_then(|name| bound.get(name).copied()).unwrap_or(term).clone(),
    }
}
