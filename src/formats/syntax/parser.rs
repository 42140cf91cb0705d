//! An operator precedence parser for Prolog text.

use super::operators::{Operators, Priorities};
use super::terms::{Sentence, Shape, Term};
use super::tokens::{Mistake, Token, Tokens};
use crate::formats::Cause;

const MAX_DEPTH: usize = 100;
const ANY: u16 = 1200;

pub(in crate::formats) struct Parser<'a> {
    tokens: Tokens<'a>,
    offset: usize,
    token: Token<'a>,
    /// The offset after the token before.
    passed: usize,
    operators: Operators,
}

/// Where a term stands.
#[derive(Clone, Copy)]
struct Context {
    /// The greatest priority that it may have.
    priority: u16,
    /// Whether a comma ends it.
    is_argument: bool,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Result<Self, Mistake> {
        let mut tokens = Tokens::new(text);
        let (offset, token) = tokens.next()?;
        Ok(Self { tokens, offset, token, passed: 0, operators: Operators::default() })
    }

    /// Takes over the operators that another file has declared.
    pub fn learn_operators(&mut self, other: &Parser) {
        self.operators.clone_from(&other.operators);
    }

    /// The next sentence, if there is one. An `op/3` directive takes effect.
    pub fn sentence(&mut self) -> Result<Option<Sentence>, Mistake> {
        if self.token == Token::End {
            return Ok(None);
        }
        let term = self.term(Context { priority: ANY, is_argument: false, depth: 0 })?;
        self.expect(".", if term.parts().0 == ":-" { "',' or '.'" } else { "':-' or '.'" })?;
        let (head, goals) = match term.shape {
            Shape::Compound(functor, mut parts) if functor == ":-" && parts.len() == 2 => {
                (parts.remove(0), parts[0].items().to_vec())
            }
            shape => (Term { shape, ..term }, Vec::new()),
        };
        if let (":-", [directive]) = head.parts()
            && let ("op", [priority, kind, names]) = directive.parts()
            && let Ok(priority @ 0..=ANY) = priority.name()?.parse()
        {
            for name in names.items() {
                self.operators.declare(priority, kind.name()?, name.name()?);
            }
        }
        Ok(Some(Sentence { head, goals, end: self.passed }))
    }

    /// The offset of the next token.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// After a mistake, moves past the next full stop.
    pub fn skip_sentence(&mut self) -> Result<(), Mistake> {
        while !matches!(self.advance()?, Token::Mark(".") | Token::End) {}
        Ok(())
    }

    fn term(&mut self, mut context: Context) -> Result<Term, Mistake> {
        context.depth += 1;
        self.verify_depth(context)?;
        let (mut left, mut priority) = self.operand(context)?;
        while let Some((name, operator)) = self.infix(context)
            && operator.own <= context.priority
            && priority <= operator.left
        {
            self.advance()?;
            // Long chains are kept flat, so that no walk over a term goes deep.
            let is_chain = matches!(&*name, "," | ";" | "+");
            let inner = Context {
                priority: if is_chain { operator.own - 1 } else { operator.right },
                ..context
            };
            let (offset, mut operands) = (left.offset, vec![left, self.term(inner)?]);
            while is_chain && self.infix(context).is_some_and(|(next, _)| next == name) {
                self.advance()?;
                operands.push(self.term(inner)?);
            }
            (left, priority) = (Term::compound(offset, &name, operands), operator.own);
            context.depth += 1;
            self.verify_depth(context)?;
        }
        Ok(left)
    }

    fn infix(&self, context: Context) -> Option<(String, Priorities)> {
        let name = match &self.token {
            Token::Name(name) => name,
            Token::Mark(",") if !context.is_argument => ",",
            Token::Mark("|") if !context.is_argument => ";",
            _ => return None,
        };
        self.operators.infix.get(name).map(|&operator| (name.to_owned(), operator))
    }

