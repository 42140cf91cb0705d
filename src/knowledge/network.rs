//! The semantic network: WordNet, or a taxonomy of categories.

use itertools::Itertools;

use super::{Part, SynsetId, lexicon::Lexicon};
use crate::taxonomy::{Category, Concept, Taxonomy};
use crate::text::words;

/// Words of one meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Synset {
    /// Its unique name, such as `08276720-n` or a category's id.
    pub id: String,
    /// The words and phrases that activate it.
    pub words: Vec<String>,
    /// Their part of speech.
    pub part: Part,
    /// The synsets one step away: the paper's relation r.
    pub related: Vec<SynsetId>,
}

/// Synsets, the steps between them, and the words that activate them.
#[derive(Clone, Debug)]
pub struct Network {
    synsets: Vec<Synset>,
    pub(super) lexicon: Lexicon,
}

impl Network {
    /// A network whose synsets are numbered in the order given; steps to others are left out.
    /// `exceptions` are irregular forms with their base forms.
    pub fn new<'a>(
        mut synsets: Vec<Synset>,
        exceptions: impl IntoIterator<Item = (Part, &'a str, &'a str)>,
    ) -> Self {
        let (mut lexicon, size) = (Lexicon::default(), synsets.len());
        for (id, synset) in (0..).zip(&mut synsets) {
            synset.related.retain(|&other| (other as usize) < size);
            synset.words.iter().for_each(|entry| lexicon.insert(entry, id, synset.part));
        }
        for (part, inflected, base) in exceptions {
            lexicon.insert_exception(part, inflected, base);
        }
        Self { synsets, lexicon }
    }

    /// A noun synset for each category, with its label and keywords.
    ///
    /// Steps lead up and down the is-a edges, but not through the top.
    pub fn from_taxonomy(categories: &Taxonomy<Category>) -> Self {
        let synsets = categories.concepts().skip(1).map(|category| {
            let keywords = categories.keywords(category).iter().map(String::as_str);
            let names = [categories.label(category)].into_iter().chain(keywords);
            let related = categories.parents(category).iter().chain(categories.children(category));
            Synset {
                id: categories.id(category).to_owned(),
                words: names.flat_map(spellings).collect(),
                part: Part::Noun,
                related: related.filter_map(|&other| synset_of(other)).collect(),
            }
        });
        Self::new(synsets.collect(), [])
    }

    /// All synsets, by their ids.
    pub fn synsets(&self) -> &[Synset] {
        &self.synsets
    }

    /// The synsets that a text activates: equation 1, with phrases as well as words.
    pub fn activated_by(&self, text: &str) -> Vec<SynsetId> {
        let text = words(text).map(|word| self.lexicon.lemmas(&word)).collect_vec();
        let mut synsets = Vec::new();
        self.lexicon.scan(&text, |lemmas| lemmas, &mut |synset, _| synsets.push(synset));
        synsets.into_iter().sorted_unstable().dedup().collect()
    }
}

/// A category's synset in [`Network::from_taxonomy`]. The top has none.
pub(super) fn synset_of(category: Category) -> Option<SynsetId> {
    (category.index() as SynsetId).checked_sub(1)
}

/// A heading, and how else people type it: `Trees, Binary` is also `binary tree`.
fn spellings(heading: &str) -> impl Iterator<Item = String> {
    const SINGULAR_ENDINGS: [&str; 4] = ["us", "is", "ics", "news"];
    let orders = [heading.to_owned(), heading.rsplit(", ").join(" ")].into_iter().dedup();
    orders.flat_map(|name| {
        let plural = name.to_lowercase();
        let last = plural.rsplit(' ').next().unwrap_or_default();
        let may_be_plural = last.len() > 3 && !SINGULAR_ENDINGS.iter().any(|e| last.ends_with(e));
        let singulars = Part::Noun.detach(&plural).filter(|_| may_be_plural);
        [name].into_iter().chain(singulars).collect_vec()
    })
}
