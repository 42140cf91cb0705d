//! The examples that one search learns from.

use std::sync::{Arc, OnceLock};

use itertools::{Itertools, izip};

use crate::coverage::{Cover, FactId, Index, Matrix, Node, Related};
use crate::dataset::{Dataset, Document, DocumentId, Relations};
use crate::linear::Observation;
use crate::logic::{Body, Class, Fact, Literal, Ontology};
use crate::model::Head;
use crate::taxonomy::Concept;

/// A candidate whose proof for one example takes more steps is passed over.
const STEPS: usize = 5_000;

/// A labelled document, as the search sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Example<'a> {
    /// The document's classifications.
    pub facts: &'a [Fact],
    /// Which it is in the dataset. Without that, it stands in no relation.
    pub document: Option<DocumentId>,
    /// A like, or else a dislike.
    pub liked: bool,
    /// The probability of a like that clauses are fitted to: 1 or 0, or a soft label.
    pub belief: f64,
    /// How many labels it counts as.
    pub importance: f64,
    /// How readily it is drawn for generalization, relative to the others.
    pub prior: f64,
}

impl<'a> Example<'a> {
    /// An example of importance 1 and prior 1.
    pub fn new(facts: &'a [Fact], liked: bool) -> Self {
        Self { facts, document: None, liked, belief: liked.into(), importance: 1.0, prior: 1.0 }
    }

    /// The same for a document of a dataset.
    pub fn of(document: Document<'a>, liked: bool) -> Self {
        Self { document: Some(document.id), ..Self::new(document.facts, liked) }
    }

    /// A document that counts for nothing, such as one whose label is held out.
    pub fn unlabelled(facts: &'a [Fact]) -> Self {
        Self { importance: 0.0, ..Self::new(facts, false) }
    }

    /// The same document, without its label.
    pub fn erased(self) -> Self {
        Self { document: self.document, ..Self::unlabelled(self.facts) }
    }

    pub(crate) fn observed(&self, offset: f64) -> Observation {
        Observation { likes: self.importance * self.belief, mass: self.importance, offset }
    }
}

/// Examples with their coverage index.
#[derive(Clone, Debug)]
pub struct Sample<'a> {
    pub(super) ontology: &'a Ontology,
    pub(super) examples: Vec<Example<'a>>,
    /// The heads to learn.
    pub(super) heads: Vec<Head>,
    /// The importance of the likes, and of the dislikes.
    masses: [f64; 2],
    documents: Arc<Documents>,
}

/// What depends on no label, and so is shared by all folds and settings.
#[derive(Debug)]
struct Documents {
    index: Index,
    /// The logarithm of how many generalized facts hold of the examples, summed over the examples.
    ln_occurrences: f64,
    /// The position of the first borrowed example.
    borrowed_from: usize,
    features: OnceLock<(Vec<FactId>, Matrix)>,
}

impl<'a> Sample<'a> {
    /// Indexes examples from a dataset, to learn both heads.
    pub fn of(dataset: &'a Dataset, examples: Vec<Example<'a>>) -> Self {
        Self::borrowing_from(examples.len(), dataset.ontology(), dataset.relations(), examples)
    }

    /// The same for examples that stand in no relations.
    pub fn new(ontology: &'a Ontology, examples: Vec<Example<'a>>) -> Self {
        Self::borrowing_from(examples.len(), ontology, None, examples)
    }

