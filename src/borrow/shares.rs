//! What the crowd thinks of each document.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::support::SUPPORT;
use crate::dataset::{Dataset, DocumentId, Label, Shares};

/// The share of likes of each document that [`SUPPORT`] of the users labelled, to two decimals.
///
/// By the rule of succession it counts one more like and dislike, so it never shows that all agree.
pub(crate) fn shares<'a>(dataset: &Dataset, users: impl Iterator<Item = &'a [Label]>) -> Shares {
    let mut counts = FxHashMap::<DocumentId, (usize, f64)>::default();
    for labels in users {
        // A user who labelled a document several times is still one user.
        let given =
            labels.iter().filter(|own| own.weight > 0.0).map(|own| (own.document, own.liked));
        let given = given.sorted_unstable().dedup().collect_vec();
        for own in given.chunk_by(|a, b| a.0 == b.0) {
            let (users, likes) = counts.entry(own[0].0).or_default();
            *users += 1;
            *likes += own.iter().filter(|own| own.1).count() as f64 / own.len() as f64;
        }
    }
    let supported = counts.into_iter().filter(|(_, (users, _))| *users >= SUPPORT);
    let each = supported.map(|(document, (users, likes))| {
        let share = (likes + 1.0) / (users + 2) as f64;
        (
            dataset.document(document).name.to_owned(),
            (share * 100.0).round().clamp(1.0, 99.0) / 100.0,
        )
    });
    each.collect()
}
