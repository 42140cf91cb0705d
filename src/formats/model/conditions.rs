//! Gives the goals of a first-order clause their meaning.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::formats::syntax::{Mistake, Shape, Term};
use crate::logic::relational::{Argument, Condition, Constant, MAX_ARITY, Test, Variable};

/// The variables of one clause so far.
pub(super) struct Scope<'a> {
    variables: IndexMap<&'a str, Variable>,
    locals: usize,
    pub conditions: Vec<Condition>,
}

impl<'a> Scope<'a> {
    /// For a head with these arguments. A constant among them becomes a test.
    pub fn new(arguments: &'a [Term]) -> Result<Self, Mistake> {
        let mut scope = Self { variables: IndexMap::new(), locals: 0, conditions: Vec::new() };
        for (position, argument) in arguments.iter().enumerate() {
            let variable = Variable::Head(position);
            match argument.variable() {
                _ if position == MAX_ARITY => return Err(argument.instead_of("fewer arguments")),
                Some("_") => {}
                Some(name) if scope.variables.insert(name, variable).is_none() => {}
                Some(_) => {
                    return Err(
                        argument.instead_of("another variable for each argument of the head")
                    );
                }
                None => scope
                    .conditions
                    .push(Condition::Test(variable, Test::OneOf(vec![constant(argument)?]))),
            }
        }
        Ok(scope)
    }

    /// A variable that the head or an earlier goal binds.
    pub fn bound(&self, term: &Term) -> Result<Variable, Mistake> {
        let known = term.variable().and_then(|name| self.variables.get(name));
        let found = term.variable().map_or("another term", |_| "another variable");
        let expected = "the variable that the head names, or one that a relation before it binds";
        known.copied().ok_or((term.offset, crate::formats::Cause::unexpected(expected, found)))
    }

    /// Adds a test or a relation. False if the goal is neither.
    pub fn add(&mut self, goal: &'a Term) -> Result<bool, Mistake> {
        let number =
            |term: &Term| constant(term)?.number().ok_or_else(|| term.instead_of("a number"));
        let condition = match goal.parts() {
            (operator @ (">=" | "=<" | ">" | "<"), [own, bound]) => {
                let (variable, bound) = (self.bound(own)?, number(bound)?);
                Condition::Test(
                    variable,
                    match operator {
                        ">=" => Test::AtLeast(bound.into()),
                        ">" => Test::AtLeast(bound.next_up().into()),
                        "=<" => Test::AtMost(bound.into()),
                        _ => Test::AtMost(bound.next_down().into()),
                    },
                )
            }
            ("=", [own, only]) => {
                Condition::Test(self.bound(own)?, Test::OneOf(vec![constant(only)?]))
            }
            ("one_of", [own, Term { shape: Shape::List(members, None), .. }]) => {
                let members: Vec<_> = members.iter().map(constant).try_collect()?;
                Condition::Test(
                    self.bound(own)?,
                    Test::OneOf(members.into_iter().sorted().dedup().collect()),
                )
            }
            (name, arguments)
                if name.contains(char::is_alphanumeric) && arguments.len() <= MAX_ARITY =>
            {
                Condition::Relation(
                    name.into(),
                    arguments.iter().map(|own| self.argument(own)).try_collect()?,
                )
            }
            _ => return Ok(false),
        };
        self.conditions.push(condition);
        Ok(true)
    }

    fn argument(&mut self, term: &'a Term) -> Result<Argument, Mistake> {
        let Some(name) = term.variable() else { return constant(term).map(Argument::Constant) };
        self.locals += 1;
        let fresh = Variable::Local(self.locals);
        Ok(Argument::Variable(if name == "_" {
            fresh
        } else {
            *self.variables.entry(name).or_insert(fresh)
        }))
    }
}

fn constant(term: &Term) -> Result<Constant, Mistake> {
    match term.subterms().find(|own| own.variable().is_some()) {
        Some(variable) => Err(variable.instead_of("a constant")),
        None => Ok(Constant::new(term.to_string())),
    }
}
