//! Prolog terms, and a way to write them that every system reads alike.

use std::fmt;

use itertools::Itertools;

use super::tokens::Mistake;
use crate::formats::Cause;
use crate::prolog::Atom;

/// These are written between their operands, which are parenthesized.
const INFIX: [&str; 19] = [
    ",", ";", "->", "=", "\\=", "==", "\\==", "is", "<", ">", "=<", ">=", "=:=", "=\\=", "+", "-",
    "*", "/", "^",
];

#[derive(Clone, Debug)]
pub(in crate::formats) struct Term {
    pub offset: usize,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub(in crate::formats) enum Shape {
    /// With no arguments, an atom. A chain of `,` or `;` or `+` has two or more.
    Compound(String, Vec<Term>),
    Variable(String),
    /// In decimal, and otherwise as it was written.
    Number(String),
    /// What stood in double quotes.
    Text(String),
    /// With the tail after `|`, if there is one.
    List(Vec<Term>, Option<Box<Term>>),
}

/// A fact or a rule. A directive is a fact of `:-`/1.
#[derive(Clone)]
pub(in crate::formats) struct Sentence {
    pub head: Term,
    pub goals: Vec<Term>,
    /// The offset after its full stop.
    pub end: usize,
}

impl Term {
    pub fn compound(offset: usize, functor: &str, arguments: Vec<Self>) -> Self {
        Self { offset, shape: Shape::Compound(functor.to_owned(), arguments) }
    }

    /// The functor and arguments; neither for a variable, a number or a list.
    pub fn parts(&self) -> (&str, &[Self]) {
        match &self.shape {
            Shape::Compound(functor, arguments) => (functor, arguments),
            _ => ("", &[]),
        }
    }

    /// The items of a list or of a chain of commas, or else the term itself.
    pub fn items(&self) -> &[Self] {
        match &self.shape {
            Shape::List(items, None) => items,
            Shape::Compound(functor, items) if functor == "," => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The term and all within it, from left to right.
    pub fn subterms(&self) -> impl Iterator<Item = &Self> {
        let mut open = smallvec::SmallVec::<_, 8>::inline([self]);
        std::iter::from_fn(move || {
            let next = open.pop()?;
            match &next.shape {
                Shape::Compound(_, parts) => open.extend(parts.iter().rev()),
                Shape::List(parts, tail) => open.extend(parts.iter().chain(tail.as_deref()).rev()),
                _ => {}
            }
            Some(next)
        })
    }

    /// Each occurrence of a variable.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.subterms().filter_map(Self::variable)
    }

    pub fn variable(&self) -> Option<&str> {
        if let Shape::Variable(name) = &self.shape { Some(name) } else { None }
    }

    /// `13` and `'13'` are one name.
    pub fn name(&self) -> Result<&str, Mistake> {
        match &self.shape {
            Shape::Compound(name, arguments) if arguments.is_empty() => Ok(name),
            Shape::Number(number) => Ok(number),
            Shape::Text(_) => {
                Err((self.offset, Cause::unexpected("the straight quote ' around a name", '"')))
            }
            _ => Err(self.instead_of("a name")),
        }
    }

    /// The mistake that this term stands where something else should.
    pub fn instead_of(&self, expected: &str) -> Mistake {
        let found = match &self.shape {
            Shape::Compound(name, arguments) if arguments.is_empty() => format!("'{name:.80}'"),
            Shape::Compound(name, arguments) => format!("{name:.80}/{}", arguments.len()),
            Shape::Variable(name) => {
                format!("the variable {name:.80} (a name with a capital needs quotes)")
            }
            Shape::Number(number) => format!("{number:.80}"),
            Shape::Text(_) => "a text in double quotes".to_owned(),
            Shape::List(..) => "a list".to_owned(),
        };
        (self.offset, Cause::unexpected(expected, found))
    }
}

/// Equal terms get equal texts. A text in double quotes becomes an atom.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.shape {
            Shape::Variable(name) => f.write_str(name),
            Shape::Number(digits) => match digits.parse::<i128>() {
                Ok(integer) => write!(f, "{integer}"),
                _ if digits.contains(['.', 'e', 'E']) => {
                    f.write_str(&crate::prolog::float(digits.parse().unwrap_or(0.0)))
                }
                _ => f.write_str(digits),
            },
            Shape::Text(name) => Atom(name).fmt(f),
            Shape::List(items, None) => write!(f, "[{}]", items.iter().format(",")),
            Shape::List(items, Some(tail)) => write!(f, "[{}|{tail}]", items.iter().format(",")),
            Shape::Compound(name, arguments) => match &arguments[..] {
                [] if name == "!" => f.write_str(name),
                [] => Atom(name).fmt(f),
                [_, _, ..]
                    if INFIX.contains(&&**name)
                        && (arguments.len() == 2 || ",;+".contains(&**name)) =>
                {
                    write!(f, "({})", arguments.iter().format(&format!(" {name} ")))
                }
                _ => write!(f, "{}({})", Atom(name).functor(), arguments.iter().format(",")),
            },
        }
    }
}
