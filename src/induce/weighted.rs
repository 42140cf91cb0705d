//! The objective for noisy labels: a logistic model over clauses, each of which must pay its way.

use nalgebra::{DMatrix, DVector};

use super::{Cell, Fit, Objective, Stake, Standing, Term};
use crate::model::{Head, logistic};

/// Minimizes log-loss + `ridge` / 2 x the squared weights + `price` x description length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weighted {
    /// What a nat of description costs in nats of log-loss. Lower prices give larger models.
    pub price: f64,
    /// How strongly the weights are drawn towards zero. Must be positive.
    pub ridge: f64,
}

/// Keeps the bias finite when all examples are of one class.
const BIAS_RIDGE: f64 = 0.05;

impl Weighted {
    /// The objective at a price. Clauses that only pay at a low price are weak evidence, so the
    /// ridge grows as the price falls.
    pub fn at(price: f64) -> Self {
        let ridge = (0.5 / price).clamp(0.25, 8.0);
        Self { price, ridge }
    }

    /// What a clause has to save. Sharing one weight saves on the ridge, which alone would lump
    /// weak, unrelated clauses into invented categories, so each `or` pays for a weight of 2.
    fn charge(&self, term: &Term) -> f64 {
        self.price * (term.length + overhead(term.head))
            + 2.0 * self.ridge * term.alternatives as f64
    }

    /// The log-loss, with its gradient and Hessian in the bias and the weights after it.
    fn expand(
        cells: &[Cell],
        ridge: &DVector<f64>,
        at: &DVector<f64>,
    ) -> (f64, DVector<f64>, DMatrix<f64>) {
        let mut gradient = ridge.component_mul(at);
        let mut loss = gradient.dot(at) / 2.0;
        // Cholesky reads the lower triangle only.
        let (size, mut hessian) = (at.len(), DMatrix::from_diagonal(ridge));
        let (slopes, curvatures, mut active) =
            (gradient.as_mut_slice(), hessian.as_mut_slice(), Vec::with_capacity(size));
        for cell in cells {
            let log_odds = cell.log_odds(at[0], &at.as_slice()[1..]);
            let (score, mass) = (logistic(log_odds), cell.likes + cell.dislikes);
            let surprise = -score.max(1.0 - score).ln();
            loss += mass * (surprise + log_odds.max(0.0)) - cell.likes * log_odds;
            let (slope, curvature) = (mass * score - cell.likes, mass * score * (1.0 - score));
            active.clear();
            active.push(0);
            active.extend(cell.clauses().map(|clause| clause + 1));
            for (rank, &own) in active.iter().enumerate() {
                slopes[own] += slope;
                let column = &mut curvatures[own * size..][..size];
                active[rank..].iter().for_each(|&later| column[later] += curvature);
            }
        }
        (loss, gradient, hessian)
    }
}

impl Objective for Weighted {
    /// Newton's method. A step that overshoots is halved.
    fn fit(&self, cells: &[Cell], terms: &[Term], bias: f64) -> Fit {
        const MAX_STEPS: usize = 50;
        let tolerance = 0.05 * self.price.clamp(0.002, 1.0);
        let start = [bias].into_iter().chain(terms.iter().map(|t| t.weight));
        let mut best = DVector::from_iterator(terms.len() + 1, start);
        let ridge =
            DVector::from_fn(best.len(), |i, _| if i == 0 { BIAS_RIDGE } else { self.ridge });
        let mut step = DVector::zeros(best.len());
        let (mut lowest, mut factor) = (f64::INFINITY, None);
        for _ in 0..MAX_STEPS {
            let next = &best - &step;
            let (loss, gradient, hessian) = Self::expand(cells, &ridge, &next);
            let Some(cholesky) = (loss <= lowest).then(|| hessian.cholesky()).flatten() else {
                step /= 2.0;
                continue;
            };
            step = cholesky.solve(&gradient);
            (best, lowest, factor) = (next, loss, Some(cholesky));
            let saving = step.dot(&gradient) / 2.0;
            if saving < tolerance {
                // So near the minimum, the quadratic is as good as the loss.
                (best, lowest) = (best - step, loss - saving);
                break;
            }
        }

        let prices = terms.iter().map(|term| self.charge(term));
        // Without a clause the loss rises by about weight² / 2 variance, once the others adjust.
        let rise = |i: usize| {
            factor.as_ref().map_or(0.0, |own| best[i].powi(2) / variance(own.l_dirty(), i) / 2.0)
        };
        Fit {
            bias: best[0],
            weights: best.as_slice()[1..].to_vec(),
            worth: (1..).zip(prices.clone()).map(|(i, price)| rise(i) - price).collect(),
            cost: lowest + prices.sum::<f64>(),
        }
    }

    fn stake(&self, head: Head, example: Standing) -> Stake {
        let score = logistic(example.log_odds);
        Stake {
            pull: head.sign() * (f64::from(example.liked) - score),
            drag: score * (1.0 - score),
        }
    }

    /// One Newton step in the new weight and the bias together.
    fn gain(&self, covered: Stake, all: Stake, length: f64) -> f64 {
        let share = covered.drag / (all.drag + BIAS_RIDGE);
        let slope = covered.pull - share * all.pull;
        let curvature = covered.drag * (1.0 - share) + self.ridge;
        slope * slope.abs() / curvature / 2.0 - self.price * (length + overhead(Head::Pinterest))
    }
}

/// One entry on the diagonal of a matrix's inverse, from its Cholesky factor.
fn variance(lower: &DMatrix<f64>, i: usize) -> f64 {
    let size = lower.nrows();
    let mut solution = smallvec::from_elem::<f64, 32>(0.0, size);
    solution[i] = 1.0;
    let squares = lower.as_slice().chunks(size).enumerate().skip(i).map(|(j, column)| {
        let own = solution[j] / column[j];
        solution[j + 1..]
            .iter_mut()
            .zip(&column[j + 1..])
            .for_each(|(later, entry)| *later -= own * entry);
        own * own
    });
    squares.sum()
}

/// The nats that a clause takes besides its body. Where either head would explain the labels,
/// the user would rather read what they like.
fn overhead(head: Head) -> f64 {
    match head {
        Head::Pinterest => 1.0,
        Head::Ninterest => 2.0,
    }
}
