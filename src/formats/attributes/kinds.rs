//! Tells a column's kind from its name and its cells.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::frame::{Column, Frame};
use crate::dataset::Kind;
use crate::formats::{Cause, Error, Notes};

/// So few distinct values show neither that a column measures something, nor that it names rows.
pub(super) const FEW: usize = 10;

pub(super) fn number(value: &str) -> Option<f64> {
    value.parse().ok().filter(|own: &f64| own.is_finite())
}

pub(super) fn inferred(frame: &Frame, column: &Column) -> Result<Kind, Error> {
    if let Some(kind) = column.declared.clone().filter(|_| column.is_settled) {
        return Ok(kind);
    }
    let (values, nominal) = (&column.values, Kind::Nominal(Vec::new()));
    let numbers = values.iter().filter(|own| number(own).is_some()).count();
    let is_distinct = 10 * values.len() > 9 * column.present().count();
    Ok(match &column.declared {
        _ if is_named_as_id(&column.name) => {
            if is_distinct {
                Kind::Id
            } else {
                nominal
            }
        }
        _ if values.len() > FEW && counts_rows(column) => Kind::Id,
        Some(Kind::Id) if !is_distinct => Kind::Ignored,
        Some(Kind::Nominal(_)) => nominal,
        Some(Kind::Id) => Kind::Id,
        _ if values.iter().all(|own| ["0", "1"].contains(&&**own)) => nominal,
        _ if numbers == values.len() && column.groups_thousands == Some(true) => {
            let name = &column.name;
            let text = format!(
                "the points in column '{name}' may separate thousands, as in 1.234; take them out, or say --numeric '{name}' if they are decimal points"
            );
            return Err(frame.error(None, Cause::Ambiguous(text)));
        }
        _ if numbers == values.len() => Kind::Numeric,
        declared if declared.is_some() || numbers > FEW && 2 * numbers > values.len() => {
            return Err(stray(frame, column).expect("some value is no number"));
        }
        _ if values.len() > FEW && is_distinct => Kind::Id,
        _ => nominal,
    })
}

/// The error for the first cell that is no number.
pub(super) fn stray(frame: &Frame, column: &Column) -> Option<Error> {
    let (position, value) = column.values.iter().find_position(|own| number(own).is_none())?;
    let name = &column.name;
    let text = format!(
        "the column '{name}' is numeric, but '{value:.80}' is no finite number; empty the cell, or say --nominal '{name}' or --ignore '{name}'"
    );
    Some(frame.error(Some(column.lines[position] as usize), Cause::Ambiguous(text)))
}

/// As `id`, `PassengerId`, `patient_id`, `Case ID` and pandas' `Unnamed: 0`, but not `acid`.
pub(super) fn is_named_as_id(name: &str) -> bool {
    let last = name.rsplit([' ', '_', '-', '.']).next().unwrap_or(name);
    let stem = name.strip_suffix("Id").or(name.strip_suffix("ID"));
    last.eq_ignore_ascii_case("id")
        || stem.is_some_and(|own| own.ends_with(char::is_lowercase))
        || name == "Unnamed: 0"
}

/// Whether each cell is the number of its row, from 0 or from 1.
fn counts_rows(column: &Column) -> bool {
    let offsets = column
        .present()
        .map(|(row, value)| column.values[value].parse::<usize>().ok()?.checked_sub(row));
    matches!({ offsets }.all_equal_value(), Ok(Some(0 | 1)))
}

/// Notes values that may be one, typed in two ways. They may also differ, as `A` and `a` in genetics.
pub(super) fn note_namesakes(column: &Column, notes: &mut Notes) {
    let key = |value: &str| value.trim_end_matches('.').nfkc().collect::<String>().to_lowercase();
    for (position, value) in column.values.iter().enumerate().duplicates_by(|own| key(own.1)) {
        let text =
            "values that differ only in letter case or a full stop were taken for different ones";
        notes.count(text, column.lines[position] as usize, value);
    }
}
