//! The formats in which annotations of genes are published without a header.

use itertools::Itertools;

/// GAF 2. A gene is named by its id, and has its symbol as its title.
#[rustfmt::skip]
const GAF: [&str; 17] = [
    "db", "document", "title", "qualifier", "category", "reference", "evidence", "with", "aspect", "full name",
    "synonym", "object type", "taxon", "date", "assigned by", "extension", "form",
];

/// The columns of GAF, or of an association file: a gene, a tab, and its terms.
pub(super) fn layout(start: &str) -> Option<&'static [&'static str]> {
    let first =
        start.lines().find(|line| !line.trim().is_empty() && !line.starts_with(['!', '#']))?;
    match first.trim_end_matches('\r').split('\t').collect_vec()[..] {
        [_, terms] if terms.split([';', '|']).all(is_term) => Some(&["document", "category"]),
        ref cells
            if (15..=17).contains(&cells.len())
                && is_term(cells[4])
                && cells[12].contains("axon:") =>
        {
            Some(&GAF)
        }
        _ => None,
    }
}

/// As `GO:0008150`.
fn is_term(cell: &str) -> bool {
    let parts = cell.trim().split_once(':');
    parts.is_some_and(|(prefix, number)| {
        prefix.chars().all(char::is_alphanumeric) && number.parse::<u64>().is_ok()
    })
}

/// Whether an annotation says that its term does not hold: by its qualifier or, in HPOA, by a frequency of none.
pub(super) fn is_negated(qualifier: &str, frequency: &str) -> bool {
    qualifier.split('|').contains("NOT")
        || frequency.starts_with("0/")
        || matches!(frequency, "0%" | "HP:0040285")
}