    fn borrowing_from(
        first: usize,
        ontology: &'a Ontology,
        relations: Option<&Arc<Relations>>,
        examples: Vec<Example<'a>>,
    ) -> Self {
        let related = |own| {
            Related::new(own, examples.iter().map(|own| own.document).collect(), STEPS)
                .sampled(|own| examples[own].liked)
        };
        let index = Index::new(ontology, examples.iter().map(|example| example.facts));
        let index = index.with(relations.cloned().map(related));
        // Only its logarithm is used, so an estimate from a few examples will do.
        let probes = (0..examples.len()).step_by(examples.len().div_ceil(16).max(1));
        let scale = examples.len() as f64 / probes.len().max(1) as f64;
        let facts = probes.flat_map(|example| index.holding(example));
        let occurrences = facts.filter(|&&fact| !index.is_vacuous(fact)).count() as f64 * scale;
        let (ln_occurrences, features) = (occurrences.ln(), OnceLock::new());
        let documents = Documents { index, ln_occurrences, borrowed_from: first, features };
        let (heads, masses) = (Head::BOTH.into(), masses(&examples));
        Self { ontology, examples, heads, masses, documents: Arc::new(documents) }
    }

    /// Learns new clauses of none but these heads, as when the other class is only presumed.
    pub fn only(mut self, heads: impl IntoIterator<Item = Head> + Clone) -> Self {
        self.heads.retain(|head| heads.clone().into_iter().contains(head));
        self
    }

