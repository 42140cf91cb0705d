//! Reads likes and dislikes.

use std::path::Path;

use indexmap::IndexSet;

use super::{Error, Note, table::Table};
use crate::dataset::{Dataset, Feedback, Label};

const MAX_WEIGHT: f64 = 1e12;

/// Reads the columns `user`, `document`, `label`, and optionally `weight` and `aspect`.
///
/// The names of aspects are added to `aspects`.
pub fn read_feedback(
    path: &Path,
    dataset: &Dataset,
    aspects: &mut IndexSet<String>,
    notes: &mut Vec<Note>,
) -> Result<Feedback, Error> {
    let mut feedback = Feedback::new();
    let (mut table, [user, document, label]) =
        Table::open(path, [&["user"], &["document"], &["label"]])?;
    let (weight, aspect) = (table.column(&["weight"])?, table.column(&["aspect"])?);
    let (mut unknown, mut first_unknown) = (None, None);
    while table.advance()? {
        let (user, name) = (table.require(user)?, table.require(document)?);
        let liked =
            parse_label(table.get(label)).ok_or_else(|| table.unexpected(label, "+ or -"))?;
        let weight = table.number(weight, 0.0..=MAX_WEIGHT)?.unwrap_or(1.0);
        let named = Some(table.get(aspect)).filter(|name| !name.is_empty());
        let number = named.map(|name| u16::try_from(aspects.insert_full(name.to_owned()).0));
        let aspect =
            number.transpose().map_err(|_| table.unexpected(aspect, "at most 65536 names"))?;
        match dataset.get(name) {
            _ if weight == 0.0 => {}
            Some(document) => {
                let position = (feedback.get_index_of(user))
                    .unwrap_or_else(|| feedback.insert_full(user.to_owned(), Vec::new()).0);
                feedback[position].push(Label { document, liked, weight, aspect });
            }
            None => {
                first_unknown.get_or_insert_with(|| name.to_owned());
                let text =
                    || format!("labels of unknown documents, such as '{name}', were left out");
                Note::tally(&mut unknown, path, table.line(), text);
            }
        }
    }
    // If no document is known, the tables do not belong together.
    if let Some(name) = first_unknown.filter(|_| feedback.is_empty()) {
        let line = unknown.as_ref().map(|note| note.line);
        dataset.find(&name).map_err(|cause| Error::new(path, line, cause))?;
    }
    notes.extend(unknown);
    Ok(feedback)
}

pub(super) fn parse_label(cell: &str) -> Option<bool> {
    const LIKES: [&str; 7] = ["+", "1", "+1", "1.0", "yes", "true", "like"];
    const DISLIKES: [&str; 10] =
        ["-", "0", "-1", "0.0", "-1.0", "no", "false", "dislike", "−", "–"];
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    (among(&LIKES).then_some(true)).or_else(|| among(&DISLIKES).then_some(false))
}
