//! Counter-examples for a user who gave labels of one class only.

use std::borrow::Cow;

use itertools::Itertools;
use rand::seq::{IndexedRandom, IteratorRandom};
use rustc_hash::FxHashSet;

use crate::dataset::{Dataset, DocumentId};
use crate::logic::Fact;
use crate::random::Random;
use crate::taxonomy::{Category, Concept, Taxonomy};

/// Fewer unlabelled documents than this say too little about what documents are like.
const HARDLY_ANY: usize = 20;

/// Unlabelled documents and, if there are hardly any, documents in the taxonomy's proportions:
/// copies of the user's own with random leaves for categories. `labelled` is sorted.
pub(super) fn draw<'a>(
    dataset: &'a Dataset,
    labelled: &[DocumentId],
    random: &mut Random,
) -> Vec<Cow<'a, [Fact]>> {
    let wanted = (2 * labelled.len()).max(500);
    let unlabelled = dataset.documents().filter(|d| labelled.binary_search(&d.id).is_err());
    let mut stand_ins = unlabelled.map(|d| Cow::from(d.facts)).sample(random, wanted);
    if stand_ins.len() < HARDLY_ANY {
        let categories = &dataset.ontology().categories;
        let leaves = categories.concepts().filter(|&c| categories.children(c).is_empty());
        let leaves = leaves.collect_vec();
        for &template in labelled.iter().cycle().take(wanted) {
            let facts = dataset.document(template).facts.iter();
            let facts =
                facts.filter_map(|&fact| Some(Fact { category: *leaves.choose(random)?, ..fact }));
            stand_ins.push(facts.collect());
        }
    }
    stand_ins
}

/// Keeps the half that is least about the user's own categories and their siblings.
///
/// The rest may well be of the user's class: an unlabelled document under the paper's c4 must not
/// keep likes under c1, c2 and c3 from giving c.
pub(super) fn keep_far<'a>(
    categories: &Taxonomy<Category>,
    own: impl Iterator<Item = &'a Fact>,
    stand_ins: &mut Vec<Cow<[Fact]>>,
) {
    let family =
        own.flat_map(|fact| categories.parents(fact.category).iter().chain([&fact.category]));
    let family: FxHashSet<_> = family.filter(|&&category| category != Category::TOP).collect();
    let nearness = |facts: &[Fact]| {
        let near =
            facts.iter().filter(|f| categories.ancestors(f.category).any(|c| family.contains(&c)));
        near.count() as f64 / facts.len().max(1) as f64
    };
    let sorted =
        stand_ins.iter().map(|facts| nearness(facts)).sorted_by(f64::total_cmp).collect_vec();
    if let Some(&median) = sorted.get(sorted.len().saturating_sub(1) / 2) {
        stand_ins.retain(|facts| nearness(facts) <= median && nearness(facts) < 1.0);
    }
}
