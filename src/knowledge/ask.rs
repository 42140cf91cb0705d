//! Which documents a user should label next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Knowledge, expertise::priors};
use crate::coverage::Index;
use crate::dataset::{Dataset, Document, DocumentId};
use crate::logic::Ontology;
use crate::model::UserModel;
use crate::taxonomy::Concept;
use crate::text::words;

/// Documents at least this similar are near-duplicates.
const DUPLICATE: f64 = 0.8;

/// An unlabelled document that is worth a label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Question {
    /// The document.
    pub document: DocumentId,
    /// The model's doubt, times the user's prior, times its unlikeness to the questions before.
    pub worth: f64,
    /// The model's score.
    pub score: f64,
    /// The user's knowledge of its categories, if they have queries.
    pub knowledge: Option<f64>,
}

/// Up to `count` documents that the model is unsure of and the user can judge, best first.
///
/// None is a near-duplicate of another, or classified just like one that the user has labelled.
pub fn questions(
    dataset: &Dataset,
    user: &str,
    model: &UserModel,
    knowledge: &Knowledge,
    count: usize,
) -> Vec<Question> {
    let ontology = dataset.ontology();
    let labels = dataset.labels(user).iter().filter(|label| label.weight > 0.0);
    let labelled = FxHashSet::from_iter(labels.map(|l| dataset.document(l.document).facts));
    let open = dataset.documents().filter(|d| !d.facts.is_empty() && !labelled.contains(d.facts));
    let ids = Vec::from_iter(open.map(|d| d.id));
    let known = knowledge.measure(dataset, |expertise| expertise.knowledge(user, &ids));
    let priors = known.as_deref().map_or_else(|| vec![1.0; ids.len()], priors);
    let judged = model.judge_all(&Index::of(dataset, ids.iter().copied()));
    let worth = |i: usize| 4.0 * judged[i].score() * (1.0 - judged[i].score()) * priors[i];

    // Worth only falls as questions are added, so an old value is an upper bound.
    // The bits of non-negative floats sort as the floats do.
    let mut queue = BinaryHeap::from_iter((0..ids.len()).map(|i| (worth(i).to_bits(), Reverse(i))));
    let (mut questions, mut asked) = (Vec::new(), Vec::<Outline>::new());
    while let Some((bound, Reverse(i))) = queue.pop().filter(|_| questions.len() < count) {
        let outline = Outline::of(ontology, dataset.document(ids[i]));
        let likeness = asked.iter().map(|other| other.likeness(&outline)).fold(0.0, f64::max);
        let worth = worth(i) * (1.0 - likeness);
        if likeness >= DUPLICATE {
            continue;
        }
        if worth.to_bits() < bound {
            queue.push((worth.to_bits(), Reverse(i)));
            continue;
        }
        let knowledge = known.as_ref().map(|known| known[i]);
        questions.push(Question { document: ids[i], worth, score: judged[i].score(), knowledge });
        asked.push(outline);
    }
    questions
}

/// What makes two documents alike.
struct Outline {
    title: String,
    /// Its categories and types with all above them.
    concepts: FxHashSet<(&'static str, usize)>,
}

impl Outline {
    fn of(ontology: &Ontology, document: Document) -> Self {
        fn tagged<C: Concept>(concept: C) -> Option<(&'static str, usize)> {
            (concept != C::TOP).then(|| (C::KIND, concept.index()))
        }
        let concepts = document.facts.iter().flat_map(|fact| {
            let categories = ontology.categories.ancestors(fact.category).filter_map(tagged);
            categories.chain(ontology.types.ancestors(fact.ty).filter_map(tagged))
        });
        Self { title: words(document.title).join(" "), concepts: concepts.collect() }
    }

    /// 1 for equal titles, and otherwise the Jaccard index of the concepts.
    fn likeness(&self, other: &Self) -> f64 {
        if !self.title.is_empty() && self.title == other.title {
            return 1.0;
        }
        let shared = self.concepts.intersection(&other.concepts).count();
        shared as f64 / (self.concepts.len() + other.concepts.len() - shared) as f64
    }
}
