//! Literals, clauses and definitions as Prolog text.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::atom::{Atom, float, integer_or_atom, portable, portable_atom};
use crate::dataset::SHARE;
use crate::logic::relational::Variable;
use crate::logic::{Body, Class, Fact, Ontology};
use crate::model::{Clause, Definition, Model};
use crate::taxonomy::{Concept, Taxonomy, Type};

/// Writes in the names of an ontology and a model.
#[derive(Clone, Copy, Debug)]
pub struct Notation<'a> {
    pub(super) ontology: &'a Ontology,
    pub(super) model: &'a Model,
    pub(super) style: Style,
    /// The name under which a relation is called.
    pub(super) predicate: fn(&str) -> String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    /// As in the paper and in model files: `13` for `'13'`, and named joins abbreviated.
    Paper,
    /// Every name is an atom, since Prolog tells `13` from `'13'`.
    Atoms,
    /// Concepts by number. Scryer slows down quadratically with the number of long atoms.
    Numbers,
}

impl<'a> Notation<'a> {
    /// The notation of model files.
    pub fn new(ontology: &'a Ontology, model: &'a Model) -> Self {
        Self::styled(ontology, model, Style::Paper)
    }

    pub(super) fn styled(ontology: &'a Ontology, model: &'a Model, style: Style) -> Self {
        Self { ontology, model, style, predicate: str::to_owned }
    }

    /// A body on one line, such as `11$(a+b), _$c`.
    pub fn body(&self, body: &Body) -> String {
        [self.joins(body), self.conditions(body)].concat().join(", ")
    }

    /// A body's goals on one line, after a task's head if it has one.
    pub fn rule(&self, body: &Body) -> String {
        let goals = Some(self.goals(body))
            .filter(|own| !own.is_empty())
            .map_or("true".into(), |own| own.join(", "));
        if self.model.target.is_some() {
            format!("{} :- {goals}", self.subject(body))
        } else {
            goals
        }
    }

    /// Clauses on one line, as the reasons for a score: `+2.3 t$c; -4 _$d`.
    pub fn reasons(&self, clauses: &[&Clause]) -> String {
        let mut each =
            clauses.iter().map(|clause| format!("{:+} {}", clause.weight, self.body(&clause.body)));
        if clauses.is_empty() { "no clause covers it".into() } else { each.join("; ") }
    }

    /// A whole clause with its final full stop.
    pub fn clause(&self, user: &str, clause: &Clause) -> String {
        let aspect = match self.style {
            Style::Atoms => integer_or_atom(&portable(&clause.aspect)),
            Style::Paper | Style::Numbers => integer_or_atom(&clause.aspect),
        };
        let user = self.name(user);
        let (subject, goals) = (self.subject(&clause.body), self.goals(&clause.body));
        let goals = goals.iter().format_with("", |goal, f| f(&format_args!("    {goal},\n")));
        let marks = [
            (clause.pinned, if clause.forced { "    forced,\n" } else { "    pinned,\n" }),
            (clause.borrowed, "    borrowed,\n"),
        ];
        let marks = marks
            .iter()
            .filter(|(has, _)| *has && self.style == Style::Paper)
            .map(|(_, mark)| mark)
            .format("");
        let weight = float(clause.weight);
        format!(
            "{}({user}, {aspect}, {subject}) :-\n{goals}{marks}    weight({weight}).",
            clause.head
        )
    }

    /// In a program that is run, a component succeeds once however many proofs it has.
    fn goals(&self, body: &Body) -> Vec<String> {
        let document = self.variable(Variable::DOCUMENT);
        let mut goals = Vec::from_iter(
            self.joins(body).iter().map(|join| format!("a_CxT({document}, {join})")),
        );
        if self.style == Style::Paper {
            return [goals, self.conditions(body)].concat();
        }
        if goals.is_empty() && self.model.target.is_none() {
            goals.push("document(D, _)".into());
        }
        goals.extend(
            self.components(body).iter().map(|own| format!("\\+ \\+ ( {} )", own.join(", "))),
        );
        goals
    }

    /// The fact `target(Name, Arity).`, if the model is a task's.
    pub fn target(&self) -> Option<String> {
        self.model.target.as_ref().map(|own| format!("target({}, {}).", Atom(&own.name), own.arity))
    }

