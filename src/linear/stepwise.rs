//! Stepwise least squares: a few 0-1 columns, with weights of given signs, that add up to a target.

use itertools::{Itertools, izip};
use nalgebra::{DMatrix, DVector};

use crate::coverage::Matrix;

/// Taking more columns than there is room for, and dropping the weakest, undoes greedy mistakes.
const OVERSHOOT: f64 = 1.5;
/// As a multiple of the importance of a row that is drawn by importance.
const RIDGE: f64 = 1.0;
/// The least share of the target's variance that a unit of size must explain.
const WORTHWHILE: f64 = 0.001;

/// What the columns may cost together.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    pub size: usize,
    pub columns: usize,
}

/// A problem of weighted least squares.
pub(crate) struct Stepwise<'a> {
    /// For each column, its rows, the sign that its weight must have (0 rules it out), and its size.
    pub columns: &'a Matrix,
    pub signs: &'a [f64],
    pub sizes: &'a [usize],
    /// For each row.
    pub importances: &'a [f64],
    pub targets: &'a [f64],
}

/// The intercept, and the chosen columns with their weights.
pub(crate) type Solution = (f64, Vec<(usize, f64)>);

impl Stepwise<'_> {
    pub fn solve(&self, capacity: Capacity) -> Solution {
        let total = self.importances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let rows = || izip!(self.importances, self.targets);
        let mean = rows().map(|(importance, target)| importance * target).sum::<f64>() / total;
        let deviations =
            rows().map(|(importance, target)| importance * (target - mean)).collect_vec();
        let variance: f64 = izip!(&deviations, self.targets).map(|(d, t)| d * (t - mean)).sum();
        let moments = Moments {
            total,
            masses: self.columns.sums(self.importances),
            slopes: self.columns.sums(&deviations),
            price: WORTHWHILE * variance + 1e-9,
            ridge: RIDGE * self.importances.iter().map(|own| own * own).sum::<f64>() / total,
        };
        let chosen = self.backward(&moments, self.forward(&moments, capacity), capacity);
        let offset: f64 =
            chosen.iter().map(|&(column, weight)| weight * moments.masses[column]).sum();
        (mean - offset / total, chosen)
    }

    /// Takes the column that explains most for its size, and projects it out of all others. Returns
    /// each that it took with its covariances.
    fn forward(&self, moments: &Moments, capacity: Capacity) -> Vec<(usize, Vec<f64>)> {
        let Moments { total, masses, price, ridge, .. } = moments;
        let mut slopes = moments.slopes.clone();
        let spread = |mass: &f64| mass * (1.0 - mass / total);
        let mut variances = masses.iter().map(|mass| spread(mass) + ridge).collect_vec();
        let mut worths =
            izip!(self.signs, self.sizes).map(|(sign, &size)| sign / size as f64).collect_vec();
        let (mut chosen, mut basis, mut size) = (Vec::new(), Vec::<Vec<f64>>::new(), 0);
        while (size as f64) < OVERSHOOT * capacity.size as f64 {
            let mut best = (*price, None);
            for (column, (slope, variance, worth)) in
                izip!(&slopes, &variances, &worths).enumerate()
            {
                let explained = slope * slope.abs() * worth;
                if explained > best.0 * variance {
                    best = (explained / variance, Some(column));
                }
            }
            let Some(best) = best.1 else { break };

            let share = masses[best] / total;
            let rows = self.columns.column(best).map(|row| (row, self.importances[row]));
            let mut covariances = self.columns.sums_over(rows.filter(|own| own.1 > 0.0));
            izip!(&mut covariances, masses).for_each(|(own, mass)| *own -= mass * share);
            // A copy of the column, or its complement, would only share its weight to evade the ridge.
            for (worth, covariance, mass) in izip!(&mut worths, &covariances, masses) {
                if covariance.powi(2) >= (1.0 - 1e-9) * spread(mass) * spread(&masses[best]) {
                    *worth = 0.0;
                }
            }
            covariances[best] += ridge;
            let mut axis = covariances.clone();
            for earlier in &basis {
                let overlap = earlier[best];
                izip!(&mut axis, earlier).for_each(|(own, earlier)| *own -= overlap * earlier);
            }
            let scale = variances[best].sqrt().recip();
            let step = slopes[best] * scale;
            for (own, slope, variance) in izip!(&mut axis, &mut slopes, &mut variances) {
                *own *= scale;
                *slope -= step * *own;
                *variance -= *own * *own;
            }
            (worths[best], variances[best]) = (0.0, f64::INFINITY);
            size += self.sizes[best];
            basis.push(axis);
            chosen.push((best, covariances));
        }
        chosen
    }

    /// Drops the weakest column until all have their signs, pay, and fit into the capacity.
    fn backward(
        &self,
        moments: &Moments,
        taken: Vec<(usize, Vec<f64>)>,
        capacity: Capacity,
    ) -> Vec<(usize, f64)> {
        let covariances = DMatrix::from_fn(taken.len(), taken.len(), |i, j| taken[i].1[taken[j].0]);
        let Some(mut inverse) = covariances.cholesky().map(|factor| factor.inverse()) else {
            return Vec::new();
        };
        let columns = taken.iter().map(|&(column, _)| column).collect_vec();
        let mut weights =
            &inverse * DVector::from_fn(columns.len(), |i, _| moments.slopes[columns[i]]);
        let mut kept = Vec::from_iter(0..columns.len());
        loop {
            let worth = |&i: &usize| {
                let (weight, column) = (weights[i], columns[i]);
                self.signs[column] * weight * weight.abs()
                    / inverse[(i, i)]
                    / self.sizes[column] as f64
            };
            let size: usize = kept.iter().map(|&i| self.sizes[columns[i]]).sum();
            let fits = size <= capacity.size && kept.len() <= capacity.columns;
            let weakest = kept.iter().map(worth).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((place, _)) = weakest.filter(|&(_, worth)| !fits || worth < moments.price)
            else {
                return kept.into_iter().map(|i| (columns[i], weights[i])).collect();
            };
            let dropped = kept.remove(place);
            let (pivot, axis) = (inverse[(dropped, dropped)], inverse.column(dropped).into_owned());
            weights.axpy(-weights[dropped] / pivot, &axis, 1.0);
            inverse.ger(-1.0 / pivot, &axis, &axis, 1.0);
        }
    }
}

/// Sums over the rows, by importance.
struct Moments {
    total: f64,
    /// For each column, its rows' importance, and its covariance with the target.
    masses: Vec<f64>,
    slopes: Vec<f64>,
    /// What a unit of size must explain.
    price: f64,
    ridge: f64,
}
