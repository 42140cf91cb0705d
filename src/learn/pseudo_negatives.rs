//! Counter-examples for a user who gave labels of one class only.

use std::borrow::Cow;

use itertools::Itertools;
use rand::{Rng, seq::IndexedRandom};
use rustc_hash::FxHashSet;

use crate::dataset::{Dataset, DocumentId, Label};
use crate::logic::Fact;
use crate::random::{Random, stream};
use crate::taxonomy::{Category, Concept};

/// Fewer unlabelled documents than this say too little about what documents are like.
const HARDLY_ANY: usize = 20;

/// A document's classifications, and which it is unless it is made up.
pub(super) type Presumed<'a> = (Cow<'a, [Fact]>, Option<DocumentId>);

/// Unlabelled documents and, if there are hardly any, documents in the taxonomy's proportions:
/// copies of the user's own with random leaves for categories, and one that is about nothing.
pub(super) fn draw<'a>(
    dataset: &'a Dataset,
    labelled: &[DocumentId],
    random: &mut Random,
) -> Vec<Presumed<'a>> {
    let wanted = (2 * labelled.len()).max(500);
    let known = FxHashSet::from_iter(labelled);
    // The lowest salted hashes are a random choice that the order of the documents has no say in.
    let salt = random.next_u64();
    let unlabelled = dataset.documents().filter(|document| !known.contains(&document.id));
    let hashed = unlabelled.map(|own| (stream(salt, own.name).next_u64(), own.facts, own.id));
    let mut drawn = hashed
        .k_smallest_relaxed(wanted)
        .map(|(_, own, id)| (Cow::from(own), Some(id)))
        .collect_vec();
    if drawn.len() < HARDLY_ANY {
        let categories = &dataset.ontology().categories;
        let leaves = categories.concepts().filter(|&c| categories.children(c).is_empty());
        let leaves = leaves.collect_vec();
        for &template in labelled.iter().cycle().take(wanted) {
            let facts = dataset.document(template).facts.iter();
            let facts =
                facts.filter_map(|&fact| Some(Fact { category: *leaves.choose(random)?, ..fact }));
            drawn.push((facts.collect(), None));
        }
        drawn.push(Default::default());
    }
    drawn
}

/// For each of `drawn`, whether it is in the half that is most about the labels' categories and
/// their siblings.
///
/// Those may well be of the user's class: an unlabelled document under the paper's c4 must not
/// keep likes under c1, c2 and c3 from giving c.
pub(super) fn near(dataset: &Dataset, labels: &[Label], drawn: &[Presumed]) -> Vec<bool> {
    let categories = &dataset.ontology().categories;
    let own = labels.iter().flat_map(|label| dataset.document(label.document).facts);
    let family =
        own.flat_map(|fact| categories.parents(fact.category).iter().chain([&fact.category]));
    let family: FxHashSet<_> = family.filter(|&&category| category != Category::TOP).collect();
    let nearness = |facts: &[Fact]| {
        let near =
            facts.iter().filter(|f| categories.ancestors(f.category).any(|c| family.contains(&c)));
        near.count() as f64 / facts.len().max(1) as f64
    };
    let each = drawn.iter().map(|(facts, _)| nearness(facts)).collect_vec();
    let median =
        each.iter().copied().sorted_by(f64::total_cmp).nth(each.len().saturating_sub(1) / 2);
    each.into_iter().map(|own| Some(own) > median || own == 1.0).collect()
}
