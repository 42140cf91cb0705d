//! What all users' tastes have in common.

use std::sync::Arc;

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;

use super::{lenders::Lenders, support::Votes};
use crate::dataset::{DocumentId, Relations};
use crate::induce::Sample;
use crate::linear::{Columns, Observation, Regression};
use crate::logic::Fact;
use crate::model::{Head, logit};

/// The ridges on the bias, on a fact and on a user's bias.
const BIAS: f64 = 0.05;
const FACT: f64 = 30.0;
const USER: f64 = 1.2;

/// How much users like a document: by its share of likes or, if few labelled it, by its facts.
pub(crate) struct Taste {
    /// The dataset's, with the shares.
    pub relations: Arc<Relations>,
    /// The log-odds of the shares.
    shares: FxHashMap<DocumentId, f64>,
    bias: f64,
    weights: Vec<(Fact, f64)>,
}

impl Taste {
    /// That of the users who `count`. `sample` has some labels, and `voters` says whose each is.
    pub(super) fn new(
        lenders: &Lenders,
        voters: &[usize],
        sample: &Sample,
        counts: impl Fn(usize) -> bool,
    ) -> Self {
        let (facts, of_fact) = sample.features();
        let (mut columns, mut ridges) = (of_fact.clone(), vec![BIAS]);
        ridges.resize(1 + facts.len(), FACT);
        for rows in (0..voters.len() as u32)
            .chunk_by(|&row| voters[row as usize])
            .into_iter()
            .map(|own| own.1)
        {
            columns.push_rows(rows);
            ridges.push(USER);
        }
        let observations = izip!(voters, sample.examples()).map(|(&user, example)| {
            let mass = f64::from(counts(user));
            Observation { likes: mass * example.belief, mass, offset: 0.0 }
        });
        let regression = Regression {
            design: &mut Columns(&columns),
            observations: &observations.collect_vec(),
            ridges: &ridges,
        };
        let (fitted, _) = regression.minimize(vec![0.0; ridges.len()], 1.0);

        let heads =
            izip!(voters, sample.examples()).map(|(&user, own)| (user, Head::of(own.liked)));
        let heads = Votes::new(heads.collect());
        let weights = izip!(facts, &fitted[1..]).filter_map(|(&fact, &weight)| {
            let rows = sample.index().column(fact).cover.ones().filter(|&row| counts(voters[row]));
            heads.support(Head::of(weight > 0.0), rows).then(|| (sample.index().fact(fact), weight))
        });

        let counted = lenders.labels.iter().enumerate().filter(|&(user, _)| counts(user));
        let shares = super::shares(lenders.dataset, counted.map(|own| *own.1));
        let log_odds =
            shares.iter().filter_map(|(name, &own)| Some((lenders.dataset.get(name)?, logit(own))));
        Self {
            relations: Arc::new((lenders.relate)(&shares)),
            shares: log_odds.collect(),
            bias: fitted[0],
            weights: weights.collect(),
        }
    }

    /// For each example, log-odds that average 0.
    pub fn opinions(&self, sample: &Sample) -> Vec<f64> {
        let mut opinions = vec![self.bias; sample.examples().len()];
        for &(fact, weight) in &self.weights {
            let column = sample.index().id(fact).map(|id| sample.index().column(id));
            column.into_iter().flat_map(|own| own.cover.ones()).for_each(|i| opinions[i] += weight);
        }
        for (opinion, example) in izip!(&mut opinions, sample.examples()) {
            *opinion = *example.document.and_then(|own| self.shares.get(&own)).unwrap_or(opinion);
        }
        let mean = opinions.iter().sum::<f64>() / opinions.len() as f64;
        opinions.into_iter().map(|opinion| opinion - mean).collect()
    }
}
