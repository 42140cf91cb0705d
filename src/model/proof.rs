//! Why a literal holds of a document.

use crate::dataset::{Dataset, DocumentId};
use crate::logic::{Fact, Literal, Ontology};
use crate::taxonomy::{Category, Concept, Taxonomy, Type};

/// The is-a chains from one classification of a document up to a literal, both ends included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// From the classification's type to the literal's.
    pub types: Vec<Type>,
    /// From its category to the literal's, or to a member of an invented one.
    pub categories: Vec<Category>,
}

/// A [`Proof`] in the names of its concepts. A chain up to the top proves nothing, and is empty.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Chains<'a> {
    /// The chain of types.
    pub types: Vec<&'a str>,
    /// That of categories.
    pub categories: Vec<&'a str>,
    /// Whether they start from a classification that background rules derived.
    pub derived: bool,
}

impl<'a> Chains<'a> {
    /// Proves a literal by one of the document's own classifications if it can.
    pub fn of(dataset: &'a Dataset, document: DocumentId, literal: &Literal) -> Option<Self> {
        let (ontology, derived) = (dataset.ontology(), dataset.derived(document));
        let mut own = dataset.document(document).facts.to_vec();
        own.retain(|fact| !derived.contains(fact));
        [(&own[..], false), (derived, true)].into_iter().find_map(|(facts, derived)| {
            let proof = prove(ontology, literal, facts)?;
            let types = names(&ontology.types, &proof.types);
            Some(Self {
                types,
                categories: names(&ontology.categories, &proof.categories),
                derived,
            })
        })
    }
}

/// A proof that the literal holds of the document, from the classification nearest to it.
pub fn prove(ontology: &Ontology, literal: &Literal, document: &[Fact]) -> Option<Proof> {
    let pairs = (literal.facts()).flat_map(|high| document.iter().map(move |low| (low, high)));
    let proofs = pairs.filter_map(|(low, high)| {
        Some(Proof {
            types: chain(&ontology.types, low.ty, high.ty)?,
            categories: chain(&ontology.categories, low.category, high.category)?,
        })
    });
    proofs.min_by_key(|proof| proof.categories.len() + proof.types.len())
}

fn chain<C: Concept>(taxonomy: &Taxonomy<C>, low: C, high: C) -> Option<Vec<C>> {
    let step = |&from: &C| {
        let mut parents = taxonomy.parents(from).iter().copied();
        parents.find(|&parent| taxonomy.is_a(parent, high))
    };
    (taxonomy.is_a(low, high)).then(|| std::iter::successors(Some(low), step).collect())
}

fn names<'a, C: Concept>(taxonomy: &'a Taxonomy<C>, chain: &[C]) -> Vec<&'a str> {
    let chain = chain.iter().filter(|_| chain.last() != Some(&C::TOP));
    chain.map(|&concept| taxonomy.name(concept)).collect()
}
