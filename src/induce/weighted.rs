//! The objective for noisy labels: a logistic model over clauses, each of which must pay its way.

use itertools::{Itertools, izip};

use super::cells::Cell;
use super::objective::{Fit, Objective, Stake, Standing, Term, overhead};
use crate::linear::{Observation, Regression, Rows};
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
        let ridge = (0.25 / price).clamp(0.125, 8.0);
        Self { price, ridge }
    }

    /// What a clause has to save. Sharing one weight saves on the ridge, which alone would lump
    /// weak, unrelated clauses into invented categories, so each `or` pays for a weight of 2.
    fn charge(&self, term: &Term) -> f64 {
        self.price * (term.length + overhead(term.head))
            + 2.0 * self.ridge * term.alternatives as f64
    }
}

impl Objective for Weighted {
    fn fit(&self, cells: &[Cell], terms: &[Term], bias: f64) -> Fit {
        let observations = cells.iter().map(|cell| Observation {
            likes: cell.likes,
            mass: cell.likes + cell.dislikes,
            offset: cell.offset,
        });
        // The bias is the last column.
        let row = |cell: usize| cells[cell].clauses().chain([terms.len()]).map(|own| (own, 1.0));
        let design = &mut Rows::new(cells.len(), terms.len() + 1, row);
        let observations = &observations.collect_vec();
        let ridges = &terms.iter().map(|_| self.ridge).chain([BIAS_RIDGE]).collect_vec();
        let start = terms.iter().map(|term| term.weight).chain([bias]).collect();
        let tolerance = 0.05 * self.price.clamp(0.002, 1.0);
        let (mut weights, loss) =
            Regression { design, observations, ridges }.minimize(start, tolerance);

        let charges = terms.iter().map(|term| self.charge(term));
        // Without a clause the loss rises by about weight² / 2 variance, once the others adjust.
        let worth = izip!(&weights, &design.variances(), charges.clone())
            .map(|(weight, variance, charge)| weight * weight / variance / 2.0 - charge)
            .collect();
        let bias = weights.remove(terms.len());
        Fit { bias, weights, worth, cost: loss + charges.sum::<f64>() }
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
