//! What all users' tastes have in common.

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;

use super::support::Votes;
use crate::coverage::Lists;
use crate::dataset::DocumentId;
use crate::induce::Sample;
use crate::linear::{Columns, Observation, Regression};
use crate::logic::Fact;
use crate::model::Head;

/// The ridges on the bias, on a fact, on a user's bias, on an item bias and on a degree of popularity.
const BIAS: f64 = 0.05;
const FACT: f64 = 30.0;
const USER: f64 = 1.2;
const ITEM: f64 = 4.0;
const POPULARITY: f64 = 10.0;

/// One label of one user.
pub(super) struct Vote {
    pub user: usize,
    pub document: DocumentId,
    /// Documents that are classified alike are one *item*: no clause can tell them apart.
    pub item: usize,
}

/// A dense model of how much more than their own average users like a document.
pub(crate) struct Taste<'a> {
    weights: Vec<(Fact, f64)>,
    /// What its facts leave unexplained of each item.
    item_biases: FxHashMap<&'a [Fact], f64>,
}

impl<'a> Taste<'a> {
    /// Fits the votes of the users who `count`. `sample` has an example for each vote.
    pub(super) fn new(votes: &[Vote], sample: &Sample<'a>, counts: impl Fn(usize) -> bool) -> Self {
        let counted = || votes.iter().filter(|vote| counts(vote.user));
        // People seek out what others liked. Each doubling of its votes is a degree of popularity.
        let popularity = counted().counts_by(|vote| vote.document);
        let degrees =
            |vote: &Vote| 0..popularity.get(&vote.document).map_or(0, |n| n.ilog2() as usize);
        let (facts, of_fact) = sample.features();
        let of_user = columns(votes, |vote| [vote.user]);
        let (of_item, of_degree) = (columns(votes, |vote| [vote.item]), columns(votes, degrees));

        let (mut lists, mut ridges) = (Lists::new(), vec![BIAS]);
        for (part, ridge) in
            [(of_fact, FACT), (&of_item, ITEM), (&of_degree, POPULARITY), (&of_user, USER)]
        {
            for rows in part.iter() {
                lists.push(rows.iter().copied().filter(|&row| counts(votes[row as usize].user)));
                ridges.push(ridge);
            }
        }
        let observations = izip!(votes, sample.examples()).map(|(vote, example)| {
            let mass = f64::from(counts(vote.user));
            Observation { likes: mass * example.belief, mass, offset: 0.0 }
        });
        let regression = Regression {
            design: &mut Columns { height: votes.len(), lists: &lists },
            observations: &observations.collect_vec(),
            ridges: &ridges,
        };
        let (weights, _) = regression.minimize(vec![0.0; ridges.len()], 1.0);

        let voted = |rows: &'_ [u32]| rows.iter().map(|&row| &votes[row as usize]).collect_vec();
        let heads = izip!(votes, sample.examples()).map(|(vote, e)| (vote.user, Head::of(e.liked)));
        let heads = Votes::new(heads.collect());
        let supported = |rows: &[u32], weight: f64| {
            let rows = rows.iter().map(|&row| row as usize);
            if heads.support(Head::of(weight > 0.0), rows) { weight } else { 0.0 }
        };
        let mut fitted = izip!(lists.iter(), &weights[1..]);
        let of_degree = &weights[1 + facts.len() + of_item.len()..];
        let weights = izip!(facts, fitted.by_ref())
            .map(|(&fact, (rows, &weight))| (sample.index().fact(fact), supported(rows, weight)))
            .collect();
        let item_biases = fitted.take(of_item.len()).filter_map(|(rows, &weight)| {
            let voted = voted(rows);
            let popular: f64 = voted.iter().flat_map(|vote| &of_degree[degrees(vote)]).sum();
            let bias = weight + popular / voted.len() as f64;
            Some((sample.examples()[*rows.first()? as usize].facts, supported(rows, bias)))
        });
        Self { weights, item_biases: item_biases.collect() }
    }

    /// For each example, log-odds that average 0.
    pub fn opinions(&self, sample: &Sample) -> Vec<f64> {
        let bias = |facts| self.item_biases.get(facts).copied().unwrap_or_default();
        let mut opinions = sample.examples().iter().map(|own| bias(own.facts)).collect_vec();
        for &(fact, weight) in &self.weights {
            let column = sample.index().id(fact).map(|id| sample.index().column(id));
            column.into_iter().flat_map(|own| own.cover.ones()).for_each(|i| opinions[i] += weight);
        }
        let mean = opinions.iter().sum::<f64>() / opinions.len() as f64;
        opinions.into_iter().map(|opinion| opinion - mean).collect()
    }
}

/// For each number, the votes that `numbers` gives it to.
fn columns<I: IntoIterator<Item = usize>>(votes: &[Vote], numbers: impl Fn(&Vote) -> I) -> Lists {
    let mut rows = Lists::new();
    votes.iter().for_each(|vote| rows.push(numbers(vote).into_iter().map(|n| n as u32)));
    rows.transposed(rows.iter().flatten().max().map_or(0, |&last| last as usize + 1))
}
