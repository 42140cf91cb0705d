//! Prolog's syntax, for models and for tasks. What is read here is never run as it stands.

mod operators;
mod parser;
mod terms;
mod tokens;

pub(super) use parser::Parser;
pub(super) use terms::{Sentence, Shape, Term};
pub(super) use tokens::{Mistake, Tokens, located};

/// The name that an atom or a number spells, without its quotes.
pub(super) fn name_in(text: &str) -> String {
    let sentence = Parser::new(&format!("{text} .")).and_then(|mut parser| parser.sentence());
    sentence
        .ok()
        .flatten()
        .and_then(|own| own.head.name().ok().map(str::to_owned))
        .unwrap_or_default()
}
