//! The tokens of Prolog text.

use std::borrow::Cow;
use std::path::Path;

use itertools::Itertools;

use crate::formats::{Cause, Error};

/// A mistake at a byte offset.
pub(in crate::formats) type Mistake = (usize, Cause);

/// A mistake in a file's text, with its line and column.
pub(in crate::formats) fn located(path: &Path, text: &str, (offset, cause): Mistake) -> Error {
    let before = text[..offset].replace("\r\n", "\n");
    let lines = before.split(['\n', '\r']).collect_vec();
    let column = lines.last().map(|line| line.chars().count() + 1);
    Error { column, ..Error::new(path, Some(lines.len()), cause) }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// An atom, without its quotes and escapes.
    Name(Cow<'a, str>),
    Variable(&'a str),
    /// In decimal, without a sign.
    Number(Cow<'a, str>),
    Text(Cow<'a, str>),
    /// A bracket, a comma, a bar, a full stop or a stray character.
    Mark(&'a str),
    End,
}

pub(in crate::formats) struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// The comments in a text that has no mistake.
    pub fn comments(text: &'a str) -> Vec<&'a str> {
        let (mut tokens, mut comments, mut end) = (Self::new(text), Vec::new(), 0);
        while let Ok((start, _)) = tokens.next()
            && end < text.len()
        {
            comments.extend(Some(text[end..start].trim()).filter(|layout| !layout.is_empty()));
            end = tokens.offset();
        }
        comments
    }

    /// The next token and its offset.
    pub(super) fn next(&mut self) -> Result<(usize, Token<'a>), Mistake> {
        self.skip_layout()?;
        let offset = self.offset();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let is_symbol = |c: char| r"+-*/\^<>=~:.?@#&$".contains(c);
        let token = match self.rest.chars().next() {
            None => Token::End,
            Some('\'') => Token::Name(self.quoted("'")?.into()),
            Some('"') => Token::Text(self.quoted("\"")?.into()),
            Some(c @ ('`' | '‘' | '’' | '“' | '”')) => {
                return Err((offset, Cause::unexpected("the straight quote ' around a name", c)));
            }
            Some('0'..='9') => Token::Number(self.number(offset)?),
            Some(c) if c.is_uppercase() || c == '_' => Token::Variable(self.take_while(is_word)),
            Some(c) if is_word(c) => Token::Name(self.take_while(is_word).into()),
            Some('!' | ';') => Token::Name(self.take(1).into()),
            // A type and a negative number may stand close: `t$-1`.
            Some('$') if self.rest.starts_with("$-") => Token::Name(self.take(1).into()),
            Some('.') if !self.rest[1..].starts_with(is_symbol) || self.rest.starts_with("./*") => {
                Token::Mark(self.take(1))
            }
            Some(c) if is_symbol(c) => Token::Name(self.take_while(is_symbol).into()),
            Some(c) => Token::Mark(self.take(c.len_utf8())),
        };
        Ok((offset, token))
    }

    /// The text after the latest token.
    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    fn skip_layout(&mut self) -> Result<(), Mistake> {
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with('%') {
                self.take_while(|c| c != '\n' && c != '\r');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let unclosed =
                    || (self.offset(), Cause::unexpected("*/ to end this comment", "none"));
                self.rest = comment.split_once("*/").ok_or_else(unclosed)?.1;
            } else {
                return Ok(());
            }
        }
    }

    /// Digits with a fraction and an exponent if there are any, a character's code, or another base.
    fn number(&mut self, offset: usize) -> Result<Cow<'a, str>, Mistake> {
        let wrong =
            || (offset, Cause::unexpected("a number", "one that is malformed or too large"));
        if self.eat("0'") {
            let first = self.rest.chars().next().ok_or_else(wrong)?;
            _ = self.eat("''") || !self.take(first.len_utf8()).is_empty();
            let character = if first == '\\' { self.escape().ok_or_else(wrong)? } else { first };
            return Ok(u32::from(character).to_string().into());
        }
        if let Some((_, radix)) =
            [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|own| self.eat(own.0))
        {
            let value = u128::from_str_radix(self.take_while(|c| c.is_digit(radix)), radix);
            return Ok(value.map_err(|_| wrong())?.to_string().into());
        }
        let after = |text: &'a str, prefixes: &[&str]| {
            let mut rests = prefixes.iter().filter_map(|prefix| text.strip_prefix(prefix));
            let digits = rests.find(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
            digits.map_or(text, |own| own.trim_start_matches(|c: char| c.is_ascii_digit()))
        };
        let rest =
            after(after(after(self.rest, &[""]), &["."]), &["e", "e-", "e+", "E", "E-", "E+"]);
        let digits = self.take(self.rest.len() - rest.len());
        if digits.parse().is_ok_and(f64::is_finite) { Ok(digits.into()) } else { Err(wrong()) }
    }

    fn quoted(&mut self, quote: &str) -> Result<String, Mistake> {
        let start = self.offset();
        self.take(1);
        let mut name = String::new();
        loop {
            name += self.take_while(|c| !matches!(c, '\\' | '\n' | '\r') && !quote.contains(c));
            if self.eat(quote) {
                if !self.eat(quote) {
                    return Ok(name);
                }
                name += quote;
            } else if self.eat("\\") {
                let offset = self.offset() - 1;
                let wrong =
                    || Cause::unexpected(r"an escape such as \\, \' or \n", "a lone backslash");
                name.push(self.escape().ok_or_else(|| (offset, wrong()))?);
            } else {
                return Err((
                    start,
                    Cause::unexpected(format!("a {quote} to end this name"), "the end of the line"),
                ));
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        let radix = match self.rest.chars().next()? {
            'x' if self.eat("x") => 16,
            '0'..='7' => 8,
            letter => {
                let position = "\\'\"`abfnrtv".find(letter)?;
                self.take(1);
                return "\\'\"`\x07\x08\x0c\n\r\t\x0b".chars().nth(position);
            }
        };
        let code = u32::from_str_radix(self.take_while(|c| c.is_digit(radix)), radix).ok()?;
        char::from_u32(code).filter(|_| self.eat("\\"))
    }

    pub(super) fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }
}
