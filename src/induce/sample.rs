//! The examples that one search learns from.

use std::sync::OnceLock;

use itertools::Itertools;

use crate::coverage::{Cover, FactId, Index, Lists};
use crate::logic::{Body, Class, Fact, Literal, Ontology};
use crate::model::Head;
use crate::taxonomy::Concept;

/// A labelled document, as the search sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Example<'a> {
    /// The document's classifications.
    pub facts: &'a [Fact],
    /// A like, or else a dislike.
    pub liked: bool,
    /// The probability of a like that clauses are fitted to: 1 or 0, unless a teacher knows better.
    pub belief: f64,
    /// How many labels it counts as.
    pub importance: f64,
    /// How readily it is drawn for generalization, relative to the others.
    pub prior: f64,
}

impl<'a> Example<'a> {
    /// An example of importance 1 and prior 1.
    pub fn new(facts: &'a [Fact], liked: bool) -> Self {
        Self { facts, liked, belief: liked.into(), importance: 1.0, prior: 1.0 }
    }
}

/// Examples with their coverage index.
#[derive(Debug)]
pub struct Sample<'a> {
    pub(super) ontology: &'a Ontology,
    pub(super) examples: Vec<Example<'a>>,
    pub(super) index: Index,
    /// The heads to learn.
    pub(super) heads: Vec<Head>,
    /// How many of the last examples each stand for a kind of document, so that one is worth a clause.
    kinds: usize,
    /// The logarithm of how many generalized facts hold of the examples, summed over the examples.
    ln_occurrences: f64,
    features: OnceLock<Vec<FactId>>,
}

impl<'a> Sample<'a> {
    /// Indexes the examples, to learn both heads.
    pub fn new(ontology: &'a Ontology, examples: Vec<Example<'a>>) -> Self {
        let index = Index::new(ontology, examples.iter().map(|example| example.facts));
        // Only its logarithm is used, so an estimate from a few examples will do.
        let probes = (0..examples.len()).step_by(examples.len().div_ceil(16).max(1));
        let count = probes.len().max(1);
        let facts = probes.map(|example| index.holding(example).len());
        let occurrences = (facts.sum::<usize>() * examples.len()) as f64 / count as f64;
        Self {
            ontology,
            examples,
            index,
            heads: Head::BOTH.into(),
            kinds: 0,
            ln_occurrences: occurrences.ln(),
            features: OnceLock::new(),
        }
    }

    /// Learns new clauses of these heads alone, as when the other class is only a stand-in.
    pub fn only(mut self, heads: impl IntoIterator<Item = Head>) -> Self {
        self.heads = heads.into_iter().sorted().dedup().collect();
        self
    }

    /// Has each of the last `kinds` examples stand for all documents that are classified like it.
    pub(crate) fn ending_in_kinds(self, kinds: usize) -> Self {
        Self { kinds, ..self }
    }

    /// The same documents with other labels, to learn both heads.
    pub(crate) fn relabelled(&self, examples: Vec<Example<'a>>) -> Self {
        Self::new(self.ontology, examples).ending_in_kinds(self.kinds)
    }

    /// The examples, in the order given.
    pub fn examples(&self) -> &[Example<'a>] {
        &self.examples
    }

    /// Changes what is said of the examples. Their facts must stay.
    pub(crate) fn examples_mut(&mut self) -> &mut [Example<'a>] {
        &mut self.examples
    }

    /// The index over [`Sample::examples`].
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The facts that hold of two examples and of one in 500, one for each distinct column.
    pub(super) fn features(&self) -> &[FactId] {
        self.features.get_or_init(|| self.index.feature_ids(self.examples.len() / 500))
    }

    /// For each example that stands for a kind, a classification that it alone has.
    pub(super) fn peculiarities(&self) -> impl Iterator<Item = FactId> {
        self.examples.iter().rev().take(self.kinds).filter_map(|example| {
            let mut own = example.facts.iter().filter_map(|&fact| self.index.id(fact));
            own.find(|&fact| self.index.column(fact).support == 1)
        })
    }

    /// For each cover, its examples that have any importance.
    pub(super) fn members<'c>(&self, covers: impl Iterator<Item = &'c Cover>) -> Lists {
        let mut counted = Cover::with_capacity(self.examples.len());
        counted.extend(self.examples.iter().positions(|example| example.importance > 0.0));
        let mut members = Lists::new();
        covers.for_each(|cover| members.push_both(cover, &counted));
        members
    }

    /// The description length of a body in nats. Literals that hold often are short.
    ///
    /// An invented category among `offered` is as short as its commonest member.
    pub fn length(&self, body: &Body, offered: &[Class]) -> f64 {
        let lengths =
            body.literals().iter().map(|literal| match offered.contains(&literal.class) {
                true => literal
                    .facts()
                    .map(|fact| self.fact_length(self.index.id(fact)))
                    .fold(f64::MAX, f64::min),
                false => self.literal_length(literal),
            });
        lengths.sum()
    }

    /// An invented category spells out its members, but its type only once.
    fn literal_length(&self, literal: &Literal) -> f64 {
        let length = |fact| self.fact_length(self.index.id(fact));
        let untyped = |fact| Fact { ty: Concept::TOP, ..fact };
        let members: f64 = literal.facts().map(untyped).map(length).sum();
        let sorts = literal.facts().map(|f| length(f) - length(untyped(f)));
        members + sorts.sum::<f64>() / literal.class.members().len() as f64
    }

    pub(super) fn fact_length(&self, fact: Option<FactId>) -> f64 {
        (self.ln_occurrences - fact.map_or(0.0, |fact| self.index.column(fact).ln_support)).max(1.0)
    }
}
