//! What a generated user knows, and searches for.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{WorldSpec, planting::leaf};
use crate::logic::Fact;
use crate::random::Random;
use crate::taxonomy::{Category, Concept, Taxonomy};

const STRAY_QUERIES: f64 = 0.1;

pub(super) struct Expert<'a> {
    categories: &'a Taxonomy<Category>,
    /// The known topics, in order.
    known: Vec<Category>,
    random: Random,
}

impl<'a> Expert<'a> {
    pub fn new(categories: &'a Taxonomy<Category>, spec: &WorldSpec, mut random: Random) -> Self {
        let mut known = vec![Category::TOP];
        if spec.queries > 0 || spec.ignorance_noise > 0.0 {
            for _ in 0..spec.topic_level.min(spec.depth) {
                known = known.iter().flat_map(|&c| categories.children(c)).copied().collect();
                known.sort_unstable();
                known.dedup();
            }
            known.retain(|_| random.random_bool(spec.known_topics));
        }
        Self { categories, known, random }
    }

    /// The share of a document's classifications that lie under no known topic.
    pub fn ignorance(&self, document: &[Fact]) -> f64 {
        let is_known = |category| self.known.binary_search(&category).is_ok();
        let unknown =
            document.iter().filter(|f| !self.categories.ancestors(f.category).any(is_known));
        unknown.count() as f64 / document.len().max(1) as f64
    }

    /// Each names a leaf.
    pub fn queries(mut self, count: usize) -> impl Iterator<Item = String> {
        (0..count).map(move |_| {
            let strays = self.random.random_bool(STRAY_QUERIES);
            let topic = self.known.choose(&mut self.random).filter(|_| !strays);
            let leaf = leaf(self.categories, *topic.unwrap_or(&Category::TOP), &mut self.random);
            format!("about {}", self.categories.label(leaf))
        })
    }
}
