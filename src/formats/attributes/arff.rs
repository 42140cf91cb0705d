//! Weka's attribute-relation file format, dense or sparse.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use itertools::Itertools;

use super::frame::{Column, Frame};
use crate::dataset::Kind;
use crate::formats::{Cause, Error};

/// A word, or one of `{`, `}` and `,`.
#[derive(Clone, PartialEq)]
enum Token<'a> {
    Bare(&'a str),
    Quoted(String),
    Mark(char),
}

/// Whether the first line that is no comment declares a relation.
pub(super) fn is_arff(start: &[u8]) -> bool {
    let mut lines = start.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"%"));
    first.is_some_and(|line| line.to_ascii_lowercase().starts_with(b"@relation"))
}

pub(super) fn read(source: impl Read, frame: &mut Frame) -> Result<(), Error> {
    // What a sparse row leaves out: 0, or the first of the declared values.
    let (mut defaults, mut is_data) = (Vec::new(), false);
    for (line, bytes) in (1..).zip(BufReader::new(source).split(b'\n')) {
        let fail = |cause| Error::new(&frame.path, Some(line), cause);
        let bytes = bytes.map_err(|error| fail(error.into()))?;
        // Published files have comments in old code pages.
        if bytes.trim_ascii().starts_with(b"%") {
            continue;
        }
        let tokens = str::from_utf8(&bytes).map_err(|_| Cause::Encoding).and_then(tokens);
        match &tokens.map_err(fail)?[..] {
            [] => {}
            row if is_data => {
                let cells = cells(row, &defaults).map_err(fail)?;
                frame.push(cells, line)?;
            }
            [Token::Bare(word), ..] if word.eq_ignore_ascii_case("@relation") => {}
            [Token::Bare(word)] if word.eq_ignore_ascii_case("@data") => is_data = true,
            [Token::Bare(word), name, ty @ ..] if word.eq_ignore_ascii_case("@attribute") => {
                let (kind, default) = attribute(ty).map_err(fail)?;
                frame.columns.push(Column::new(name.text().unwrap_or_default(), kind));
                defaults.push(default);
            }
            _ => return Err(fail(Cause::unexpected("@attribute or @data", "another line"))),
        }
    }
    Ok(())
}

/// The kind that a type declares, if any, and its value in a sparse row that omits it.
fn attribute(ty: &[Token]) -> Result<(Option<Kind>, String), Cause> {
    match ty {
        [Token::Mark('{'), first, .., Token::Mark('}')] => {
            Ok((Some(Kind::Nominal(Vec::new())), first.text().unwrap_or_default().to_owned()))
        }
        [Token::Bare(name), ..] => match &*name.to_lowercase() {
            "numeric" | "real" | "integer" => Ok((Some(Kind::Numeric), "0".into())),
            "string" | "date" => Ok((None, "0".into())),
            other => Err(Cause::unexpected("numeric, string, date or {values}", other)),
        },
        _ => Err(Cause::unexpected("an attribute's type", "none")),
    }
}

fn cells<'a>(row: &'a [Token], defaults: &'a [String]) -> Result<Vec<Option<Cow<'a, str>>>, Cause> {
    let cell = |words: &'a [Token]| match words {
        [] | [Token::Bare("?")] => None,
        [only] => only.text().map(Cow::from),
        several => Some(several.iter().filter_map(Token::text).join(" ").into()),
    };
    let is_comma = |own: &Token| *own == Token::Mark(',');
    if let [Token::Mark('{'), pairs @ .., Token::Mark('}')] = row {
        let mut cells = defaults.iter().map(|own| Some(own.into())).collect_vec();
        for (position, words) in pairs.split(is_comma).filter_map(<[_]>::split_first) {
            let position = position.text().unwrap_or_default();
            let slot = position.parse().ok().and_then(|own: usize| cells.get_mut(own));
            *slot.ok_or_else(|| Cause::unexpected("an attribute's number", position))? =
                cell(words);
        }
        return Ok(cells);
    }
    let cells = match row.iter().any(is_comma) {
        true => row.split(is_comma).map(cell).collect_vec(),
        false => row.chunks(1).map(cell).collect(),
    };
    match cells.len() == defaults.len() {
        true => Ok(cells),
        false => {
            Err(Cause::unexpected(format!("{} values", defaults.len()), cells.len().to_string()))
        }
    }
}

fn tokens(mut line: &str) -> Result<Vec<Token<'_>>, Cause> {
    let mut tokens = Vec::new();
    loop {
        let mut chars = line.trim_start().chars();
        let rest = chars.as_str();
        match chars.next() {
            None | Some('%') => return Ok(tokens),
            Some(mark @ ('{' | '}' | ',')) => tokens.push(Token::Mark(mark)),
            Some(quote @ ('\'' | '"')) => tokens.push(Token::Quoted(quoted(&mut chars, quote)?)),
            Some(_) => {
                let end = rest.find(|own: char| own.is_whitespace() || "{},%".contains(own));
                let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
                tokens.push(Token::Bare(word));
                chars = after.chars();
            }
        }
        line = chars.as_str();
    }
}

fn quoted(chars: &mut std::str::Chars, quote: char) -> Result<String, Cause> {
    let mut text = String::new();
    while let Some(next) = chars.next() {
        match next {
            _ if next == quote => return Ok(text),
            '\\' => text.extend(chars.next().map(|own| match own {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            })),
            other => text.push(other),
        }
    }
    Err(Cause::unexpected(format!("a closing {quote}"), "the end of the line"))
}

impl Token<'_> {
    fn text(&self) -> Option<&str> {
        match self {
            Self::Bare(text) => Some(text),
            Self::Quoted(text) => Some(text),
            Self::Mark(_) => None,
        }
    }
}
