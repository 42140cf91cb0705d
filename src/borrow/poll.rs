//! A sample of everyone's labels, of bounded size.

use indexmap::IndexMap;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxBuildHasher;

use crate::coverage::Lists;
use crate::dataset::{Dataset, DocumentId, Label};
use crate::random::Random;

/// With fewer users, their common taste would give away someone's own.
pub(crate) const FEWEST: usize = 5;
const LABELS: usize = 40_000;
const LABELS_A_USER: usize = 100;

/// One label in a poll.
#[derive(Debug)]
pub(super) struct Vote {
    /// The user's place among all users.
    pub user: usize,
    pub document: DocumentId,
    /// The place of the document's classifications in [`Poll::kinds`].
    pub kind: usize,
    pub liked: bool,
}

/// Documents that are classified alike are of one *kind*: no clause can tell them apart.
#[derive(Debug)]
pub(super) struct Poll {
    /// User by user.
    pub votes: Vec<Vote>,
    /// A document of each kind.
    pub kinds: Vec<DocumentId>,
}

impl Poll {
    pub fn new(dataset: &Dataset, users: &[&[Label]], random: &mut Random) -> Self {
        let mut order = Vec::from_iter(0..users.len());
        order.shuffle(random);
        let drawn = order.into_iter().flat_map(|user| {
            users[user].sample(random, LABELS_A_USER).map(move |label| (user, label))
        });
        let mut kinds = IndexMap::<_, _, FxBuildHasher>::default();
        let votes = drawn.take(LABELS).map(|(user, &Label { document, liked, .. })| {
            let entry = kinds.entry(dataset.document(document).facts);
            let kind = entry.index();
            entry.or_insert(document);
            Vote { user, document, kind, liked }
        });
        Self { votes: votes.collect(), kinds: kinds.into_values().collect() }
    }

    /// For each number, the votes that `numbers` gives it to.
    pub fn columns<I: IntoIterator<Item = usize>>(&self, numbers: impl Fn(&Vote) -> I) -> Lists {
        let mut rows = Lists::new();
        self.votes.iter().for_each(|vote| rows.push(numbers(vote).into_iter().map(|n| n as u32)));
        rows.transposed(rows.iter().flatten().max().map_or(0, |&last| last as usize + 1))
    }
}