    /// The facts `share_of_likes(Document, Share).`, each with the document's name.
    pub fn shares(self) -> impl Iterator<Item = (&'a str, String)> {
        let each = self.model.shares.iter();
        each.map(move |(name, &share)| {
            (&**name, format!("{SHARE}({}, {}).", self.name(name), float(share)))
        })
    }

    /// The fact `bias(User, LogOdds).`
    pub fn bias(&self, user: &str, bias: f64) -> String {
        format!("bias({}, {}).", self.name(user), float(bias))
    }

    /// The fact `invented(Name, any([...])).`, or `all` for a named join.
    pub fn definition(&self, name: &str, definition: &Definition) -> String {
        format!("invented({}, {}).", self.name(name), self.meaning(definition))
    }

    /// `any([...])` or `all([...])`.
    pub fn meaning(&self, definition: &Definition) -> String {
        match definition {
            Definition::Any(class) => self.members(class),
            Definition::All(parts) => {
                format!("all([{}])", parts.iter().map(|c| self.class(c)).join(", "))
            }
        }
    }

    /// The fact `rejected(any([...])).`
    pub fn rejection(&self, class: &Class) -> String {
        format!("rejected({}).", self.members(class))
    }

    /// `type$class`.
    pub fn literal(&self, ty: Type, class: &Class) -> String {
        format!("{}${}", self.concept(&self.ontology.types, ty), self.class(class))
    }

    /// A concept as clauses name it.
    pub fn concept<C: Concept>(&self, taxonomy: &Taxonomy<C>, concept: C) -> String {
        self.written(concept, taxonomy.name(concept))
    }

    /// A concept as documents name it.
    pub(super) fn id<C: Concept>(&self, taxonomy: &Taxonomy<C>, concept: C) -> String {
        self.written(concept, taxonomy.id(concept))
    }

    pub(super) fn fact(&self, fact: Fact) -> String {
        let Ontology { types, categories } = self.ontology;
        format!("{}${}", self.id(types, fact.ty), self.id(categories, fact.category))
    }

    /// The name of a user, a document or a definition.
    pub(super) fn name(&self, name: &str) -> String {
        match self.style {
            Style::Atoms => portable_atom(name),
            Style::Paper | Style::Numbers => integer_or_atom(name),
        }
    }

    fn written<C: Concept>(&self, concept: C, name: &str) -> String {
        match self.style {
            _ if concept == C::TOP => "_".to_owned(),
            Style::Numbers => concept.index().to_string(),
            Style::Paper | Style::Atoms => self.name(name),
        }
    }

    /// The literals of each type as one join.
    fn joins(&self, body: &Body) -> Vec<String> {
        let mut joins = Vec::new();
        for literals in body.literals().chunk_by(|a, b| a.ty == b.ty) {
            let ty = self.concept(&self.ontology.types, literals[0].ty);
            let mut classes = BTreeSet::from_iter(literals.iter().map(|literal| &literal.class));
            let mut parts = self.abbreviate(&mut classes);
            parts.extend(classes.into_iter().map(|class| self.class(class)));
            joins.push(match parts.as_slice() {
                [only] => format!("{ty}${only}"),
                _ => format!("{ty}$({})", parts.join("+")),
            });
        }
        if body.is_empty() && self.model.target.is_none() {
            joins.push("_$_".to_owned());
        }
        joins
    }

    /// Takes the parts of named joins out of `classes`, and returns the names.
    fn abbreviate(&self, classes: &mut BTreeSet<&Class>) -> Vec<String> {
        let mut names = Vec::new();
        if self.style == Style::Paper && classes.len() > 1 {
            for (name, parts) in self.model.joins() {
                if parts.iter().all(|part| classes.contains(part)) {
                    classes.retain(|class| !parts.contains(class));
                    names.push(self.name(name));
                }
            }
        }
        names
    }

    /// A category, or the name of an invented one.
    fn class(&self, class: &Class) -> String {
        match *class.members() {
            [category] => self.concept(&self.ontology.categories, category),
            _ => (self.model.name(&Definition::Any(class.clone())))
                .map_or_else(|| self.members(class), |name| self.name(name)),
        }
    }

    fn members(&self, class: &Class) -> String {
        let members = class.members().iter();
        let mut members = members.map(|&member| self.concept(&self.ontology.categories, member));
        format!("any([{}])", members.join(", "))
    }
}
