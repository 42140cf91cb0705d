//! Gives the terms of a model file their meaning.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{MODEL_VERSION, conditions::Scope};
use crate::dataset::{SHARE, Target};
use crate::formats::syntax::{Mistake, Parser, Sentence, Shape, Term, located};
use crate::formats::{Cause, Error};
use crate::logic::relational::{Condition, MAX_ARITY, Test};
use crate::logic::{Body, Class, Literal, Ontology};
use crate::model::{Clause, Definition, Head, Model, ModelError, UserModel};
use crate::taxonomy::{Category, Concept, TOP, Taxonomy, Unknown};

const MAX_CONDITIONS: usize = 1_000;

/// Reads the text of a model file. Its errors have the path `model`.
pub fn parse_model(text: &str, ontology: &Ontology) -> Result<Model, Error> {
    let reader = Reader { ontology, model: Model::default(), version: 1 };
    let model = parse(text).and_then(|sentences| reader.read(&sentences));
    model.map_err(|mistake| located(Path::new("model"), text, mistake))
}

pub(super) fn parse(text: &str) -> Result<Vec<Sentence>, Mistake> {
    let (mut parser, mut sentences) = (Parser::new(text)?, Vec::new());
    while let Some(sentence) = parser.sentence()? {
        match sentence.head.parts() {
            // Whoever loads a model into Prolog has to declare `$`.
            (":-", [directive]) if directive.parts().0 == "op" => {}
            (":-", [other]) => {
                return Err(other.instead_of("no directive but op/3, since a model is never run"));
            }
            _ => sentences.push(sentence),
        }
    }
    Ok(sentences)
}

/// Whether a head is one of the format's own, and not that of a task's plain clause.
pub(super) fn is_reserved(head: &Term) -> bool {
    matches!(
        head.parts(),
        ("oyster_model" | "background" | "rejected", [_])
            | ("bias" | "invented" | "target" | "classes" | "column", [_, _])
            | ("pinterest" | "ninterest", _)
    ) && !matches!(
        head.parts(),
        ("target" | "classes" | "column", [Term { shape: Shape::Variable(_), .. }, _])
    )
}

struct Reader<'a> {
    ontology: &'a Ontology,
    model: Model,
    version: u32,
}

