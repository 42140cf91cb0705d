//! Design matrices, each with the way to solve a Newton step that suits its shape.

use itertools::{Itertools, izip};
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use crate::coverage::Matrix;

/// A matrix X with a row for each observation and a column for each weight.
pub(crate) trait Design {
    /// X w.
    fn times(&self, weights: &[f64]) -> Vec<f64>;

    /// X' v.
    fn transposed_times(&self, values: &[f64]) -> Vec<f64>;

    /// The s for which (X' diag(`curvatures`) X + diag(`ridges`)) s = `gradient`.
    fn solve(&mut self, curvatures: &[f64], ridges: &[f64], gradient: &[f64]) -> Vec<f64>;
}

/// A matrix of few columns, whose steps are solved exactly.
pub(crate) struct Rows<F> {
    height: usize,
    width: usize,
    row: F,
    /// Of the latest Hessian.
    factor: Option<Cholesky<f64, Dyn>>,
}

impl<F: Fn(usize) -> I, I: IntoIterator<Item = (usize, f64)>> Rows<F> {
    /// `row` gives the columns of a row, in ascending order, with their values.
    pub fn new(height: usize, width: usize, row: F) -> Self {
        Self { height, width, row, factor: None }
    }

    /// The variance of each weight at the latest step: the diagonal of the Hessian's inverse.
    pub fn variances(&self) -> DVector<f64> {
        let unknown = || DVector::repeat(self.width, f64::INFINITY);
        self.factor.as_ref().map_or_else(unknown, |factor| factor.inverse().diagonal())
    }
}

impl<F: Fn(usize) -> I, I: IntoIterator<Item = (usize, f64)>> Design for Rows<F> {
    fn times(&self, weights: &[f64]) -> Vec<f64> {
        let sum = |row| (self.row)(row).into_iter().map(|(column, x)| x * weights[column]).sum();
        (0..self.height).map(sum).collect()
    }

    fn transposed_times(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        for (row, value) in values.iter().enumerate() {
            (self.row)(row).into_iter().for_each(|(column, x)| sums[column] += x * value);
        }
        sums
    }

    fn solve(&mut self, curvatures: &[f64], ridges: &[f64], gradient: &[f64]) -> Vec<f64> {
        let mut hessian = DMatrix::from_diagonal(&DVector::from_column_slice(ridges));
        let mut entries = Vec::new();
        for (row, curvature) in curvatures.iter().enumerate() {
            entries.clear();
            entries.extend((self.row)(row));
            // Cholesky reads the lower triangle only.
            for (rank, &(j, x)) in entries.iter().enumerate() {
                let column = &mut hessian.as_mut_slice()[j * self.width..];
                entries[rank..].iter().for_each(|&(i, y)| column[i] += curvature * x * y);
            }
        }
        self.factor = hessian.cholesky();
        let mut step = DVector::from_column_slice(gradient);
        self.factor.iter().for_each(|factor| factor.solve_mut(&mut step));
        step.data.into()
    }
}

/// A column of ones for the bias, then many sparse 0-1 columns.
pub(crate) struct Columns<'a>(pub &'a Matrix);

/// Conjugate gradients stop at this share of the squared residual. The next step mends the rest.
const RESIDUAL: f64 = 0.03;

impl Design for Columns<'_> {
    fn times(&self, weights: &[f64]) -> Vec<f64> {
        self.0.times(&weights[1..]).into_iter().map(|own| own + weights[0]).collect()
    }

    fn transposed_times(&self, values: &[f64]) -> Vec<f64> {
        [values.iter().sum()].into_iter().chain(self.0.sums(values)).collect()
    }

    /// Conjugate gradients on centred columns, which frees them from the bias, preconditioned by
    /// the diagonal.
    fn solve(&mut self, curvatures: &[f64], ridges: &[f64], gradient: &[f64]) -> Vec<f64> {
        let sums = self.transposed_times(curvatures);
        let total = sums[0] + ridges[0];
        let means = sums.iter().map(|sum| sum / total).collect_vec();
        let variances = izip!(&sums, &means, ridges).map(|(sum, mean, r)| sum * (1.0 - mean) + r);
        let variances = variances.collect_vec();
        let precondition = |residual: &[f64]| {
            let centred = izip!(residual, &means, &variances)
                .map(|(own, mean, variance)| (own - mean * residual[0]) / variance);
            let mut scaled = centred.collect_vec();
            scaled[0] = residual[0] / total - dot(&means[1..], &scaled[1..]);
            scaled
        };

        let (mut step, mut residual) = (vec![0.0; gradient.len()], gradient.to_vec());
        let mut direction = precondition(&residual);
        let mut norm = dot(&residual, &direction);
        let enough = RESIDUAL * norm;
        while norm > enough {
            let mut change = self.times(&direction);
            izip!(&mut change, curvatures).for_each(|(own, curvature)| *own *= curvature);
            let mut image = self.transposed_times(&change);
            izip!(&mut image, ridges, &direction).for_each(|(own, ridge, d)| *own += ridge * d);
            let length = norm / dot(&direction, &image);
            izip!(&mut step, &direction).for_each(|(own, d)| *own += length * d);
            izip!(&mut residual, &image).for_each(|(own, image)| *own -= length * image);
            let scaled = precondition(&residual);
            let before = std::mem::replace(&mut norm, dot(&residual, &scaled));
            izip!(&mut direction, scaled).for_each(|(own, new)| *own = new + norm / before * *own);
        }
        step
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    izip!(a, b).map(|(a, b)| a * b).sum()
}
