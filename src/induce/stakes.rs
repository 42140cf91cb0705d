//! The examples' stakes in a new clause, and their sums over covers.

use std::{ops::AddAssign, rc::Rc};

use super::objective::Stake;
use crate::coverage::{Cover, Node, Tree, for_both};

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

/// A stake in whole units. Its sums do not depend on their order, so equal covers get equal ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Fixed([i64; 2]);

impl AddAssign for Fixed {
    fn add_assign(&mut self, Self([pull, drag]): Self) {
        self.0 = [self.0[0] + pull, self.0[1] + drag];
    }
}

/// The examples' stakes in fixed point.
pub(super) struct FixedStakes {
    each: Vec<Fixed>,
    /// A power of two, at which no sum overflows.
    unit: f64,
}

impl FixedStakes {
    pub fn new(Stakes { each, .. }: &Stakes) -> Self {
        let total: f64 = each.iter().map(|own| own.pull.abs() + own.drag.abs()).sum();
        let unit = (total.max(1.0).log2().ceil() - 52.0).exp2();
        let each =
            each.iter().map(|own| Fixed([own.pull, own.drag].map(|own| (own / unit) as i64)));
        Self { each: each.collect(), unit }
    }

    /// The stake of each child of a node, within `cover`.
    pub fn of_children(&self, tree: &Tree, node: &Node, cover: &Cover) -> Rc<[Stake]> {
        let sums = tree.sums(node, &self.each, cover).into_iter();
        sums.map(|Fixed([pull, drag])| Stake {
            pull: pull as f64 * self.unit,
            drag: drag as f64 * self.unit,
        })
        .collect()
    }
}
