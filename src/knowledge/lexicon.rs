//! From words and phrases, in any inflection, to synsets: the paper's S(w).

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Part;
use crate::text::words;

/// A synset's place in its [`Network`](super::Network).
pub type SynsetId = u32;

/// A word, or a phrase that begins some entry.
type PhraseId = u32;

/// A set of parts of speech, one bit each.
type Parts = u8;
const ANY: Parts = Parts::MAX;

/// The lemmas that a word may be a form of, and as which parts of speech.
pub(super) type Lemmas = SmallVec<(PhraseId, Parts), 2>;

/// A trie over words.
#[derive(Clone, Debug, Default)]
pub(super) struct Lexicon {
    words: FxHashMap<Box<str>, PhraseId>,
    /// A phrase and a word after it.
    longer: FxHashMap<(PhraseId, PhraseId), PhraseId>,
    phrases: Vec<Phrase>,
    /// The base forms of irregular words.
    exceptions: FxHashMap<String, Vec<(Part, String)>>,
}

#[derive(Clone, Debug, Default)]
struct Phrase {
    senses: SmallVec<(SynsetId, Part), 2>,
    continues: bool,
}

impl Lexicon {
    pub fn insert(&mut self, entry: &str, synset: SynsetId, part: Part) {
        let mut phrase = None;
        for word in words(entry) {
            let mut new = || {
                self.phrases.push(Phrase::default());
                self.phrases.len() as PhraseId - 1
            };
            let word = *self.words.entry(word.into()).or_insert_with(&mut new);
            let Some(before) = phrase else {
                phrase = Some(word);
                continue;
            };
            phrase = Some(*self.longer.entry((before, word)).or_insert_with(new));
            self.phrases[before as usize].continues = true;
        }
        if let Some(phrase) = phrase {
            self.phrases[phrase as usize].senses.push((synset, part));
        }
    }

    /// Call it after all entries are in.
    pub fn insert_exception(&mut self, part: Part, inflected: &str, base: &str) {
        match (words(inflected).exactly_one(), words(base).exactly_one()) {
            (Ok(word), Ok(base)) => {
                self.exceptions.entry(word.into()).or_default().push((part, base.into()));
            }
            _ => {
                let senses = self.entry(base, |word| self.itself(word, bit(part)).collect());
                senses.into_iter().for_each(|synset| self.insert(inflected, synset, part));
            }
        }
    }

    /// The word itself, and its base forms: by the exception list, or else by the rules.
    pub fn lemmas(&self, word: &str) -> Lemmas {
        let mut lemmas = Lemmas::from_iter(self.itself(word, ANY));
        let exceptions = self.exceptions.get(word).map_or(&[][..], Vec::as_slice);
        for part in Part::ALL {
            let irregular = exceptions.iter().filter(|(of, _)| *of == part);
            let mut bases = irregular.map(|(_, base)| base.clone()).collect_vec();
            if bases.is_empty() {
                bases.extend(part.detach(word));
            }
            for (lemma, parts) in bases.iter().flat_map(|base| self.itself(base, bit(part))) {
                match lemmas.iter_mut().find(|(known, _)| *known == lemma) {
                    Some((_, known)) => *known |= parts,
                    None => lemmas.push((lemma, parts)),
                }
            }
        }
        lemmas
    }

    /// The senses of a whole text: as it is written or, if it has none so, as an inflected form.
    pub fn senses(&self, text: &str) -> Vec<SynsetId> {
        let exact = self.entry(text, |word| self.itself(word, ANY).collect());
        if exact.is_empty() { self.entry(text, |word| self.lemmas(word)) } else { exact }
    }

    /// Reports the senses of every entry among these words, with the entry's number of words.
    pub fn scan<'a, W>(
        &self,
        text: &'a [W],
        lemmas: impl Fn(&'a W) -> &'a Lemmas + Copy,
        found: &mut impl FnMut(SynsetId, usize),
    ) {
        for (position, first) in text.iter().enumerate() {
            for &lemma in lemmas(first) {
                self.follow(lemma, 1, &text[position + 1..], lemmas, found);
            }
        }
    }

    /// All words of an entry must be inflected as the entry's own part of speech.
    fn follow<'a, W>(
        &self,
        (phrase, parts): (PhraseId, Parts),
        length: usize,
        rest: &'a [W],
        lemmas: impl Fn(&'a W) -> &'a Lemmas + Copy,
        found: &mut impl FnMut(SynsetId, usize),
    ) {
        let Phrase { senses, continues } = &self.phrases[phrase as usize];
        let senses = senses.iter().filter(|&&(_, part)| parts & bit(part) != 0);
        senses.for_each(|&(synset, _)| found(synset, length));
        if let (true, [next, rest @ ..]) = (continues, rest) {
            for &(word, its_parts) in lemmas(next) {
                if let Some(&longer) = self.longer.get(&(phrase, word)) {
                    self.follow((longer, parts & its_parts), length + 1, rest, lemmas, found);
                }
            }
        }
    }

    fn entry(&self, text: &str, lemmas: impl Fn(&str) -> Lemmas) -> Vec<SynsetId> {
        let text = words(text).map(|word| lemmas(&word)).collect_vec();
        let mut senses = Vec::new();
        self.scan(&text, |lemmas| lemmas, &mut |synset, length| {
            senses.extend((length == text.len()).then_some(synset));
        });
        senses
    }

    fn itself(&self, word: &str, parts: Parts) -> impl Iterator<Item = (PhraseId, Parts)> + use<> {
        self.words.get(word).map(|&id| (id, parts)).into_iter()
    }
}

fn bit(part: Part) -> Parts {
    1 << part as u8
}
