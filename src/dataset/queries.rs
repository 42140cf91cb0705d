//! What users searched for.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::text::words;

/// A word's place in a [`QueryLog`]'s vocabulary.
pub(crate) type WordId = u32;

/// Ends each query in a history.
const END: WordId = WordId::MAX;

/// Each user's queries, as words in lower case. A word takes four bytes.
#[derive(Clone, Debug, Default)]
pub struct QueryLog {
    vocabulary: IndexSet<Box<str>, FxBuildHasher>,
    histories: IndexMap<String, Vec<WordId>, FxBuildHasher>,
}

impl QueryLog {
    /// Records a query. One without words, such as AOL's `-`, only makes the user known.
    pub fn record(&mut self, user: &str, query: &str) {
        let position = (self.histories.get_index_of(user))
            .unwrap_or_else(|| self.histories.insert_full(user.to_owned(), Vec::new()).0);
        let history = &mut self.histories[position];
        let start = history.len();
        history.extend(words(query).map(|word| {
            let known = self.vocabulary.get_index_of(&*word);
            known.unwrap_or_else(|| self.vocabulary.insert_full(word.into()).0) as WordId
        }));
        // A log repeats a query for each click.
        let (earlier, new) = history.split_at(start);
        match new.is_empty() || earlier.rsplit(|&word| word == END).nth(1) == Some(new) {
            true => history.truncate(start),
            false => history.push(END),
        }
    }

    /// The users, in the order of their first rows.
    pub fn users(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.histories.keys().map(String::as_str)
    }

    /// Whether the user has any query.
    pub fn has(&self, user: &str) -> bool {
        self.history(user).next().is_some()
    }

    /// The user's distinct queries.
    pub fn queries(&self, user: &str) -> impl Iterator<Item = String> {
        self.history(user).unique().map(|query| self.text(query))
    }

    /// Keeps the share of the users, rounded up, who have the most distinct queries.
    pub fn keep_most_active(&mut self, share: f64) {
        let activity = self.users().map(|user| self.history(user).unique().count()).collect_vec();
        let ranked = (0..activity.len()).sorted_by_key(|&user| std::cmp::Reverse(activity[user]));
        // 0.07 * 100 is a little over 7.
        let wanted = (share * activity.len() as f64 - 1e-9).ceil() as usize;
        let mut is_kept = vec![false; activity.len()];
        ranked.take(wanted).for_each(|user| is_kept[user] = true);
        let mut is_kept = is_kept.into_iter();
        self.histories.retain(|_, _| is_kept.next() == Some(true));
    }

    /// The user's queries, some perhaps more than once.
    pub(crate) fn history(&self, user: &str) -> impl Iterator<Item = &[WordId]> {
        let history = self.histories.get(user).map_or(&[][..], Vec::as_slice);
        history.split(|&word| word == END).filter(|query| !query.is_empty())
    }

    /// The words, by their ids.
    pub(crate) fn vocabulary(&self) -> Vec<&str> {
        self.vocabulary.iter().map(|word| &**word).collect()
    }

    pub(crate) fn text(&self, query: &[WordId]) -> String {
        query.iter().map(|&word| &self.vocabulary[word as usize]).join(" ")
    }
}
