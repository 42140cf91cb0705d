//! The tokens of a model file.

use crate::formats::Cause;

/// A mistake at a byte offset.
pub(super) type Mistake = (usize, Cause);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// An atom, without its quotes and escapes.
    Name(String),
    Variable(&'a str),
    /// A number as written, with its minus sign.
    Number(&'a str),
    /// `:-` or any other one character.
    Mark(&'a str),
    End,
}

pub(super) struct Tokens<'a> {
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
    pub fn next(&mut self) -> Result<(usize, Token<'a>), Mistake> {
        self.skip_layout()?;
        let offset = self.offset();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let token = match self.rest.chars().next() {
            None => Token::End,
            Some('\'') => Token::Name(self.quoted()?),
            Some(c @ ('"' | '`' | '‘' | '’' | '“' | '”')) => {
                return Err((offset, Cause::unexpected("the straight quote ' around a name", c)));
            }
            Some(_) if let Some(number) = self.number() => Token::Number(number),
            Some(c) if c.is_uppercase() || c == '_' => Token::Variable(self.take_while(is_word)),
            Some(c) if is_word(c) => Token::Name(self.take_while(is_word).to_owned()),
            Some(_) if self.rest.starts_with(":-") => Token::Mark(self.take(2)),
            Some(c) => Token::Mark(self.take(c.len_utf8())),
        };
        Ok((offset, token))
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

    /// Digits, with a sign, a fraction and an exponent if there are any.
    fn number(&mut self) -> Option<&'a str> {
        let after = |text: &'a str, prefixes: &[&str]| {
            let mut rests = prefixes.iter().filter_map(|prefix| text.strip_prefix(prefix));
            let digits = rests.find(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
            Some(digits.trim_start_matches(|c: char| c.is_ascii_digit()))
        };
        let rest = after(self.rest, &["", "-"])?;
        let rest = after(rest, &["."]).unwrap_or(rest);
        let rest = after(rest, &["e", "e-", "e+", "E", "E-", "E+"]).unwrap_or(rest);
        Some(self.take(self.rest.len() - rest.len()))
    }

    fn quoted(&mut self) -> Result<String, Mistake> {
        let start = self.offset();
        self.take(1);
        let mut name = String::new();
        loop {
            name += self.take_while(|c| !matches!(c, '\'' | '\\' | '\n' | '\r'));
            if self.eat("''") {
                name.push('\'');
            } else if self.eat("'") {
                return Ok(name);
            } else if self.eat("\\") {
                let offset = self.offset() - 1;
                let wrong =
                    || Cause::unexpected(r"an escape such as \\, \' or \n", "a lone backslash");
                name.push(self.escape().ok_or_else(|| (offset, wrong()))?);
            } else {
                return Err((
                    start,
                    Cause::unexpected("a ' to end this name", "the end of the line"),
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

    fn offset(&self) -> usize {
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
