//! WordNet's rules for finding the base forms of a word, as its manual page morphy(7) gives them.

/// A part of speech.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Part {
    Noun,
    Verb,
    Adjective,
    Adverb,
}

impl Part {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Noun, Self::Verb, Self::Adjective, Self::Adverb];

    /// Suffixes, and the endings that take their place.
    #[rustfmt::skip]
    fn detachments(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Noun => &[
                ("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"),
                ("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y"),
            ],
            Self::Verb => &[
                ("s", ""), ("ies", "y"), ("es", "e"), ("es", ""),
                ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""),
            ],
            Self::Adjective => &[("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
            Self::Adverb => &[],
        }
    }

    /// What the word would be without a regular inflection. Most of these are no words.
    pub(super) fn detach(self, word: &str) -> impl Iterator<Item = String> {
        let is_noun = self == Self::Noun;
        let (stem, tail) = match word.strip_suffix("ful") {
            Some(stem) if is_noun => (stem, "ful"),
            _ => (word, ""),
        };
        let is_base = is_noun && (word.ends_with("ss") || word.len() <= 2);
        let rules = self.detachments().iter().filter(move |_| !is_base);
        rules
            .filter_map(move |(suffix, end)| Some([stem.strip_suffix(suffix)?, end, tail].concat()))
    }
}
