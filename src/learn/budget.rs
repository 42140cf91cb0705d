//! Which labels are kept when there is room for only some.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::dataset::{Dataset, DocumentId};
use crate::random::Random;
use crate::taxonomy::Category;

/// A category is a theme if its count is this many nats less likely than the expected one.
const THEME: f64 = 4.0;

/// The positions of `size` documents: of each run of similar ones, that with the highest prior.
///
/// Keeping just the best overall would lose every interest in a field that the user does not
/// know. What the labels say plays no part.
pub(super) fn select(
    dataset: &Dataset,
    documents: &[DocumentId],
    priors: &[f64],
    size: usize,
    random: &mut Random,
) -> Vec<usize> {
    let themes = themes(dataset, documents);
    let mut order = Vec::from_iter(0..documents.len());
    order.shuffle(random);
    order.sort_by_key(|&position| &themes[position]);
    let bounds = (0..=size).map(|run| run * documents.len() / size).tuple_windows();
    let best = bounds.filter_map(|(start, end)| {
        order[start..end].shuffle(random);
        order[start..end].iter().copied().max_by(|&a, &b| priors[a].total_cmp(&priors[b]))
    });
    best.sorted_unstable().collect()
}

/// For each document, its categories that are far more common than their siblings, the most
/// striking first.
fn themes(dataset: &Dataset, documents: &[DocumentId]) -> Vec<Vec<Category>> {
    let categories = &dataset.ontology().categories;
    let above = documents.iter().map(|&document| {
        let facts = dataset.document(document).facts.iter();
        facts
            .flat_map(|fact| categories.ancestors(fact.category))
            .sorted_unstable()
            .dedup()
            .collect_vec()
    });
    let above = above.collect_vec();
    let mut counts = FxHashMap::<Category, f64>::default();
    above.iter().flatten().for_each(|&category| *counts.entry(category).or_default() += 1.0);
    let surprises = counts.iter().filter_map(|(&category, &count)| {
        let share = |&parent| counts[&parent] / categories.children(parent).len() as f64;
        let expected: f64 = categories.parents(category).iter().map(share).sum();
        // Poisson's deviance. A category of half the documents says little about any of them.
        let surprise = count * (count / expected).ln() - count + expected;
        let is_theme = count > expected && surprise > THEME && 2.0 * count < documents.len() as f64;
        is_theme.then_some((category, surprise))
    });
    let surprises = FxHashMap::from_iter(surprises);
    let ranked = above.into_iter().map(|mut own| {
        own.retain(|category| surprises.contains_key(category));
        own.sort_by(|a, b| surprises[b].total_cmp(&surprises[a]));
        own
    });
    ranked.collect()
}
