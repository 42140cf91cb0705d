//! The literals of a first-order body.

use std::{fmt, sync::Arc};

use ordered_float::OrderedFloat;

use crate::logic::{Literal, Ontology};

/// The most arguments of a head or a relation.
pub const MAX_ARITY: usize = 32;

/// The name of a predicate.
pub type Symbol = Arc<str>;

/// A ground term, as its Prolog text. Two are equal only if their texts are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constant(Arc<str>);

impl Constant {
    /// The term that Prolog would read from `text`.
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self(text.into())
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// Its value, if it is a number.
    pub fn number(&self) -> Option<f64> {
        let digits = self.0.strip_prefix('-').unwrap_or(&self.0);
        digits.starts_with(|c: char| c.is_ascii_digit()).then(|| self.0.parse().ok())?
    }
}

impl std::borrow::Borrow<str> for Constant {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A variable of a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    /// An argument of the example, from 0. A document is its own one argument.
    Head(usize),
    /// One that only the body has. It stands for "some".
    Local(usize),
}

impl Variable {
    /// The `D` of a clause about documents.
    pub const DOCUMENT: Self = Self::Head(0);

    /// Whether only the body has it.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Local(_))
    }
}

/// An argument of a relation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Argument {
    /// A variable.
    Variable(Variable),
    /// A constant.
    Constant(Constant),
}

/// What the value of one variable must be.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Test {
    /// `a_CxT(X, type$class)`: an object with such a classification.
    Sort(Literal),
    /// `X >= bound`: a number.
    AtLeast(OrderedFloat<f64>),
    /// `X =< bound`: a number.
    AtMost(OrderedFloat<f64>),
    /// `one_of(X, [a, b])`: a category invented over constants, which are sorted.
    OneOf(Vec<Constant>),
}

impl Test {
    /// Whether whatever passes it passes `other`.
    pub fn implies(&self, ontology: &Ontology, other: &Self) -> bool {
        match (self, other) {
            (Self::Sort(low), Self::Sort(high)) => low.implies(ontology, high),
            (Self::AtLeast(own), Self::AtLeast(other)) => own >= other,
            (Self::AtMost(own), Self::AtMost(other)) => own <= other,
            (Self::OneOf(own), Self::OneOf(other)) => own.iter().all(|own| other.contains(own)),
            _ => false,
        }
    }

    /// The strongest tests that a constant passes in every database.
    pub fn of(constant: &Constant) -> impl Iterator<Item = Self> + use<> {
        let number = constant.number().map(OrderedFloat);
        let bounds = number.into_iter().flat_map(|own| [Self::AtLeast(own), Self::AtMost(own)]);
        bounds.chain([Self::OneOf(vec![constant.clone()])])
    }
}

/// One literal of a first-order body.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Condition {
    /// A fact of the database, such as `cites(D, P)`.
    Relation(Symbol, Vec<Argument>),
    /// A test of a variable that the head or a relation binds.
    Test(Variable, Test),
}

impl Condition {
    /// Its variables, each as often as it occurs.
    pub fn variables(&self) -> impl Iterator<Item = Variable> + Clone {
        let (arguments, tested) = match self {
            Self::Relation(_, arguments) => (&arguments[..], None),
            Self::Test(variable, _) => (&[][..], Some(*variable)),
        };
        let variables = arguments.iter().filter_map(|argument| match argument {
            Argument::Variable(variable) => Some(*variable),
            Argument::Constant(_) => None,
        });
        variables.chain(tested)
    }

    /// The condition with each variable exchanged.
    pub fn renamed(&self, mut rename: impl FnMut(Variable) -> Variable) -> Self {
        match self {
            Self::Relation(predicate, arguments) => {
                let arguments = arguments.iter().map(|argument| match argument {
                    Argument::Variable(own) => Argument::Variable(rename(*own)),
                    constant => constant.clone(),
                });
                Self::Relation(predicate.clone(), arguments.collect())
            }
            Self::Test(variable, test) => Self::Test(rename(*variable), test.clone()),
        }
    }

    /// Whether it is a relation, and no test.
    pub fn is_relation(&self) -> bool {
        matches!(self, Self::Relation(..))
    }
}
