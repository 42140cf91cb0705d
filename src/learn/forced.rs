//! Clauses that must stay in a model, with weights that the labels decide.

use itertools::{Itertools, chain, izip};

use crate::induce::Sample;
use crate::linear::{Regression, Rows};
use crate::model::UserModel;

/// Keeps the weight of a clause without exceptions finite.
const RIDGE: f64 = 0.1;
/// What a clause gets whose head the labels contradict: the least that a model file shows.
const LEAST: f64 = 0.01;

/// Fits the weights of the forced clauses, and the bias, while the other weights stay.
pub(super) fn fit_weights(model: &mut UserModel, sample: &Sample) {
    let (forced, others): (Vec<_>, Vec<_>) =
        model.clauses.iter().cloned().partition(|own| own.forced);
    if forced.is_empty() {
        return;
    }
    let covers = forced.iter().map(|own| sample.index().cover(&own.body)).collect_vec();
    let offsets = UserModel { bias: 0.0, clauses: others }.judge_all(sample.index());
    let observations =
        izip!(sample.examples(), offsets).map(|(own, rest)| own.observed(rest.log_odds));
    let (height, width) = (sample.examples().len(), covers.len() + 1);
    let row = |row: usize| {
        let covering = covers.iter().positions(move |own| own[row]);
        chain(covering, [width - 1]).map(|column| (column, 1.0))
    };
    let regression = Regression {
        design: &mut Rows::new(height, width, row),
        observations: &observations.collect_vec(),
        ridges: &vec![RIDGE; width],
    };
    let (weights, _) = regression.minimize(vec![0.0; width], 1e-4);
    model.bias = weights[width - 1];
    for (clause, weight) in izip!(model.clauses.iter_mut().filter(|own| own.forced), weights) {
        let sign = clause.head.sign();
        clause.weight = sign * (sign * weight).max(LEAST);
    }
}
