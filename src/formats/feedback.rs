//! Reads likes and dislikes.

use std::{cell::LazyCell, collections::BTreeMap, path::Path};

use indexmap::IndexSet;
use itertools::Itertools;
use ordered_float::OrderedFloat;
use rustc_hash::FxHashMap;

use super::table::{Column, Table, by_any_spelling, is_missing, is_same_name};
use super::{Cause, Error, Note, Notes, Reading, files};
use crate::dataset::{Dataset, DocumentId, Feedback, Label};

/// Whose labels those of a table without users are.
pub const ONLY_USER: &str = "user";
/// So many lines are looked at to tell a bare list.
const LISTED: usize = 100;
const MAX_WEIGHT: f64 = 1e12;
/// Parts of the names that columns of users, and of labels, go by.
const LIKE_USERS: [&str; 12] = [
    "user",
    "uid",
    "rater",
    "reviewer",
    "annotator",
    "person",
    "judge",
    "customer",
    "member",
    "reader",
    "participant",
    "who",
];
const LIKE_LABELS: [&str; 11] = [
    "label", "rating", "score", "star", "vote", "class", "like", "relevan", "includ", "verdict",
    "feedback",
];

/// Reads the column `document`, and optionally `user`, `label`, `weight` and `aspect`.
///
/// The names of aspects are added to `aspects`.
pub fn read_feedback(
    path: &Path,
    dataset: &Dataset,
    reading: &Reading,
    aspects: &mut IndexSet<String>,
    notes: &mut Vec<Note>,
) -> Result<Feedback, Error> {
    let (reading, titled) = (&reading.of("feedback"), LazyCell::new(|| by_title(dataset)));
    let find = |name: &str| by_any_spelling(name, |own| dataset.get(own));
    let find_listed = |name: &str| find(name).or_else(|| *titled.get(name)?);
    // A bare list of documents, such as the genes of a study, which may go by their symbols.
    let layout = |start: &str| {
        let mut lines =
            start.lines().map(str::trim).filter(|own| !own.starts_with('#')).take(LISTED);
        let is_bare = reading.column("document").is_none()
            && lines.clone().all(|own| {
                !own.contains(['\t', ',', ';']) && !is_same_name(own.trim_matches('"'), "document")
            });
        (is_bare && lines.any(|own| find_listed(own).is_some())).then_some(&["document"][..])
    };
    let source = files::open(path, reading.encoding())?;
    let (mut table, [document]) = Table::laid_out(path, source, reading, [&["document"]], &layout)?;
    let (user, label) = (table.column(&["user"])?, table.column(&["label"])?);
    let (weight, aspect) = (table.column(&["weight"])?, table.column(&["aspect"])?);
    let (mut feedback, mut own_notes) = (Feedback::new(), Notes::new(path));
    let mut labels = Labels { column: label, reading, seen: [false; 2], ratings: BTreeMap::new() };
    let (mut first_unknown, mut is_first) = (None, true);
    while table.advance()? {
        if std::mem::take(&mut is_first) {
            assume(&table, reading, [user, label], &mut own_notes)?;
        }
        let user = if table.has(user) || !table.get(user).is_empty() {
            table.require(user)?
        } else {
            ONLY_USER
        };
        let (name, line) = (table.require(document)?, table.line());
        let weight = table.number(weight, 0.0..=MAX_WEIGHT)?.unwrap_or(1.0);
        let named = Some(table.get(aspect)).filter(|name| !is_missing(name));
        let number = named.map(|name| u16::try_from(aspects.insert_full(name.to_owned()).0));
        let aspect =
            number.transpose().map_err(|_| table.unexpected(aspect, "at most 65536 names"))?;
        match (labels.read(&table)?, if table.is_headless { find_listed(name) } else { find(name) })
        {
            (None, _) => own_notes.count("rows with an empty label were left out", line, name),
            _ if weight == 0.0 => own_notes.count("labels of weight 0 were left out", line, name),
            (Some(liked), Some(document)) => {
                let position = (feedback.get_index_of(user))
                    .unwrap_or_else(|| feedback.insert_full(user.to_owned(), Vec::new()).0);
                feedback[position].push(Label { document, liked, weight, aspect });
            }
            (Some(_), None) => {
                first_unknown.get_or_insert_with(|| (name.to_owned(), line));
                own_notes.count("labels of unknown documents were left out", line, name);
            }
        }
    }
    labels
        .doubt()
        .map_or(Ok(()), |question| Err(Error::new(path, None, Cause::Ambiguous(question))))?;
    // If no document is known, the tables do not belong together.
    if let Some((name, line)) = first_unknown.filter(|_| feedback.is_empty()) {
        dataset.find(&name).map_err(|cause| Error::new(path, Some(line), cause))?;
    }
    notes.extend(own_notes);
    Ok(feedback)
}

