//! Names and numbers, written so that Scryer, SWI-Prolog and GNU Prolog read them alike.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

/// Any text as a Prolog atom: quoted, escaped and parenthesized as needed.
#[derive(Clone, Copy, Debug)]
pub struct Atom<'a>(pub &'a str);

/// Words that are operators in at least one of the three systems.
const OPERATOR_WORDS: &str = "as discontiguous div divmod dynamic initialization is meta_predicate \
    mod module_transparent multifile non_counted_backtracking public rdiv rem table tdiv \
    thread_initialization thread_local tnot volatile xor";

impl Atom<'_> {
    /// As it stands before arguments, where an operator needs no parentheses.
    pub fn functor(self) -> String {
        let text = self.to_string();
        text.strip_prefix('(').and_then(|own| own.strip_suffix(')')).unwrap_or(&text).to_owned()
    }

    /// The term with these arguments.
    pub fn applied(self, arguments: impl IntoIterator<Item: Display>) -> String {
        match itertools::join(arguments, ", ") {
            none if none.is_empty() => self.to_string(),
            arguments => format!("{}({arguments})", self.functor()),
        }
    }
}

impl Display for Atom<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self(name) = *self;
        let is_word = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let may_be_operator = match is_word {
            true => OPERATOR_WORDS.split(' ').any(|operator| operator == name),
            false => name.chars().all(|c| c.is_ascii_punctuation()),
        };
        if is_word && !may_be_operator {
            return f.write_str(name);
        }
        f.write_str(if may_be_operator { "('" } else { "'" })?;
        for c in name.chars() {
            match c {
                '\'' | '\\' => write!(f, "\\{c}")?,
                '\n' => f.write_str("\\n")?,
                '\t' => f.write_str("\\t")?,
                _ if c != ' ' && (c.is_control() || c.is_whitespace()) => {
                    write!(f, "\\x{:x}\\", u32::from(c))?;
                }
                _ => f.write_char(c)?,
            }
        }
        f.write_str(if may_be_operator { "')" } else { "'" })
    }
}

/// Spells out the characters that no form of atom gives to all three systems: Scryer takes spaces
/// such as U+3000 only as escapes, and GNU Prolog no escape above U+00FF or of NUL.
pub(super) fn portable(name: &str) -> Cow<'_, str> {
    let is_barred = |c: char| c == '\0' || c > '\u{ff}' && c.is_whitespace();
    let spell = |c: char| if is_barred(c) { c.escape_unicode().to_string() } else { c.into() };
    if name.contains(is_barred) { name.chars().map(spell).collect() } else { name.into() }
}

/// A name that is written as an integer if it is the plain spelling of one.
pub(super) fn integer_or_atom(name: &str) -> String {
    match name.parse::<u32>() {
        Ok(number) if number.to_string() == name => name.to_owned(),
        _ => Atom(name).to_string(),
    }
}

/// The shortest decimal that reads back as `value`, always with a fraction.
pub(crate) fn float(value: f64) -> String {
    let point = if value.fract() == 0.0 { ".0" } else { "" };
    format!("{value}{point}")
}

/// A name as an atom that every Prolog reads alike.
pub(crate) fn portable_atom(name: &str) -> String {
    Atom(&portable(name)).to_string()
}
