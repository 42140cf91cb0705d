//! The examples' stakes in a new clause, and their sums over covers.

use super::objective::Stake;
use crate::coverage::{Cover, for_both};

/// Each example's stake in a new clause of one head.
pub(super) struct Stakes {
    pub each: Vec<Stake>,
    pub all: Stake,
}

impl Stakes {
    pub fn within(&self, cover: &Cover) -> Stake {
        self.within_both(cover, cover)
    }

    pub fn within_both(&self, a: &Cover, b: &Cover) -> Stake {
        let mut sum = Stake::default();
        for_both(a, b, |example| sum += self.each[example]);
        sum
    }
}
