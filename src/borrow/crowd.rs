//! Borrowing from everyone: their common taste, and the documents that a user is likely to meet.
//!
//! A few clauses cannot say all that the crowd knows, so they should say it of those documents.

use indexmap::IndexSet;
use itertools::{Itertools, izip};
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::lenders::Lenders;
use super::source::{Borrower, Loan, Source};
use super::taste::Taste;
use super::{cosines::Cosines, steps::Enlargement, support::SUPPORT};
use crate::dataset::{Document, DocumentId};
use crate::induce::Sample;
use crate::random::stream;

/// The most votes, and the most of one user.
const VOTES: usize = 40_000;
const VOTES_A_USER: usize = 100;
/// A taste is fitted without each of so many blocks of users, so that a user's has seen none of
/// their labels.
const BLOCKS: usize = 8;
/// A user gets this many documents divided by the number of their labels, up to the most.
const DOCUMENTS: usize = 20_000;
const MOST_DOCUMENTS: usize = 1_250;
/// A voter's say is the exponential of this times the cosine of their habits with the user's.
const FOCUS: f64 = 7.0;
/// Every voter also gets this share of the mean say, as users stray from their habits.
const STRAYING: f64 = 0.25;

pub(super) struct Crowd<'a> {
    lenders: &'a Lenders<'a>,
    tastes: Vec<Taste>,
    items: IndexSet<DocumentId, FxBuildHasher>,
    /// The voters are the first users. These are the items of each, and their habits.
    voted: Vec<Vec<usize>>,
    habits: Cosines,
}

impl<'a> Crowd<'a> {
    pub fn new(lenders: &'a Lenders) -> Self {
        let random = &mut stream(lenders.seed, "crowd");
        let drawn = lenders.labels.iter().enumerate().flat_map(|(user, labels)| {
            labels.sample(random, VOTES_A_USER).map(move |label| (user, label))
        });
        let mut items = IndexSet::default();
        let (voters, labels): (Vec<_>, Vec<_>) = drawn.take(VOTES).unzip();
        let examples = labels.iter().map(|label| lenders.example(label)).collect();
        let sample = Sample::new(lenders.dataset.ontology(), examples);
        let tastes = (0..BLOCKS)
            .into_par_iter()
            .map(|block| Taste::new(lenders, &voters, &sample, |user| user % BLOCKS != block));

        let votes = izip!(&voters, labels)
            .map(|(user, label)| (user, items.insert_full(label.document).0))
            .collect_vec();
        let by_user = votes.chunk_by(|a, b| a.0 == b.0);
        let voted: Vec<Vec<_>> =
            by_user.map(|own| own.iter().map(|vote| vote.1).unique().collect()).collect();
        let habits =
            lenders.labels[..voted.len()].par_iter().map(|own| lenders.profiler.habits(own));
        Self {
            lenders,
            tastes: tastes.collect(),
            items,
            voted,
            habits: Cosines::new(habits.collect()),
        }
    }

    /// The items that voters with the borrower's habits label most, with shares that add up to 1.
    fn likely(&self, borrower: &Borrower) -> Vec<(Document<'a>, f64)> {
        let mut says = vec![1.0; self.voted.len()];
        for (voter, cosine) in self.habits.with(&self.lenders.profiler.habits(borrower.labels)) {
            says[voter] = f64::from(voter != borrower.user) * (FOCUS * cosine).exp();
        }
        let stray = STRAYING * says.iter().sum::<f64>() / says.len() as f64;
        let mut chances = vec![(0, 0.0f64); self.items.len()];
        for (_, items, say) in izip!(0.., &self.voted, says).filter(|own| own.0 != borrower.user) {
            for &item in items {
                let (voters, chance) = &mut chances[item];
                (*voters, *chance) = (*voters + 1, *chance + (say + stray) / items.len() as f64);
            }
        }
        let size = (DOCUMENTS / borrower.labels.len().max(1)).min(MOST_DOCUMENTS);
        let likeliest = izip!(&self.items, chances)
            .filter_map(|(&item, (voters, chance))| {
                (voters >= SUPPORT).then(|| (self.lenders.dataset.document(item), chance))
            })
            .k_largest_relaxed_by(size, |a, b| a.1.total_cmp(&b.1).then(b.0.name.cmp(a.0.name)));
        let all: f64 = likeliest.clone().map(|(_, chance)| chance).sum();
        likeliest.map(|(item, chance)| (item, chance / all)).collect()
    }
}

impl Source for Crowd<'_> {
    fn lend<'s>(&'s self, borrower: &Borrower, steps: &[Enlargement], loan: &mut Loan<'s>) {
        if steps.contains(&Enlargement::Crowd) {
            let labelled = borrower.labels.iter().map(|label| label.document);
            let labelled = FxHashSet::from_iter(labelled);
            loan.taste = Some(&self.tastes[borrower.user % BLOCKS]);
            loan.documents = self.likely(borrower);
            loan.documents.retain(|(item, _)| !labelled.contains(&item.id));
        }
    }
}
