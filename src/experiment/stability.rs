//! How far a model's clauses can be trusted, by the bootstrap.

use indexmap::IndexMap;
use itertools::{Itertools, izip};
use rand::seq::IndexedRandom;
use statrs::statistics::{Data, OrderStatistics};

use crate::coverage::{Index, jaccard};
use crate::dataset::{Dataset, Feedback, Label};
use crate::learn::{LearnError, Learner};
use crate::model::{Model, UserModel};
use crate::random::stream;

/// Two clauses of one head count as equivalent from this Jaccard index of their covers on. Thresholds
/// that move by a few examples would otherwise never be found again.
const EQUIVALENT: f64 = 0.9;

/// What became of one clause in the resamples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stability {
    /// The share of them in which it or an equivalent was learned.
    pub share: f64,
    /// The central 95% of its weights in those, if there are several.
    pub weights: Option<[f64; 2]>,
}

/// For each user whom the learner learns and the model has, the stability of each of their clauses.
pub fn stability(
    learner: &Learner,
    model: &Model,
    dataset: &Dataset,
    resamples: usize,
) -> Result<IndexMap<String, Vec<Stability>>, LearnError> {
    let mut found = IndexMap::<String, (Index, Vec<Vec<f64>>)>::new();
    for number in 0..resamples {
        let learned =
            learner.learn_from(dataset, &resampled(&dataset.feedback, learner.seed, number))?;
        for (user, own) in model.users() {
            let Some(other) = learned.model.users().get(user) else { continue };
            let (index, all) = found.entry(user.clone()).or_insert_with(|| {
                let documents = dataset.labels(user).iter().map(|label| label.document);
                (Index::of(dataset, documents), vec![Vec::new(); own.clauses.len()])
            });
            izip!(all, weights_in(other, own, index)).for_each(|(all, weight)| all.extend(weight));
        }
    }
    let summary = |weights: Vec<f64>| {
        let (count, mut weights) = (weights.len(), Data::new(weights));
        let weights = (count > 1).then(|| [0.025, 0.975].map(|own| weights.quantile(own)));
        Stability { share: count as f64 / resamples as f64, weights }
    };
    Ok(found
        .into_iter()
        .map(|(user, (_, all))| (user, all.into_iter().map(summary).collect()))
        .collect())
}

/// For each clause of `model`, the summed weight of its equivalents in `other`.
fn weights_in(other: &UserModel, model: &UserModel, index: &Index) -> Vec<Option<f64>> {
    let others = other.clauses.iter().map(|own| (own, index.cover(&own.body))).collect_vec();
    let each = model.clauses.iter().map(|clause| {
        let cover = index.cover(&clause.body);
        let same = others.iter().filter(|(own, theirs)| {
            own.head == clause.head && jaccard(&cover, theirs) >= EQUIVALENT
        });
        same.map(|(own, _)| own.weight).sum1()
    });
    each.collect()
}

/// Draws each user's labels with replacement. Repeats add up to one label, and so share a fold.
fn resampled(feedback: &Feedback, seed: u64, number: usize) -> Feedback {
    let each = feedback.iter().map(|(user, labels)| {
        let random = &mut stream(seed, &format!("resample {number} {user}"));
        let sorted: Vec<Label> =
            labels.iter().copied().sorted_by_key(|own| (own.document, own.liked)).collect();
        (user.clone(), labels.iter().filter_map(|_| sorted.choose(random).copied()).collect())
    });
    each.collect()
}
