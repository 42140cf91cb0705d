//! A user's knowledge of documents, through their categories.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{KnowledgeModel, Metric, Network, Topic, network::synset_of};
use crate::dataset::{Dataset, DocumentId};
use crate::taxonomy::{Category, Concept};

/// The most synsets in all remembered topics together.
const REMEMBERED: usize = 1 << 25;
/// What every prior gets on top of the knowledge, as a share of the user's mean knowledge.
const FLOOR: f64 = 0.05;

/// How to measure knowledge of a dataset's categories.
#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    /// The constants.
    pub metric: Metric,
    /// A network such as WordNet, in which labels are looked up; `None` for the taxonomy itself.
    pub network: Option<Arc<Network>>,
}

impl Knowledge {
    /// Has `work` measure knowledge by the dataset's query log.
    pub fn measure<T>(&self, dataset: &Dataset, work: impl FnOnce(&Expertise) -> T) -> T {
        let categories = &dataset.ontology().categories;
        let network = match &self.network {
            Some(network) => Cow::Borrowed(&**network),
            None if dataset.queries.users().len() == 0 => Cow::Owned(Network::new(Vec::new(), [])),
            None => Cow::Owned(Network::from_taxonomy(categories)),
        };
        work(&Expertise {
            settings: self,
            dataset,
            network: &network,
            model: KnowledgeModel::new(&network, &dataset.queries),
            topics: categories.concepts().map(|_| OnceLock::new()).collect(),
            remembered: AtomicUsize::new(0),
        })
    }
}

/// What the users of a dataset know of its documents.
#[derive(Debug)]
pub struct Expertise<'a> {
    settings: &'a Knowledge,
    dataset: &'a Dataset,
    network: &'a Network,
    model: KnowledgeModel<'a>,
    topics: Vec<OnceLock<Topic>>,
    remembered: AtomicUsize,
}

impl Expertise<'_> {
    /// For each document, the mean of the user's k_N on its categories.
    /// `None` for a user without queries.
    pub fn knowledge(&self, user: &str, documents: &[DocumentId]) -> Option<Vec<f64>> {
        let activation = self.dataset.queries.has(user).then(|| self.model.activation(user))?;
        let mut known = FxHashMap::default();
        let mut of = |category| {
            let score =
                || self.settings.metric.knowledge(&self.topic(category).activated(&activation));
            *known.entry(category).or_insert_with(score)
        };
        let means = documents.iter().map(|&document| {
            let categories = self.dataset.document(document).facts.iter().map(|f| f.category);
            let scores = categories.filter(|&c| c != Category::TOP).unique().map(&mut of);
            let (sum, count) = scores.fold((0.0, 0), |(sum, count), k| (sum + k, count + 1));
            sum / f64::from(count.max(1))
        });
        Some(means.collect())
    }

    /// The [knowledge](Self::knowledge), raised so that none is zero and scaled to average 1.
    pub fn priors(&self, user: &str, documents: &[DocumentId]) -> Vec<f64> {
        priors(&self.knowledge(user, documents).unwrap_or_else(|| vec![0.0; documents.len()]))
    }

    fn topic(&self, category: Category) -> Cow<'_, Topic> {
        let slot = &self.topics[category.index()];
        if let Some(topic) = slot.get() {
            return Cow::Borrowed(topic);
        }
        let label = self.dataset.ontology().categories.label(category);
        let senses =
            match self.settings.network.as_ref().map(|_| self.network.lexicon.senses(label)) {
                None => synset_of(category).into_iter().collect(),
                Some(none) if none.is_empty() => self.network.activated_by(label),
                Some(senses) => senses,
            };
        let topic = self.settings.metric.around(self.network, senses);
        match self.remembered.fetch_add(topic.len(), Relaxed) < REMEMBERED {
            true => Cow::Borrowed(slot.get_or_init(|| topic)),
            false => Cow::Owned(topic),
        }
    }
}

/// The priors of documents of which a user has this knowledge.
pub(super) fn priors(knowledge: &[f64]) -> Vec<f64> {
    match knowledge.iter().sum::<f64>() / knowledge.len() as f64 {
        mean if mean > 0.0 => {
            knowledge.iter().map(|k| (k / mean + FLOOR) / (1.0 + FLOOR)).collect()
        }
        _ => vec![1.0; knowledge.len()],
    }
}
