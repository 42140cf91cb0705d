//! Words as classifiers and searches compare them.

use rust_stemmers::{Algorithm, Stemmer};

use crate::taxonomy::{Concept, Taxonomy};
use crate::text::words;

const STOP_WORDS: [&str; 22] = [
    "a", "an", "and", "are", "as", "at", "by", "for", "from", "in", "is", "it", "of", "on", "or",
    "other", "others", "s", "the", "to", "with", "general",
];

/// The English stems of the words that carry meaning.
pub(super) fn terms(text: &str) -> impl Iterator<Item = String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let meaningful = words(text).filter(|word| !STOP_WORDS.contains(&&**word));
    meaningful.map(move |word| stemmer.stem(&word).into_owned())
}

/// A concept's label and keywords.
pub(super) fn names<C: Concept>(taxonomy: &Taxonomy<C>, concept: C) -> impl Iterator<Item = &str> {
    [taxonomy.label(concept)]
        .into_iter()
        .chain(taxonomy.keywords(concept).iter().map(String::as_str))
}
