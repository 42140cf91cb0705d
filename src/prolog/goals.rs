//! First-order conditions as Prolog goals.

use std::collections::HashMap;

use itertools::Itertools;

use super::atom::{Atom, float};
use super::notation::{Notation, Style};
use crate::logic::Body;
use crate::logic::relational::{
    Argument, Bindings, Component, Condition, Database, Test, Variable,
};

impl Notation<'_> {
    /// The third argument of a clause's head: `D`, or a task's atom.
    pub(super) fn subject(&self, body: &Body) -> String {
        let Some(target) = &self.model.target else { return "D".to_owned() };
        let is_used = |own: &Variable| {
            self.style == Style::Paper || body.conditions().any(|c| c.variables().contains(own))
        };
        let arguments = (0..target.arity).map(Variable::Head);
        Atom(&target.name).applied(
            arguments.map(|own| if is_used(&own) { self.variable(own) } else { "_".into() }),
        )
    }

    /// The goals of a body's components.
    pub fn conditions(&self, body: &Body) -> Vec<String> {
        self.components(body).concat()
    }

    /// The same, component by component.
    pub(super) fn components(&self, body: &Body) -> Vec<Vec<String>> {
        let conditions = body.conditions().skip(body.literals().len()).collect_vec();
        let occurrences =
            conditions.iter().flat_map(Condition::variables).filter(Variable::is_local);
        let counts = occurrences.clone().counts();
        let shared = occurrences.unique().filter(|own| counts[own] > 1);
        let numbers: HashMap<_, _> = shared.zip((0..).map(Variable::Local)).collect();
        let name = |own: Variable| match own {
            Variable::Head(_) => self.variable(own),
            local => numbers.get(&local).map_or("_".into(), |&own| self.variable(own)),
        };
        let mut goals = conditions.iter().map(|condition| self.goal(condition, &name));
        body.components()
            .iter()
            .map(|own| goals.by_ref().take(own.conditions().len()).collect())
            .collect()
    }

    /// A component's goals with the values that prove it.
    pub fn instance(
        &self,
        component: &Component,
        bindings: &Bindings,
        database: &Database,
    ) -> Vec<String> {
        let value = |own| {
            bindings.get(own).map_or("_".into(), |value| database.constant(value).to_string())
        };
        component.conditions().iter().map(|condition| self.goal(condition, &value)).collect()
    }

    fn goal(&self, condition: &Condition, name: &dyn Fn(Variable) -> String) -> String {
        let (variable, test) = match condition {
            Condition::Test(variable, test) => (name(*variable), test),
            Condition::Relation(predicate, arguments) => {
                return Atom(&(self.predicate)(predicate)).applied(arguments.iter().map(|own| {
                    match own {
                        Argument::Variable(variable) => name(*variable),
                        Argument::Constant(constant) => constant.to_string(),
                    }
                }));
            }
        };
        // Comparing what is no number would raise an error.
        let guard = if self.style == Style::Paper {
            String::new()
        } else {
            format!("number({variable}), ")
        };
        let number = |own: f64| if own.abs() < 1e15 { own.to_string() } else { float(own) };
        match test {
            Test::Sort(own) => format!("a_CxT({variable}, {})", self.literal(own.ty, &own.class)),
            Test::AtLeast(bound) => format!("{guard}{variable} >= {}", number(bound.0)),
            Test::AtMost(bound) => format!("{guard}{variable} =< {}", number(bound.0)),
            Test::OneOf(only) if only.len() == 1 => format!("{variable} = {}", only[0]),
            Test::OneOf(members) => {
                format!("one_of({variable}, [{}])", members.iter().format(", "))
            }
        }
    }

    /// A task's variables are A, B, C and so on. A document is D, and the others follow it.
    pub(super) fn variable(&self, variable: Variable) -> String {
        let (first, heads) = self.model.target.as_ref().map_or((3, 1), |own| (0, own.arity));
        let number = first
            + match variable {
                Variable::Head(position) => position,
                Variable::Local(number) => heads + number,
            };
        let letter = char::from(b'A' + (number % 26) as u8);
        if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
    }
}
