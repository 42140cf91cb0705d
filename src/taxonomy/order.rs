//! The is-a order. Two numbers a concept answer most questions, so no whole closure is stored.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Concept;

/// A hierarchy of [`Type`](super::Type)s or of [`Category`](super::Category)s.
#[derive(Clone, Debug)]
pub struct Taxonomy<C> {
    pub(super) ids: IndexSet<String, FxBuildHasher>,
    /// `None` where several concepts share the label.
    pub(super) by_label: FxHashMap<String, Option<C>>,
    pub(super) aliases: FxHashMap<String, C>,
    pub(super) nodes: Vec<Node<C>>,
}

#[derive(Clone, Debug)]
pub(super) struct Node<C> {
    pub label: Option<String>,
    pub keywords: Vec<String>,
    pub parents: SmallVec<C, 4>,
    pub children: SmallVec<C, 4>,
    /// Every concept from this one up to `last_certain` is at or below it.
    pub last_certain: C,
    /// No concept after `last_possible` is below it. In a tree the two are equal.
    pub last_possible: C,
    /// Those at or below it, counted from itself. Computed once the two bounds leave a question open.
    pub below: OnceLock<Box<FixedBitSet>>,
}

impl<C: Concept> Taxonomy<C> {
    /// All concepts, from the top on, each after its ancestors.
    pub fn concepts(&self) -> impl ExactSizeIterator<Item = C> + Clone + use<C> {
        (0..self.nodes.len()).map(C::from_index)
    }

    /// The concepts directly above. Only the top has none.
    pub fn parents(&self, concept: C) -> &[C] {
        &self.nodes[concept.index()].parents
    }

    /// The concepts directly below.
    pub fn children(&self, concept: C) -> &[C] {
        &self.nodes[concept.index()].children
    }

    /// The number of edges on the longest way up to the top.
    pub fn depth(&self) -> usize {
        let mut depths = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            depths.push(
                node.parents.iter().map(|parent| depths[parent.index()] + 1).fold(0, usize::max),
            );
        }
        depths.into_iter().fold(0, usize::max)
    }

    /// The concept itself and all above it, each before its own ancestors.
    pub fn ancestors(&self, concept: C) -> impl Iterator<Item = C> {
        // Parents compare less than their children, so none comes up again once it has left.
        let mut open = SmallVec::<C, 16>::inline([concept]);
        std::iter::from_fn(move || {
            let next = open.pop()?;
            for &parent in self.parents(next) {
                if let Err(position) = open.binary_search(&parent) {
                    open.insert(position, parent);
                }
            }
            Some(next)
        })
    }

    /// The concept itself and all below it, each after its own ancestors.
    pub fn descendants(&self, concept: C) -> Vec<C> {
        let mut found = FxHashSet::from_iter([concept]);
        let mut open = vec![concept];
        while let Some(next) = open.pop() {
            open.extend(self.children(next).iter().filter(|&&c| found.insert(c)));
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        found
    }

    /// Whether `low` is at or below `high`.
    pub fn is_a(&self, low: C, high: C) -> bool {
        let node = &self.nodes[high.index()];
        let below = || {
            let mut below =
                FixedBitSet::with_capacity(node.last_possible.index() + 1 - high.index());
            below.extend(self.descendants(high).iter().map(|own| own.index() - high.index()));
            Box::new(below)
        };
        (high..=node.last_certain).contains(&low)
            || (high..=node.last_possible).contains(&low)
                && node.below.get_or_init(below).contains(low.index() - high.index())
    }

    /// The lowest concepts at or above both, in id order. In a lattice there is exactly one.
    pub fn minimal_upper_bounds(&self, a: C, b: C) -> Vec<C> {
        let above_b: FxHashSet<C> = self.ancestors(b).collect();
        self.minimal(self.ancestors(a).filter(|c| above_b.contains(c)).collect())
    }

    /// The lowest members of an upward-closed set, in id order.
    pub(crate) fn minimal(&self, mut closed: Vec<C>) -> Vec<C> {
        let parents = closed.iter().flat_map(|&c| self.parents(c));
        let parents: FxHashSet<&C> = parents.collect();
        closed.retain(|c| !parents.contains(c));
        closed.sort_unstable();
        closed
    }
}
