//! Gives the terms of a model file their meaning.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;

use super::MODEL_VERSION;
use super::terms::{Sentence, Shape, Term, parse};
use super::tokens::Mistake;
use crate::formats::{Cause, Error};
use crate::logic::{Body, Class, Literal, Ontology};
use crate::model::{Clause, Definition, Head, Model, ModelError, UserModel};
use crate::taxonomy::{Category, Concept, TOP, Taxonomy, Unknown};

/// Reads the text of a model file. Its errors have the path `model`.
pub fn parse_model(text: &str, ontology: &Ontology) -> Result<Model, Error> {
    let reader = Reader { ontology, model: Model::default() };
    parse(text).and_then(|sentences| reader.read(&sentences)).map_err(|(offset, cause)| {
        let before = text[..offset].replace("\r\n", "\n");
        let lines = before.split(['\n', '\r']).collect_vec();
        Error {
            column: lines.last().map(|line| line.chars().count() + 1),
            ..Error::new(Path::new("model"), Some(lines.len()), cause)
        }
    })
}

struct Reader<'a> {
    ontology: &'a Ontology,
    model: Model,
}

impl Reader<'_> {
    fn read(mut self, sentences: &[Sentence]) -> Result<Model, Mistake> {
        if sentences.is_empty() {
            return Err((0, Cause::unexpected("a model", "an empty file")));
        }
        // Definitions first, so that a clause may stand above those that it uses.
        let (declarations, rest): (Vec<_>, Vec<_>) = (sentences.iter()).partition(|s| {
            matches!(s.head.parts().0, "oyster_model" | "background" | "invented")
                && s.goals.is_empty()
        });
        for Sentence { head, .. } in declarations {
            self.declare(head)?;
        }

        let mut users = IndexMap::<&str, (Option<f64>, Vec<Clause>)>::new();
        for Sentence { head, goals, .. } in rest {
            match head.parts() {
                ("bias", [user, bias]) if goals.is_empty() => {
                    let (slot, _) = users.entry(name(user)?).or_default();
                    if slot.replace(weight(None, bias)?).is_some() {
                        return Err((
                            head.offset,
                            Cause::unexpected("one bias a user", "a second"),
                        ));
                    }
                }
                ("rejected", [class]) if goals.is_empty() => {
                    let classes = self.classes(class)?;
                    self.model.rejected.extend(classes);
                }
                (functor @ ("pinterest" | "ninterest"), [user, aspect, document]) => {
                    let clause =
                        self.clause(Head::of(functor == "pinterest"), aspect, document, goals)?;
                    users.entry(name(user)?).or_default().1.push(clause);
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
            ("oyster_model", [version]) => match name(version)?.parse() {
                Ok(1..=MODEL_VERSION) => Ok(()),
                _ => Err(version.instead_of(&format!(
                    "format version {MODEL_VERSION}; a later one needs a newer oyster"
                ))),
            },
            ("background", [file]) => {
                self.model.background = Some(name(file)?.to_owned());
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
                if categories.get(name(new)?).is_some_and(is_it) {
                    return Ok(());
                }
                let defined = self.model.define(self.ontology, name(new)?, definition);
                defined.map_err(|error| (new.offset, error.into()))
            }
            _ => Err(fact.instead_of("oyster_model/1, background/1 or invented/2")),
        }
    }

    fn clause(
        &self,
        head: Head,
        aspect: &Term,
        document: &Term,
        goals: &[Term],
    ) -> Result<Clause, Mistake> {
        let Shape::Variable(variable) = document.shape else {
            return Err(document.instead_of("a variable such as D"));
        };
        let (mut literals, mut stated, mut pinned, mut borrowed) = (Vec::new(), None, false, false);
        for goal in goals {
            match goal.parts() {
                ("a_CxT", [subject, literal]) => {
                    if variable == TOP
                        || !matches!(subject.shape, Shape::Variable(v) if v == variable)
                    {
                        let found =
                            Cause::unexpected("the variable that the head names", "another term");
                        return Err((subject.offset, found));
                    }
                    let ("$", [ty, class]) = literal.parts() else {
                        return Err(literal.instead_of("type$category"));
                    };
                    let ty = concept(&self.ontology.types, ty, [])?;
                    literals.extend(Literal::join(ty, self.classes(class)?));
                }
                ("weight", [value]) if stated.is_none() => {
                    stated = Some(weight(Some(head), value)?)
                }
                ("true", []) => {}
                ("pinned", []) => pinned = true,
                ("borrowed", []) => borrowed = true,
                _ => return Err(goal.instead_of("a_CxT/2, pinned, borrowed, or one weight/1")),
            }
        }
        Ok(Clause {
            head,
            aspect: integer(aspect).unwrap_or(name(aspect)?).to_owned(),
            body: Body::new(self.ontology, literals),
            weight: stated.unwrap_or(head.default_weight()),
            pinned,
            borrowed,
        })
    }

    /// The parts of a join, or the one class that a term names.
    fn classes(&self, term: &Term) -> Result<Vec<Class>, Mistake> {
        let categories = &self.ontology.categories;
        let all = |terms: &[Term]| terms.iter().map(|t| self.classes(t)).flatten_ok().try_collect();
        match term.parts() {
            ("+", parts @ [_, _, ..]) => all(parts),
            ("all", [Term { shape: Shape::List(parts), .. }]) if !parts.is_empty() => all(parts),
            ("any", [Term { shape: Shape::List(members), .. }]) => {
                let members = members.iter().map(|member| self.alternatives(member)).flatten_ok();
                let class = members.process_results(|members| Class::any(categories, members))?;
                Ok(vec![class.ok_or((term.offset, Cause::unexpected("some categories", "none")))?])
            }
            _ => match name(term).ok().and_then(|name| self.model.definitions().get(name)) {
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
    if matches!(term.shape, Shape::Variable(TOP)) {
        return Ok(C::TOP);
    }
    let name = name(term)?;
    let found = (taxonomy.get(name)).or_else(|| taxonomy.get(integer(term)?));
    found.map_or_else(|| taxonomy.find(name), Ok).map_err(|error| match error {
        Unknown::Name { .. } => {
            (term.offset, Unknown::among(C::KIND, name, taxonomy.names().chain(others)).into())
        }
        ambiguous => (term.offset, ambiguous.into()),
    })
}

/// `13` and `'13'` are one name.
pub(super) fn name<'t>(term: &'t Term) -> Result<&'t str, Mistake> {
    match &term.shape {
        Shape::Compound(name, arguments) if arguments.is_empty() => Ok(name),
        Shape::Number(number) => Ok(number),
        _ => Err(term.instead_of("a name")),
    }
}

/// An integer without its leading zeros: the paper's aspect `01` is 1.
fn integer<'t>(term: &'t Term) -> Option<&'t str> {
    let Shape::Number(digits) = term.shape else {
        return None;
    };
    let zeros = digits.bytes().take_while(|&digit| digit == b'0').count();
    (digits.bytes().all(|b| b.is_ascii_digit())).then(|| &digits[zeros.min(digits.len() - 1)..])
}

fn weight(head: Option<Head>, term: &Term) -> Result<f64, Mistake> {
    match term.shape {
        Shape::Number(number) if let Ok(value) = number.parse() => {
            ModelError::check(head, value).map_err(|error| (term.offset, error.into()))
        }
        _ => Err(term.instead_of("a number")),
    }
}