impl Reader<'_> {
    fn read(mut self, sentences: &[Sentence]) -> Result<Model, Mistake> {
        if sentences.is_empty() {
            return Err((0, Cause::unexpected("a model", "an empty file")));
        }
        // Definitions first, so that a clause may stand above those that it uses.
        let (declarations, rest): (Vec<_>, Vec<_>) = (sentences.iter()).partition(|s| {
            matches!(
                s.head.parts().0,
                "oyster_model" | "background" | "invented" | "target" | "classes" | "column"
            ) && s.goals.is_empty()
        });
        for Sentence { head, .. } in declarations {
            self.declare(head)?;
        }

        if self.model.schema.as_ref().is_some_and(|own| own.classes.is_empty()) {
            return Err((0, Cause::unexpected("a fact classes/2 beside column/2", "none")));
        }

        let mut users = IndexMap::<&str, (Option<f64>, Vec<Clause>)>::new();
        for Sentence { head, goals, .. } in rest {
            match head.parts() {
                ("bias", [user, bias]) if goals.is_empty() => {
                    let (slot, _) = users.entry(user.name()?).or_default();
                    if slot.replace(weight(None, bias)?).is_some() {
                        return Err((
                            head.offset,
                            Cause::unexpected("one bias a user", "a second"),
                        ));
                    }
                }
                (SHARE, [document, share]) if goals.is_empty() => {
                    self.model.shares.insert(document.name()?.to_owned(), weight(None, share)?);
                }
                ("rejected", [class]) if goals.is_empty() => {
                    let classes = self.classes(class)?;
                    self.model.rejected.extend(classes);
                }
                (functor @ ("pinterest" | "ninterest"), [user, aspect, subject]) => {
                    let clause = self.clause(Head::of(functor == "pinterest"), subject, goals)?;
                    let aspect = integer(aspect).unwrap_or(aspect.name()?).to_owned();
                    users.entry(user.name()?).or_default().1.push(Clause { aspect, ..clause });
                }
                // A task's own predicate, as other learners write it.
                (user, [_, ..]) if !is_reserved(head) && !goals.is_empty() => {
                    let clause = self.clause(Head::Pinterest, head, goals)?;
                    users.entry(user).or_default().1.push(clause);
                }
                _ => {
                    return Err(
                        head.instead_of("pinterest/3, ninterest/3, or a fact bias/2 or invented/2")
                    );
                }
            }
        }
        for (user, (bias, clauses)) in users {
            let bias = bias.unwrap_or(UserModel::DEFAULT_BIAS);
            let inserted = self.model.insert(self.ontology, user, UserModel { bias, clauses });
            inserted.map_err(|error| (0, error.into()))?;
        }
        Ok(self.model)
    }

    fn declare(&mut self, fact: &Term) -> Result<(), Mistake> {
        match fact.parts() {
            ("oyster_model", [version]) => match version.name()?.parse() {
                Ok(declared @ 1..=MODEL_VERSION) => {
                    self.version = declared;
                    Ok(())
                }
                _ => Err(version.instead_of(&format!(
                    "format version {MODEL_VERSION}; a later one needs a newer oyster"
                ))),
            },
            ("target", [predicate, arity]) => {
                let number = arity.name()?.parse().ok().filter(|own| (1..=MAX_ARITY).contains(own));
                let arity = number.ok_or_else(|| arity.instead_of("the number of arguments"))?;
                self.model.target = Some(Target { name: predicate.name()?.into(), arity });
                Ok(())
            }
            (functor @ ("classes" | "column"), arguments)
                if let Some(both) = arguments.as_array() =>
            {
                super::schema::declare(self.model.schema.get_or_insert_default(), functor, both)
            }
            ("background", [file]) => {
                self.model.background = Some(file.name()?.to_owned());
                Ok(())
            }
            ("invented", [new, meaning]) => {
                let classes = self.classes(meaning)?.into_iter().sorted().dedup();
                let definition = match classes.exactly_one() {
                    Ok(class) => Definition::Any(class),
                    Err(parts) => Definition::All(parts.collect()),
                };
                // In a refined taxonomy it has become a category, with the members as children or parts as ancestors.
                let categories = &self.ontology.categories;
                let is_it = |own: Category| match &definition {
                    Definition::Any(class) => {
                        class.is_invented() && class.members() == categories.children(own)
                    }
                    Definition::All(parts) => parts
                        .iter()
                        .all(|part| part.members() != [own] && part.contains(categories, own)),
                };
                if categories.get(new.name()?).is_some_and(is_it) {
                    return Ok(());
                }
                let defined = self.model.define(self.ontology, new.name()?, definition);
                defined.map_err(|error| (new.offset, error.into()))
            }
            _ => Err(fact.instead_of(
                "oyster_model/1, background/1, target/2, classes/2, column/2 or invented/2",
            )),
        }
    }

    fn clause(&mut self, head: Head, subject: &Term, goals: &[Term]) -> Result<Clause, Mistake> {
        let mut scope = Scope::new(self.arguments(subject)?)?;
        let (mut stated, mut pinned, mut forced, mut borrowed) = (None, false, false, false);
        for goal in goals {
            match goal.parts() {
                ("a_CxT", [subject, literal]) => {
                    let variable = scope.bound(subject)?;
                    let ("$", [ty, class]) = literal.parts() else {
                        return Err(literal.instead_of("type$category"));
                    };
                    let literals =
                        Literal::join(concept(&self.ontology.types, ty, [])?, self.classes(class)?);
                    scope
                        .conditions
                        .extend(literals.map(|own| Condition::Test(variable, Test::Sort(own))));
                }
                ("weight", [value]) if stated.is_none() && value.variable().is_none() => {
                    stated = Some(weight(Some(head), value)?)
                }
                ("true", []) => {}
                ("pinned", []) => pinned = true,
                ("forced", []) => (pinned, forced) = (true, true),
("borrowed", []) => borrowed = true,
                // In a model that does not say it is first-order, a ground goal is a slip, as `wieght(2)`.
                _ if (self.version > 1 || goal.variables().next().is_some())
                    && scope.add(goal)?
                    && goals.len() <= MAX_CONDITIONS => {}
                _ if goals.len() > MAX_CONDITIONS => {
                    let what = "the number of goals in a first-order clause";
                    return Err((goal.offset, Cause::Limit { what, limit: MAX_CONDITIONS }));
                }
                _ => return Err(goal.instead_of(
                    "a_CxT/2, a relation or test of a variable, pinned, forced, borrowed, or one weight/1",
                )),
            }
        }
        let (body, weight) = (
            Body::of_conditions(self.ontology, scope.conditions),
            stated.unwrap_or(head.default_weight()),
        );
        Ok(Clause { weight, pinned, forced, borrowed, ..Clause::new(head, body) })
    }

    /// Those of a clause's example: its variable for a document, or else those of the task's atom.
    fn arguments<'t>(&mut self, subject: &'t Term) -> Result<&'t [Term], Mistake> {
        match (subject.parts(), &self.model.target) {
            (_, None) if subject.variable().is_some() => Ok(std::slice::from_ref(subject)),
            ((name, arguments @ [_, ..]), None) => {
                self.model.target = Some(Target { name: name.into(), arity: arguments.len() });
                Ok(arguments)
            }
            ((name, arguments), Some(own))
                if (name, arguments.len()) == (&*own.name, own.arity) =>
            {
                Ok(arguments)
            }
            (_, Some(target)) => Err(subject.instead_of(&format!("an atom of {target}"))),
            (_, None) => Err(subject.instead_of("a variable such as D")),
        }
    }

    /// The parts of a join, or the one class that a term names.
    fn classes(&self, term: &Term) -> Result<Vec<Class>, Mistake> {
        let categories = &self.ontology.categories;
        let all = |terms: &[Term]| terms.iter().map(|t| self.classes(t)).flatten_ok().try_collect();
        match term.parts() {
            ("+", parts @ [_, _, ..]) => all(parts),
            ("all", [Term { shape: Shape::List(parts, None), .. }]) if !parts.is_empty() => {
                all(parts)
            }
            ("any", [Term { shape: Shape::List(members, None), .. }]) => {
                let members = members.iter().map(|member| self.alternatives(member)).flatten_ok();
                let class = members.process_results(|members| Class::any(categories, members))?;
                Ok(vec![class.ok_or((term.offset, Cause::unexpected("some categories", "none")))?])
            }
            _ => match term.name().ok().and_then(|name| self.model.definitions().get(name)) {
                Some(Definition::Any(class)) => Ok(vec![class.clone()]),
                Some(Definition::All(parts)) => Ok(parts.clone()),
                None => {
                    let defined = self.model.definitions().keys().map(String::as_str);
                    Ok(vec![concept(categories, term, defined)?.into()])
                }
            },
        }
    }

    fn alternatives(&self, member: &Term) -> Result<Vec<Category>, Mistake> {
        match self.classes(member)?.as_slice() {
            [class] => Ok(class.members().to_vec()),
            _ => Err((member.offset, Cause::unexpected("a category", "a join"))),
        }
    }
}

