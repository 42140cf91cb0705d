//! Reads tables of (user, document) pairs: to predict, or as another tool predicted them.

use std::collections::HashMap;
use std::path::Path;

use super::{Error, Reading, feedback::parse_label, table::Table};
use crate::dataset::{Dataset, DocumentId};
use crate::taxonomy::Unknown;

/// What another tool said of one document for one user.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutsidePrediction {
    /// Higher for a likelier like. A probability, unless there is a verdict.
    pub score: f64,
    /// Its own decision, if it gave one.
    pub verdict: Option<bool>,
    /// The fold, from 1, in which it was a test label, if that is given.
    pub fold: Option<usize>,
}

/// By user and document.
pub type OutsidePredictions = HashMap<String, HashMap<DocumentId, OutsidePrediction>>;

/// Reads the columns `user`, `document`, `score`, and optionally `verdict` and `fold`.
pub fn read_predictions(
    path: &Path,
    dataset: &Dataset,
    reading: &Reading,
) -> Result<OutsidePredictions, Error> {
    let reading = &Reading { filters: Vec::new(), ..reading.of("feedback") };
    let (mut table, [user, document, score]) =
        Table::open(path, reading, [&["user"], &["document"], &["score"]])?;
    let (verdict, fold) = (table.column(&["verdict"])?, table.column(&["fold"])?);
    let mut predictions = OutsidePredictions::new();
    while table.advance()? {
        let verdict = match table.get(verdict) {
            "" => None,
            cell => Some(parse_label(cell).ok_or_else(|| table.unexpected(verdict, "+ or -"))?),
        };
        let prediction = match table.number(score, f64::MIN..=f64::MAX)? {
            Some(score) if verdict.is_some() || (0.0..=1.0).contains(&score) => {
                let fold = table.number(fold, 1.0..=255.0)?.map(|fold| fold as usize);
                OutsidePrediction { score, verdict, fold }
            }
            _ => {
                return Err(table.unexpected(score, "a probability, or a verdict beside a number,"));
            }
        };
        let id = dataset.find(table.require(document)?).map_err(|e| table.error(e))?;
        let own = predictions.entry(table.require(user)?.to_owned()).or_default();
        if own.insert(id, prediction).is_some_and(|earlier| earlier != prediction) {
            return Err(table.unexpected(document, "a document with no other prediction"));
        }
    }
    Ok(predictions)
}

/// Reads the `user` and `document` columns of a table.
///
/// `user` turns a name into what the caller wants of it, or into `None` to skip the row.
pub fn read_pairs<U>(
    path: &Path,
    dataset: &Dataset,
    reading: &Reading,
    user: impl Fn(&str) -> Result<Option<U>, Unknown>,
) -> Result<Vec<(U, DocumentId)>, Error> {
    let reading = &Reading { filters: Vec::new(), ..reading.of("feedback") };
    let (mut table, [users, documents]) = Table::open(path, reading, [&["user"], &["document"]])?;
    let mut pairs = Vec::new();
    while table.advance()? {
        if let Some(user) = user(table.require(users)?).map_err(|e| table.error(e))? {
            let document = dataset.find(table.require(documents)?);
            pairs.push((user, document.map_err(|e| table.error(e))?));
        }
    }
    Ok(pairs)
}
