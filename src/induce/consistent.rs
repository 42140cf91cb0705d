//! The paper's objective: cover every like and no dislike with few clauses, and the dual.

use itertools::Itertools;

use super::cells::Cell;
use super::objective::{Fit, Objective, Stake, Standing, Term};
use crate::model::{Head, UserModel};

/// No clause covers an example of the other class. Clauses get their heads' default weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Consistent {
    /// The log-odds of a document that no clause covers.
    pub bias: f64,
    /// Whether the clauses are the fewest, and no more general than their examples require, as in
    /// the paper. Otherwise they are the shortest.
    pub is_least_general: bool,
}

impl Default for Consistent {
    fn default() -> Self {
        Self { bias: UserModel::DEFAULT_BIAS, is_least_general: true }
    }
}

/// So small that covering an example always comes before saving a clause.
const PRICE: f64 = 1e-8;

impl Consistent {
    fn charge(&self, length: f64) -> f64 {
        PRICE * if self.is_least_general { 1.0 } else { length }
    }

    /// The cost of an uncovered example. Where clauses are rationed, those go first that the
    /// bias alone would misjudge.
    fn miss_cost(&self, head: Head) -> f64 {
        if head.sign() * self.bias < 0.0 { 1.0 } else { 1e-3 }
    }
}

impl Objective for Consistent {
    fn fit(&self, cells: &[Cell], terms: &[Term], _bias: f64) -> Fit {
        let mut worth = terms.iter().map(|term| -self.charge(term.length)).collect_vec();
        let mut cost = -worth.iter().sum::<f64>();
        for cell in cells {
            for (head, own, other) in [
                (Head::Pinterest, cell.likes, cell.dislikes),
                (Head::Ninterest, cell.dislikes, cell.likes),
            ] {
                let miss = own * self.miss_cost(head) * f64::from(!cell.pinned[head as usize]);
                let covering = cell.clauses().filter(|&clause| terms[clause].head == head);
                match covering.at_most_one() {
                    Ok(None) => cost += miss,
                    _ if other > 0.0 => cost = f64::INFINITY,
                    Ok(Some(only)) => worth[only] += miss,
                    Err(_) => {}
                }
            }
        }
        Fit {
            bias: self.bias,
            weights: terms.iter().map(|t| t.head.default_weight()).collect(),
            worth,
            cost,
        }
    }

    fn stake(&self, head: Head, example: Standing) -> Stake {
        let own = Head::of(example.liked) == head;
        Stake {
            pull: f64::from(own && !example.covered) * self.miss_cost(head),
            drag: f64::from(!own),
        }
    }

    /// Of bodies that are ruled out, the purest is nearest to one that is not.
    fn gain(&self, covered: Stake, _all: Stake, length: f64) -> f64 {
        match self.admits(covered) {
            true => covered.pull - PRICE * length,
            false => -covered.drag / covered.pull,
        }
    }

    fn admits(&self, covered: Stake) -> bool {
        covered.drag == 0.0
    }

    fn keeps_least_general(&self) -> bool {
        self.is_least_general
    }
}
