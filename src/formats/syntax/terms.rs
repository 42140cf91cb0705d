//! Parses the part of Prolog's syntax that models use. Nothing is ever executed.
//!
//! ```text
//! sentence = term, [":-", term, {",", term}], "." | ":-", "op(600, xfx, $)", "."
//! term     = join, ["$", join]
//! join     = primary, {"+", primary}
//! primary  = name, ["(", terms, ")"] | variable | number | "(", term, ")" | "[", terms, "]"
//! ```

use super::tokens::{Mistake, Token, Tokens};
use crate::formats::Cause;

const MAX_DEPTH: usize = 32;

#[derive(Debug)]
pub(super) struct Term<'a> {
    pub offset: usize,
    pub shape: Shape<'a>,
}

#[derive(Debug)]
pub(super) enum Shape<'a> {
    /// With no arguments, an atom. The operators `$` and `+` have two or more.
    Compound(String, Vec<Term<'a>>),
    Variable(&'a str),
    Number(&'a str),
    List(Vec<Term<'a>>),
}

/// A fact or a rule.
pub(super) struct Sentence<'a> {
    pub head: Term<'a>,
    pub goals: Vec<Term<'a>>,
    /// The offset after its full stop.
    pub end: usize,
}

impl<'a> Term<'a> {
    /// The functor and arguments; neither for a variable, a number or a list.
    pub fn parts(&self) -> (&str, &[Term<'a>]) {
        match &self.shape {
            Shape::Compound(functor, arguments) => (functor, arguments),
            _ => ("", &[]),
        }
    }

    /// Whether a name for which `wanted` holds occurs in it.
    pub fn mentions(&self, wanted: &impl Fn(&str) -> bool) -> bool {
        match &self.shape {
            Shape::Compound(name, parts) if parts.is_empty() => wanted(name),
            Shape::Number(name) => wanted(name),
            Shape::Compound(_, parts) | Shape::List(parts) => {
                parts.iter().any(|part| part.mentions(wanted))
            }
            Shape::Variable(_) => false,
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
            Shape::List(_) => "a list".to_owned(),
        };
        (self.offset, Cause::unexpected(expected, found))
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Sentence<'_>>, Mistake> {
    let mut tokens = Tokens::new(text);
    let (offset, token) = tokens.next()?;
    let mut parser = Parser { tokens, offset, token, passed: 0 };
    let mut sentences = Vec::new();
    while parser.token != Token::End {
        sentences.extend(parser.sentence()?);
    }
    Ok(sentences)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    offset: usize,
    token: Token<'a>,
    /// The offset of the token before.
    passed: usize,
}

impl<'a> Parser<'a> {
    fn sentence(&mut self) -> Result<Option<Sentence<'a>>, Mistake> {
        if self.eat(":-")? {
            // Whoever loads a model into Prolog has to declare `$`.
            if self.token != Token::Name("op".into()) {
                return Err(self.unexpected("no directive but op/3, since a model is never run"));
            }
            self.term(0)?;
            self.expect(".", "'.'")?;
            return Ok(None);
        }
        let head = self.term(0)?;
        let goals = match self.eat(":-")? {
            true => self.terms(0, ".")?,
            false => self.expect(".", "':-' or '.'").map(|()| Vec::new())?,
        };
        Ok(Some(Sentence { head, goals, end: self.passed + 1 }))
    }

    fn terms(&mut self, depth: usize, close: &str) -> Result<Vec<Term<'a>>, Mistake> {
        let mut terms = vec![self.term(depth)?];
        while self.eat(",")? {
            terms.push(self.term(depth)?);
        }
        self.expect(close, &format!("',' or '{close}'"))?;
        Ok(terms)
    }

    fn term(&mut self, depth: usize) -> Result<Term<'a>, Mistake> {
        if depth > MAX_DEPTH {
            let (what, limit) = ("the nesting of terms", MAX_DEPTH);
            return Err((self.offset, Cause::Limit { what, limit }));
        }
        self.chain("$", |parser| parser.chain("+", |parser| parser.primary(depth + 1)))
    }

    /// Operands between which `operator` stands, as one flat term.
    fn chain(
        &mut self,
        operator: &str,
        operand: impl Fn(&mut Self) -> Result<Term<'a>, Mistake>,
    ) -> Result<Term<'a>, Mistake> {
        let first = operand(self)?;
        if self.token != Token::Mark(operator) {
            return Ok(first);
        }
        let (offset, mut operands) = (first.offset, vec![first]);
        while self.eat(operator)? {
            operands.push(operand(self)?);
        }
        let shape = Shape::Compound(operator.to_owned(), operands);
        Ok(Term { offset, shape })
    }

    fn primary(&mut self, depth: usize) -> Result<Term<'a>, Mistake> {
        if matches!(self.token, Token::End)
            || matches!(self.token, Token::Mark(m) if !"([$".contains(m))
        {
            return Err(self.unexpected("a term"));
        }
        let offset = self.offset;
        let shape = match self.advance()? {
            Token::Variable(name) => Shape::Variable(name),
            Token::Number(number) => Shape::Number(number),
            Token::Name(name) if self.eat("(")? => Shape::Compound(name, self.terms(depth, ")")?),
            Token::Name(name) => Shape::Compound(name, Vec::new()),
            Token::Mark("[") if self.eat("]")? => Shape::List(Vec::new()),
            Token::Mark("[") => Shape::List(self.terms(depth, "]")?),
            Token::Mark("(") => {
                let term = self.term(depth)?;
                return self.expect(")", "')'").map(|()| term);
            }
            Token::Mark(_) | Token::End => Shape::Compound("$".to_owned(), Vec::new()),
        };
        Ok(Term { offset, shape })
    }

    fn advance(&mut self) -> Result<Token<'a>, Mistake> {
        let next;
        self.passed = self.offset;
        (self.offset, next) = self.tokens.next()?;
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn eat(&mut self, mark: &str) -> Result<bool, Mistake> {
        Ok(self.token == Token::Mark(mark) && self.advance().map(|_| true)?)
    }

    fn expect(&mut self, mark: &str, expected: &str) -> Result<(), Mistake> {
        if self.eat(mark)? { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    fn unexpected(&self, expected: &str) -> Mistake {
        let found = match &self.token {
            Token::Name(text) => format!("'{text:.80}'"),
            Token::Variable(text) | Token::Number(text) | Token::Mark(text) => {
                format!("'{text:.80}'")
            }
            Token::End => "the end of the file".to_owned(),
        };
        (self.offset, Cause::unexpected(expected, found))
    }
}