/// `None` for a title that several documents have.
fn by_title(dataset: &Dataset) -> FxHashMap<&str, Option<DocumentId>> {
    let mut titled = FxHashMap::default();
    for document in dataset.documents().filter(|own| !own.title.is_empty()) {
        titled.entry(document.title).and_modify(|own| *own = None).or_insert(Some(document.id));
    }
    titled
}

/// A table may lack users or labels, but not if another column looks as if it held them.
fn assume(
    table: &Table,
    reading: &Reading,
    [user, label]: [Column; 2],
    notes: &mut Notes,
) -> Result<(), Error> {
    for (column, role, hints, meaning) in [
        (user, "user", &LIKE_USERS[..], "all labels are one user's"),
        (label, "label", &LIKE_LABELS[..], "every row is a like"),
    ] {
        if table.has(column) || reading.column(role).is_some() {
            continue;
        }
        let is_suspect = |&(name, cell): &(&str, &str)| {
            hints.iter().any(|hint| name.to_lowercase().contains(hint))
                || role == "user" && is_same_name(name, "review")
                || role == "label"
                    && (parse_label(cell).is_some() || reading.positive_from.is_some())
        };
        if let Some((name, _)) = table.others().find(is_suspect) {
            return Err(table.error(Cause::Ambiguous(format!(
                "no column is named '{role}', but '{name}' may be meant; say so with --column {role}={name}, or use --column {role}= if {meaning}"
            ))));
        }
        notes.count(&format!("no column is named '{role}', so {meaning}"), 1, "");
    }
    Ok(())
}

struct Labels<'a> {
    column: Column,
    reading: &'a Reading,
    /// How often each has occurred.
    ratings: BTreeMap<OrderedFloat<f64>, usize>,
    /// Whether 0, and -1, have occurred.
    seen: [bool; 2],
}

impl Labels<'_> {
    /// Sites write 0 or -1 for "not rated". It shows as a gap or a spike at the foot of the scale.
    fn doubt(&self) -> Option<String> {
        let mut scale = self.ratings.iter().map(|(rating, &count)| (rating.0, count));
        let ((lowest, count), (next, next_count)) = (scale.next()?, scale.clone().next()?);
        let step = scale.tuple_windows().map(|(a, b)| b.0 - a.0).reduce(f64::min)?;
        let is_apart =
            lowest <= 0.0 && next > 0.0 && (next - lowest > 1.5 * step || count > 3 * next_count);
        (is_apart && self.reading.unrated.is_none()).then(|| {
            format!("the rating {lowest} stands apart from the rest, and may mean \"not rated\"; use --unrated {lowest}, or --unrated none if it is a dislike")
        })
    }

    /// `None` if it is missing.
    fn read(&mut self, table: &Table) -> Result<Option<bool>, Error> {
        let cell = &*table.with_decimal_point(table.get(self.column));
        if is_missing(cell) {
            return Ok((!table.has(self.column)).then_some(true));
        }
        if let Some(least) = self.reading.positive_from {
            let rating = rating(table, self.column, self.reading)?;
            rating.iter().for_each(|&own| *self.ratings.entry(own.into()).or_default() += 1);
            return Ok(rating.map(|rating| rating >= least));
        }
        self.seen = [self.seen[0] || cell.starts_with('0'), self.seen[1] || cell.starts_with("-1")];
        match parse_label(cell) {
            Some(liked) if self.seen != [true; 2] => Ok(Some(liked)),
            _ if cell.replace(',', ".").parse::<f64>().is_ok() => Err(table.error(Cause::Ambiguous(format!(
                "the label '{cell:.20}' looks like a rating; give the lowest that is a like with --positive-from N"
            )))),
            _ => Err(table.unexpected(self.column, "+ or -, 1 or 0, yes or no, true or false, like or dislike")),
        }
    }
}

/// `None` if it is missing, or means "not rated".
pub(super) fn rating(
    table: &Table,
    column: Column,
    reading: &Reading,
) -> Result<Option<f64>, Error> {
    let rating = table.number(column, f64::MIN..=f64::MAX)?;
    Ok(rating.filter(|own| !reading.unrated.iter().flatten().contains(own)))
}

pub(super) fn parse_label(cell: &str) -> Option<bool> {
    const LIKES: [&str; 10] = ["+", "1", "+1", "1.0", "yes", "true", "like", "liked", "y", "'+"];
    const DISLIKES: [&str; 13] =
        ["-", "0", "-1", "0.0", "-1.0", "no", "false", "dislike", "disliked", "n", "'-", "−", "–"];
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    (among(&LIKES).then_some(true)).or_else(|| among(&DISLIKES).then_some(false))
}
