//! The synsets around a topic: equations 2 and 3.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Network, Part, SynsetId};

/// The synsets s with Q(s) > 0 for one user.
#[derive(Clone, Debug)]
pub struct Activation(pub(super) FixedBitSet);

impl Activation {
    /// Whether some query touches the synset.
    pub fn has(&self, synset: SynsetId) -> bool {
        self.0.contains(synset as usize)
    }
}

/// Which senses of a word make up the topic of that name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Senses {
    /// Its noun senses, or the others if it has none. This gives the paper's figures.
    #[default]
    Nouns,
    /// All, as equation 3 reads.
    All,
}

impl Senses {
    pub(super) fn select(self, network: &Network, mut synsets: Vec<SynsetId>) -> Vec<SynsetId> {
        let is_noun = |&synset: &SynsetId| network.synsets()[synset as usize].part == Part::Noun;
        if self == Self::Nouns && synsets.iter().any(is_noun) {
            synsets.retain(is_noun);
        }
        synsets
    }
}

/// S_0 to S_N: the synsets within so many steps of a topic.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    /// Nearer ones first.
    synsets: Vec<SynsetId>,
    sizes: Vec<usize>,
}

impl Topic {
    /// Walks `steps` steps from S_0.
    pub(super) fn around(network: &Network, mut synsets: Vec<SynsetId>, steps: usize) -> Self {
        let mut seen = FixedBitSet::with_capacity(network.synsets().len());
        synsets.retain(|&synset| !seen.put(synset as usize));
        let (mut sizes, mut walked) = (vec![synsets.len()], 0);
        for _ in 0..steps {
            for position in std::mem::replace(&mut walked, synsets.len())..walked {
                let related = &network.synsets()[synsets[position] as usize].related;
                synsets.extend(related.iter().filter(|&&synset| !seen.put(synset as usize)));
            }
            sizes.push(synsets.len());
        }
        Self { synsets, sizes }
    }

    /// The size of each S_n, which includes those before it.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// For each n, the synsets that S_n adds.
    pub fn rings(&self) -> impl Iterator<Item = &[SynsetId]> {
        let bounds = [0].into_iter().chain(self.sizes.iter().copied()).tuple_windows();
        bounds.map(|(start, end)| &self.synsets[start..end])
    }

    /// A_0 to A_N: how many synsets of each S_n are activated.
    pub fn activated(&self, activation: &Activation) -> Vec<usize> {
        let each = self.rings().map(|ring| ring.iter().filter(|&&s| activation.has(s)).count());
        let cumulative = each.scan(0, |sum, count| {
            *sum += count;
            Some(*sum)
        });
        cumulative.collect()
    }

    /// The size of S_N.
    pub(super) fn len(&self) -> usize {
        self.synsets.len()
    }
}
