//! Taking one thing away from the learner or its data, to see what it is worth.

use std::borrow::Cow;

use super::{learner::Learner, prior::Priors};
use crate::dataset::Dataset;
use crate::logic::Ontology;
use crate::taxonomy::{Concept, Taxonomy};

/// What to do without.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize, serde::Serialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Ablation {
    /// The is-a edges: every concept lies directly under the top.
    Hierarchy,
    /// The types of documents.
    Types,
    /// The lgg of examples and of clauses.
    Lgg,
    /// Truncation.
    Truncation,
    /// The search for first-order clauses from the general end.
    Refinement,
    /// Intra-construction.
    Invention,
    /// The knowledge prior.
    Prior,
}

impl Ablation {
    /// Takes it out of a learner, if that is where it lies.
    pub fn restrict(self, learner: &mut Learner) {
        let operator = match self {
            Self::Lgg => "lgg",
            Self::Truncation => "truncation",
            Self::Refinement => "refinement",
            Self::Invention => "intra-construction",
            Self::Prior => return learner.priors = Priors::Uniform,
            Self::Hierarchy | Self::Types => return,
        };
        learner.strategy.operators.retain(|own| own.name() != operator);
    }

    /// The dataset without it, if that is where it lies.
    pub fn simplify(self, dataset: Cow<Dataset>) -> Cow<Dataset> {
        fn flat<C: Concept>(taxonomy: &Taxonomy<C>) -> Taxonomy<C> {
            taxonomy.rearranged(|_| Some(Vec::new()))
        }
        let Ontology { types, categories } = dataset.ontology();
        let (types, categories) = match self {
            Self::Hierarchy => (flat(types), flat(categories)),
            Self::Types => (Taxonomy::default(), categories.clone()),
            _ => return dataset,
        };
        Cow::Owned(dataset.over(Ontology { types, categories }))
    }
}

/// The dataset with only the first `levels` levels of categories, and documents lifted to them.
pub fn coarsened(dataset: &Dataset, levels: usize) -> Dataset {
    let Ontology { types, categories } = dataset.ontology();
    let mut level = vec![0; categories.concepts().len()];
    for category in categories.concepts().skip(1) {
        let parents = categories.parents(category).iter().map(|parent| level[parent.index()]);
        level[category.index()] = parents.min().unwrap_or(0) + 1;
    }
    let categories = categories.restricted(|category| level[category.index()] <= levels);
    dataset.over(Ontology { types: types.clone(), categories })
}