    /// The same documents, of which something else is said. `relabel` must keep the facts.
    pub(crate) fn relabelled(&self, relabel: impl Fn(usize, Example<'a>) -> Example<'a>) -> Self {
        let examples = self.examples.iter().enumerate().map(|(i, &own)| relabel(i, own));
        let examples = examples.collect_vec();
        let (heads, documents) = (self.heads.clone(), self.documents.clone());
        Self { ontology: self.ontology, masses: masses(&examples), examples, heads, documents }
    }

    /// The sample with borrowed examples after its own, and perhaps with borrowed relations.
    pub(crate) fn extended(
        self,
        more: impl IntoIterator<Item = Example<'a>>,
        relations: Option<&Arc<Relations>>,
    ) -> Self {
        let more = Vec::from_iter(more);
        if more.is_empty() && relations.is_none() {
            return self;
        }
        let first = self.examples.len();
        let relations = relations.or(self.documents.index.related().map(|own| &own.relations));
        Self::borrowing_from(first, self.ontology, relations, [self.examples, more].concat())
            .only(self.heads)
    }

    /// The examples, in the order given.
    pub fn examples(&self) -> &[Example<'a>] {
        &self.examples
    }

    /// Only the examples for which the features say what holds, reweighted to stand for all.
    pub(crate) fn featured(&self) -> Self {
        let Some(related) = self.index().related() else { return self.clone() };
        let mut weights = Vec::from_iter(
            (0..self.examples.len()).map(|own| f64::from(related.arguments(own).is_none())),
        );
        let mean = related.weights.iter().sum::<f64>() / related.weights.len() as f64;
        izip!(&related.members, &related.weights)
            .for_each(|(&own, weight)| weights[own as usize] = weight / mean);
        self.relabelled(|own, example| Example {
            importance: weights[own] * example.importance,
            ..example
        })
    }

    /// The index over [`Sample::examples`].
    pub fn index(&self) -> &Index {
        &self.documents.index
    }

    /// An example's classifications, with the rest of its bottom clause if there is one to work with.
    pub(super) fn most_specific(&self, example: usize, is_thorough: bool) -> Body {
        let related = self.index().related().filter(|_| is_thorough);
        let bottom = related.and_then(|own| own.bottom(self.ontology, example));
        self.index()
            .body_of(example)
            .clone()
            .with(bottom.iter().flat_map(|own| own.components().to_vec()))
    }

    /// The components that one refinement step gives. Their examples follow those of the features.
    pub(super) fn simple_components(&self) -> &[Node] {
        self.index().related().map_or(&[], |own| &own.tree().children(&own.tree().root).nodes)
    }

    /// The examples of any importance that `body` covers.
    pub(super) fn training_cover(&self, body: &Body) -> Cover {
        let mut cover = Cover::with_capacity(self.examples.len());
        let covered = self.index().cover(body).into_ones();
        cover.extend(covered.filter(|&example| self.examples[example].importance > 0.0));
        cover
    }

    /// The labels of the covered examples that count, and are not borrowed.
    pub(super) fn own_labels(&self, cover: &Cover) -> impl Iterator<Item = bool> + Clone {
        let own = self.examples[..self.documents.borrowed_from].iter().enumerate();
        own.filter(|&(place, own)| cover[place] && own.importance > 0.0).map(|own| own.1.liked)
    }

    /// The facts that hold of two examples and of one in 500, one for each distinct column, and
    /// the examples of each. A borrowed example stands for several labels, and is enough by itself.
    pub(crate) fn features(&self) -> &(Vec<FactId>, Matrix) {
        self.documents.features.get_or_init(|| {
            let index = self.index();
            let mut facts = index.feature_ids(self.examples.len() / 500);
            facts.extend(self.examples[self.documents.borrowed_from..].iter().filter_map(|own| {
                let mut ids = own.facts.iter().filter_map(|&fact| index.id(fact));
                ids.find(|&fact| index.column(fact).support == 1)
            }));
            // Loops of one length after another are predicted better.
            facts.sort_by_key(|&fact| self.index().column(fact).support);
            let mut members = index.matrix(&facts);
            if let Some(related) = index.related() {
                members.append(
                    &related.tree().children(&related.tree().root).matrix,
                    &related.members,
                );
            }
            (facts, members)
        })
    }

    /// The head under which a clause that covers these examples is true when read alone: that whose
    /// class has a larger share of them than of all examples.
    pub(crate) fn leaning(&self, covered: impl Iterator<Item = usize>) -> Option<Head> {
        self.leaning_of(masses(covered.map(|example| &self.examples[example])))
    }

    /// The same from the importance of the likes that it covers, and of the dislikes.
    pub(super) fn leaning_of(&self, covered: [f64; 2]) -> Option<Head> {
        let all = self.masses;
        Head::BOTH.into_iter().find(|&head| {
            let (own, other) = (head as usize, 1 - head as usize);
            // The margin keeps rounding from breaking a tie.
            covered[own] * all[other] > covered[other] * all[own] * (1.0 + 1e-9)
                || covered[own] > 0.0 && all[other] == 0.0
        })
    }

    /// The description length of a body in nats. Literals that hold often are short.
    ///
    /// An invented category among `offered` is as short as its commonest member.
    pub fn length(&self, body: &Body, offered: &[Class]) -> f64 {
        let length = |literal: &Literal| match offered.contains(&literal.class) {
            true => literal.facts().map(|fact| self.length_of(fact)).fold(f64::MAX, f64::min),
            false => self.literal_length(literal),
        };
        let related = self.index().related().into_iter();
        let components =
            related.flat_map(|own| body.components().iter().map(|part| own.length(part)));
        body.literals().iter().map(length).chain(components).sum()
    }

    /// An invented category spells out its members, but its type only once.
    fn literal_length(&self, literal: &Literal) -> f64 {
        let untyped = |fact| self.length_of(Fact { ty: Concept::TOP, ..fact });
        let members: f64 = literal.facts().map(untyped).sum();
        let sorts = literal.facts().map(|fact| self.length_of(fact) - untyped(fact));
        members + sorts.sum::<f64>() / literal.class.members().len() as f64
    }

    fn length_of(&self, fact: Fact) -> f64 {
        self.fact_length(self.index().id(fact))
    }

    pub(super) fn fact_length(&self, fact: Option<FactId>) -> f64 {
        self.length_at(fact.map_or(0.0, |fact| self.index().column(fact).ln_support))
    }

    pub(super) fn length_at(&self, ln_support: f64) -> f64 {
        (self.documents.ln_occurrences - ln_support).max(1.0)
    }
}

fn masses<'a>(examples: impl IntoIterator<Item = &'a Example<'a>>) -> [f64; 2] {
    let mut masses = [0.0; 2];
    examples.into_iter().for_each(|own| masses[Head::of(own.liked) as usize] += own.importance);
    masses
}