    /// A term up to the first infix operator that it does not hold, with its priority.
    fn operand(&mut self, context: Context) -> Result<(Term, u16), Mistake> {
        if !self.starts_term() {
            return Err(self.unexpected("a term"));
        }
        let (offset, inner) =
            (self.offset, Context { priority: ANY, is_argument: false, ..context });
        let token = self.advance()?;
        let touches = self.offset == self.passed;
        let shape = match token {
            Token::Variable(name) => Shape::Variable(name.to_owned()),
            Token::Number(number) => Shape::Number(number.into_owned()),
            Token::Text(text) => Shape::Text(text.into_owned()),
            Token::Name(name) => match (self.operators.prefix.get(&*name).copied(), &self.token) {
                (_, Token::Number(number)) if name == "-" && touches => {
                    let negative = Shape::Number(format!("-{number}"));
                    self.advance().map(|_| negative)?
                }
                (prefix, Token::Mark("(")) if touches || prefix.is_none() => {
                    self.advance()?;
                    let arguments = self.arguments(context)?;
                    self.expect(")", "',' or ')'")
                        .map(|()| Shape::Compound(name.into_owned(), arguments))?
                }
                (Some(operator), _) if self.starts_operand() => {
                    let priority = operator.own.min(context.priority);
                    let operand =
                        self.term(Context { priority: operator.right.min(priority), ..context })?;
                    return Ok((Term::compound(offset, &name, vec![operand]), priority));
                }
                _ => Shape::Compound(name.into_owned(), Vec::new()),
            },
            Token::Mark("[") if self.eat("]")? => Shape::List(Vec::new(), None),
            Token::Mark("[") => {
                let items = self.arguments(context)?;
                let tail = self.eat("|")?.then(|| self.term(inner)).transpose()?;
                self.expect("]", "',' or ']'").map(|()| Shape::List(items, tail.map(Box::new)))?
            }
            Token::Mark("{") => {
                let term = self.term(inner)?;
                self.expect("}", "'}'").map(|()| Shape::Compound("{}".into(), vec![term]))?
            }
            Token::Mark(_) | Token::End => {
                // A bias file writes a tuple of one as `(train,)`.
                let is_tuple =
                    self.tokens.rest().split_once(')').is_some_and(|own| own.0.trim() == ",");
                let term = self.term(Context { is_argument: is_tuple, ..inner })?;
                _ = is_tuple && self.eat(",")?;
                self.expect(")", "')'").map(|()| term.shape)?
            }
        };
        Ok((Term { offset, shape }, 0))
    }

    fn arguments(&mut self, context: Context) -> Result<Vec<Term>, Mistake> {
        let context = Context { priority: ANY, is_argument: true, ..context };
        let mut terms = vec![self.term(context)?];
        while self.eat(",")? {
            terms.push(self.term(context)?);
        }
        Ok(terms)
    }

    fn starts_term(&self) -> bool {
        !matches!(self.token, Token::End)
            && !matches!(self.token, Token::Mark(own) if !"([{".contains(own))
    }

    /// Before an infix operator, a prefix operator is an atom: `table$c`, `- = x`.
    fn starts_operand(&self) -> bool {
        let Operators { prefix, infix } = &self.operators;
        let is_infix = |name: &str| infix.contains_key(name) && !prefix.contains_key(name);
        let is_call = self.tokens.rest().starts_with('(');
        self.starts_term()
            && !matches!(&self.token, Token::Name(name) if is_infix(name) && !(is_call && name != "$"))
    }

    fn verify_depth(&self, Context { depth, .. }: Context) -> Result<(), Mistake> {
        let limit = Cause::Limit { what: "the nesting of terms", limit: MAX_DEPTH };
        if depth > MAX_DEPTH { Err((self.offset, limit)) } else { Ok(()) }
    }

    fn advance(&mut self) -> Result<Token<'a>, Mistake> {
        let next;
        self.passed = self.tokens.offset();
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
            Token::Name(text) | Token::Number(text) | Token::Text(text) => format!("'{text:.80}'"),
            Token::Variable(text) | Token::Mark(text) => format!("'{text:.80}'"),
            Token::End => "the end of the file".to_owned(),
        };
        (self.offset, Cause::unexpected(expected, found))
    }
}