/// The concept that a term names. `others` are further names to suggest.
fn concept<'a, C: Concept>(
    taxonomy: &'a Taxonomy<C>,
    term: &Term,
    others: impl IntoIterator<Item = &'a str>,
) -> Result<C, Mistake> {
    if term.variable() == Some(TOP) {
        return Ok(C::TOP);
    }
    let name = term.name()?;
    let found = (taxonomy.get(name)).or_else(|| taxonomy.get(integer(term)?));
    found.map_or_else(|| taxonomy.find(name), Ok).map_err(|error| match error {
        Unknown::Name { .. } => {
            (term.offset, Unknown::among(C::KIND, name, taxonomy.names().chain(others)).into())
        }
        ambiguous => (term.offset, ambiguous.into()),
    })
}

/// An integer without its leading zeros: the paper's aspect `01` is 1.
fn integer(term: &Term) -> Option<&str> {
    let Shape::Number(digits) = &term.shape else {
        return None;
    };
    let zeros = digits.bytes().take_while(|&digit| digit == b'0').count();
    (digits.bytes().all(|b| b.is_ascii_digit())).then(|| &digits[zeros.min(digits.len() - 1)..])
}

fn weight(head: Option<Head>, term: &Term) -> Result<f64, Mistake> {
    match &term.shape {
        Shape::Number(number) if let Ok(value) = number.parse() => {
            ModelError::check(head, value).map_err(|error| (term.offset, error.into()))
        }
        _ => Err(term.instead_of("a number")),
    }
}
