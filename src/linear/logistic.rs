//! Logistic regression with a ridge, by Newton's method.

use itertools::{Itertools, izip};

use super::design::{Design, dot};

/// The labels of one row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Observation {
    /// The importance of its likes, and of all its labels.
    pub likes: f64,
    pub mass: f64,
    /// What is added to its log-odds whatever the weights.
    pub offset: f64,
}

/// The loss is the observations' log-loss plus, for each weight, its ridge / 2 x its square.
pub(crate) struct Regression<'a, D> {
    pub design: &'a mut D,
    pub observations: &'a [Observation],
    /// All positive, which makes the minimum unique.
    pub ridges: &'a [f64],
}

/// Some weights, with the loss there and its derivatives in each row's log-odds.
struct Point {
    weights: Vec<f64>,
    loss: f64,
    slopes: Vec<f64>,
    curvatures: Vec<f64>,
}

impl<D: Design> Regression<'_, D> {
    /// The weights of the least loss, and that loss. They have converged once a further step
    /// promises to save less than `tolerance` nats.
    pub fn minimize(self, start: Vec<f64>, tolerance: f64) -> (Vec<f64>, f64) {
        let mut point = self.at(start);
        loop {
            let mut gradient = self.design.transposed_times(&point.slopes);
            izip!(&mut gradient, self.ridges, &point.weights).for_each(|(g, r, w)| *g += r * w);
            let step = self.design.solve(&point.curvatures, self.ridges, &gradient);
            let moved = |by: f64| izip!(&point.weights, &step).map(|(w, s)| w - by * s).collect();
            let saving = dot(&step, &gradient) / 2.0;
            if saving < tolerance {
                // So near the minimum, the quadratic is as good as the loss.
                return (moved(1.0), point.loss - saving);
            }
            // The loss is convex, so a step that is short enough lowers it, unless rounding hides that.
            let mut halvings = (0..f64::MANTISSA_DIGITS as i32).map(|times| 0.5f64.powi(times));
            let lower = halvings.find_map(|by| {
                Some(self.at(moved(by))).filter(|next| next.loss < point.loss - by * saving / 2.0)
            });
            match lower {
                Some(next) => point = next,
                None => return (point.weights, point.loss),
            }
        }
    }

    fn at(&self, weights: Vec<f64>) -> Point {
        let mut loss = izip!(self.ridges, &weights).map(|(r, w)| r * w * w / 2.0).sum();
        let rows = izip!(self.observations, self.design.times(&weights)).map(|(row, sum)| {
            let log_odds = row.offset + sum;
            let odds = (-log_odds.abs()).exp();
            let likelier = 1.0 / (1.0 + odds);
            let score = if log_odds > 0.0 { likelier } else { odds * likelier };
            loss += row.mass * (log_odds.max(0.0) - likelier.ln()) - row.likes * log_odds;
            (row.mass * score - row.likes, row.mass * odds * likelier * likelier)
        });
        let (slopes, curvatures) = rows.multiunzip();
        Point { weights, loss, slopes, curvatures }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::super::design::{Columns, Rows};
    use super::*;
    use crate::{coverage::Matrix, model::logistic};

    const WIDTH: usize = 7;

    proptest! {
        /// Masses span six orders, classes may be separable, and the start may be far off.
        #[test]
        fn both_designs_reach_the_point_where_the_gradient_vanishes(
            rows in vec((any::<[bool; WIDTH]>(), any::<bool>(), -2.0..4.0, -9.0..9.0), 1..40),
            ridge in 0.01..10.0,
            start in vec(-30.0..30.0, WIDTH),
        ) {
            let holds = |row: usize, column: usize| column == 0 || rows[row].0[column];
            let observations = rows.iter().map(|&(_, liked, order, offset)| {
                let mass = 10f64.powf(order);
                Observation { likes: mass * f64::from(liked), mass, offset }
            });
            let (observations, ridges) = (&observations.collect_vec(), &[ridge; WIDTH]);
            let entries = |row| (0..WIDTH).filter(move |&c| holds(row, c)).map(|c| (c, 1.0));
            let mut lists = Matrix::new(rows.len());
            for column in 1..WIDTH {
                lists.push_rows((0..rows.len()).filter(|&row| holds(row, column)).map(|row| row as u32));
            }

            let design = &mut Rows::new(rows.len(), WIDTH, entries);
            let exact = Regression { design, observations, ridges }.minimize(start.clone(), 1e-9);
            let design = &mut Columns(&lists);
            let sparse = Regression { design, observations, ridges }.minimize(start, 1e-9);
            for (weights, _) in [&exact, &sparse] {
                let mut gradient = weights.iter().map(|weight| ridge * weight).collect_vec();
                for (row, own) in observations.iter().enumerate() {
                    let log_odds = own.offset + entries(row).map(|(c, _)| weights[c]).sum::<f64>();
                    let slope = own.mass * logistic(log_odds) - own.likes;
                    entries(row).for_each(|(column, _)| gradient[column] += slope);
                }
                prop_assert!(gradient.iter().all(|slope| slope.abs() < 0.01), "{gradient:?}");
            }
            prop_assert!((exact.1 - sparse.1).abs() < 1e-4);
        }
    }
}
