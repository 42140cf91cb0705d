//! The choices that are made once for all users, on labels held out of their training labels.

use itertools::Itertools;
use rand::RngCore;
use rayon::prelude::*;

use super::pipeline::{Run, User};
use super::{Goal, LearnError, Learner, Trust, evidence::Evidence, labels::Kept};
use crate::induce::{PriceChoice, Weighted, choose_price};
use crate::random::stream;

/// How many labels are held out, if there are that many.
const HELD_OUT: usize = 10_000;

/// How the weighted objective is applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    /// The price and the ridge.
    pub price: PriceChoice,
    /// How labels are weighted by their priors, if held-out labels support that.
    pub trust: Option<Trust>,
}

impl Run<'_> {
    /// Pools a random choice of everyone, so that the result does not depend on who is learned.
    pub fn tune(&self, everyone: &[User]) -> Result<Tuning, LearnError> {
        let Learner { goal, strategy, seed, .. } = self.learner;
        if let Goal::Priced(objective @ Weighted { price, ridge }) = *goal {
            let is_valid = price >= 0.0 && ridge > 0.0 && (price + ridge).is_finite();
            let price = PriceChoice { objective, held_out: 0, out_of_time: false };
            return is_valid.then_some(Tuning { price, trust: None }).ok_or(LearnError::Price);
        }
        self.report("choosing the price", 0, 0);
        let pool = self.pool(everyone)?;
        let samples: Vec<_> = pool.par_iter().map(|e| (e.user, e.sample())).collect();
        let deadline = self.share_of_time(0.5);
        let (price, held_out) = choose_price(&samples, strategy, HELD_OUT, !seed, deadline);
        Ok(Tuning { price, trust: Trust::estimate(&samples, &held_out) })
    }

    fn pool<'u>(&'u self, everyone: &[User<'u>]) -> Result<Vec<Evidence<'u>>, LearnError> {
        let eligible = everyone.iter().filter(|(_, labels)| self.is_weighted(labels));
        let lot = |(user, _): &&User| stream(self.learner.seed, user).next_u64();
        let (mut pool, mut size) = (Vec::new(), 0);
        for (user, labels) in eligible.sorted_by_cached_key(lot) {
            let evidence = Evidence::new(self, user, Kept::new(self, user, labels)?);
            size += evidence.labels.len() + evidence.stand_ins.len();
            pool.push(evidence);
            if size >= 5 * HELD_OUT {
                break;
            }
        }
        Ok(pool)
    }
}
