//! The stakes of the nodes in the tree of refinements, by which a beam estimates their gains.

use std::cell::RefCell;
use std::ops::AddAssign;
use std::rc::Rc;

use itertools::{Itertools, izip};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{objective::Stake, stakes::Stakes};
use crate::coverage::{Children, Cover, Node, Related, Tree, for_both};

/// As in LogitBoost, examples with less than this share of the mean stake are trimmed.
const TRIMMED: f64 = 0.1;
/// A search looks below no further node once those that it has looked below take so many bytes.
const BYTES: usize = 1 << 28;

/// A stake in whole units. Its sums do not depend on their order, so equal covers get equal ones.
#[derive(Clone, Copy, Default)]
struct Fixed([i64; 2]);

impl AddAssign for Fixed {
    fn add_assign(&mut self, Self([pull, drag]): Self) {
        self.0 = [self.0[0] + pull, self.0[1] + drag];
    }
}

pub(super) struct TreeStakes {
    each: Vec<Fixed>,
    /// A power of two, at which no sum overflows.
    unit: f64,
    /// The examples that are not trimmed.
    pub kept: Cover,
    /// Different examples lead to the same nodes, which their address stands for, within the same covers.
    known: FxHashMap<(usize, Cover), Rc<[Stake]>>,
}

impl TreeStakes {
    /// A sample counts for no more than its size, or its noise would seem worth a literal.
    pub fn new(stakes: &Stakes, Related { members, weights, .. }: &Related) -> Self {
        let scale = weights.iter().sum::<f64>() / weights.iter().map(|own| own * own).sum::<f64>();
        let each = izip!(members, weights)
            .map(|(&own, weight)| stakes.each[own as usize] * (scale * weight))
            .collect_vec();
        let size = |own: &Stake| own.pull.abs() + own.drag.abs();
        let total: f64 = each.iter().map(size).sum();
        let unit = (total.max(1.0).log2().ceil() - 52.0).exp2();
        let mut kept = Cover::with_capacity(each.len());
        kept.extend(each.iter().positions(|own| size(own) * each.len() as f64 > TRIMMED * total));
        let fixed =
            each.iter().map(|own| Fixed([own.pull, own.drag].map(|own| (own / unit) as i64)));
        Self { each: fixed.collect(), unit, kept, known: FxHashMap::default() }
    }

    /// The stake of the examples in `cover`, and of those of them that pull: the best that a refinement could keep.
    pub fn within(&self, cover: &Cover) -> [Stake; 2] {
        let mut sums = [Fixed::default(); 2];
        for_both(cover, cover, |own| sums[usize::from(self.each[own].0[0] > 0)] += self.each[own]);
        let pulling = sums[1];
        sums[0] += pulling;
        sums.map(|own| self.stake(own))
    }

    /// The stake of each child within `cover`.
    pub fn of(&mut self, children: &Children, cover: &Cover) -> Rc<[Stake]> {
        let key = (std::ptr::from_ref(children).addr(), cover.clone());
        if !self.known.contains_key(&key) {
            let sums = children.matrix.sums_within(&self.each, cover);
            self.known.insert(key.clone(), sums.into_iter().map(|own| self.stake(own)).collect());
        }
        self.known[&key].clone()
    }

    fn stake(&self, Fixed([pull, drag]): Fixed) -> Stake {
        Stake { pull: pull as f64 * self.unit, drag: drag as f64 * self.unit }
    }
}

/// The nodes that one search has looked below, with their bytes. Searches share the tree, but each has a
/// budget of its own, so that none depends on which came first.
#[derive(Clone, Default)]
pub(super) struct Expanded(RefCell<(FxHashSet<usize>, usize)>);

impl Expanded {
    /// `None` if the budget is spent.
    pub fn children<'a>(&self, tree: &Tree, node: &'a Node) -> Option<&'a Children> {
        let ((seen, bytes), address) = (&mut *self.0.borrow_mut(), std::ptr::from_ref(node).addr());
        if !seen.contains(&address) {
            *bytes += (*bytes <= BYTES).then(|| tree.children(node).bytes)?;
            seen.insert(address);
        }
        Some(tree.children(node))
    }
}
