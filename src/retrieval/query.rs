//! What an engine is asked.

use std::fmt;

use itertools::Itertools;

/// What an engine is asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    /// The user's own words.
    pub words: String,
    /// The aspect that it is refined for; empty if none.
    pub aspect: String,
    /// Keywords of that aspect's categories.
    pub added: Vec<String>,
}

impl Query {
    /// The query as it is. Marks by which engines take a word as a command, such as `!g`, are dropped.
    pub fn plain(text: &str) -> Self {
        let words = text
            .split_whitespace()
            .map(|word| word.trim_start_matches(['!', ':', '?', '<']))
            .filter(|w| !w.is_empty());
        Self { words: words.collect_vec().join(" "), aspect: String::new(), added: Vec::new() }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", [&self.words].into_iter().chain(&self.added).format(" "))
    }
}
