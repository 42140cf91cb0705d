//! The refinements of the empty component, as a tree that grows where a search looks.

use std::ops::AddAssign;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::specializations::{Growth, Specializations};
use super::table::{Columns, Step, Table};
use super::{grammar::Grammar, incidence::Incidence};
use crate::coverage::Cover;
use crate::logic::relational::{Condition, Value};

/// Once its nodes take so many bytes, it grows no more.
const BYTES: usize = 1 << 29;

pub(crate) struct Tree {
    pub(super) grammar: Grammar,
    table: Table,
    /// The tables after a first join, which are the largest and the most used.
    joined: Mutex<FxHashMap<(usize, Columns), Table>>,
    pub root: Node,
    bytes: AtomicUsize,
    /// How many refinements were not looked at, for their proofs or for lack of room.
    pub(super) passed_over: AtomicUsize,
}

/// A component. Its table is not kept, but made again from its steps.
pub(crate) struct Node {
    pub cover: Cover,
    growth: Growth,
    children: OnceLock<Vec<Node>>,
    incidence: OnceLock<Incidence>,
    conditions: OnceLock<Vec<Condition>>,
}

impl Node {
    fn new(cover: Cover, growth: Growth) -> Self {
        let (children, incidence, conditions) = Default::default();
        Self { cover, growth, children, incidence, conditions }
    }

    /// Its description length in nats.
    pub fn length(&self) -> f64 {
        self.growth.length
    }

    pub fn literals(&self) -> usize {
        self.growth.literals
    }
}

impl Tree {
    pub(super) fn new(grammar: Grammar, examples: &[(u32, &[Value])], all: Cover) -> Self {
        let (table, root) = (Table::new(&grammar, examples), Node::new(all, Growth::default()));
        Self {
            grammar,
            table,
            joined: Mutex::default(),
            root,
            bytes: AtomicUsize::new(0),
            passed_over: AtomicUsize::new(0),
        }
    }

    pub fn children<'a>(&self, node: &'a Node) -> &'a [Node] {
        node.children.get_or_init(|| {
            if self.bytes.load(Relaxed) > BYTES {
                self.passed_over.fetch_add(1, Relaxed);
                return Vec::new();
            }
            let Growth { steps, length, literals } = &node.growth;
            let all = Specializations::of(
                &self.table(node),
                &self.grammar,
                &node.cover,
                steps.is_empty(),
            );
            self.passed_over.fetch_add(all.passed_over, Relaxed);
            self.bytes.fetch_add(all.found.len() * (node.cover.len() / 8 + 500), Relaxed);
            let children = all.found.into_iter().map(|(cover, own)| {
                let (length, literals) = (length + own.length, literals + own.literals);
                Node::new(
                    cover,
                    Growth { steps: [&steps[..], &own.steps].concat(), length, literals },
                )
            });
            children.collect()
        })
    }

    /// For each child of a node, the sum of the values of its examples among `within`.
    pub fn sums<T: Copy + Default + AddAssign>(
        &self,
        node: &Node,
        values: &[T],
        within: &Cover,
    ) -> Vec<T> {
        let incidence = node.incidence.get_or_init(|| {
            let covers = Vec::from_iter(self.children(node).iter().map(|own| &own.cover));
            let incidence = Incidence::new(&covers, node.cover.len());
            self.bytes.fetch_add(incidence.bytes(), Relaxed);
            incidence
        });
        incidence.sums(values, within)
    }

    pub fn conditions<'a>(&self, node: &'a Node) -> &'a [Condition] {
        node.conditions.get_or_init(|| self.table(node).conditions(&self.grammar))
    }

    fn table(&self, node: &Node) -> Table {
        let after = |table: &Table, step: &Step| {
            table.after(&self.grammar, step, usize::MAX).expect("there is no limit")
        };
        let (start, rest) = match &node.growth.steps[..] {
            [first @ Step::Join(link, inputs), rest @ ..] => {
                let mut joined = self.joined.lock().unwrap_or_else(PoisonError::into_inner);
                (
                    joined
                        .entry((*link, inputs.clone()))
                        .or_insert_with(|| after(&self.table, first))
                        .clone(),
                    rest,
                )
            }
            all => (self.table.clone(), all),
        };
        rest.iter().fold(start, |table, step| after(&table, step))
    }
}

#[cfg(test)]
mod tests {
    use crate::{arbitrary::first_order, coverage::Index, logic::Body};

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(64))]

        #[test]
        fn a_nodes_cover_is_what_its_conditions_prove((dataset, []) in first_order()) {
            let index = Index::of_all(&dataset);
            let tree = index.related().unwrap().tree();
            let mut nodes = Vec::from_iter(tree.children(&tree.root));
            for _ in 0..2 {
                nodes.extend(nodes.clone().into_iter().rev().take(20).flat_map(|own| tree.children(own)));
            }
            let ones = vec![1; tree.root.cover.len()];
            for node in nodes {
                let sizes = tree.children(&tree.root).iter().map(|own| own.cover.intersection_count(&node.cover));
                proptest::prop_assert_eq!(tree.sums(&tree.root, &ones, &node.cover), Vec::from_iter(sizes));
                let body = Body::of_conditions(dataset.ontology(), tree.conditions(node).to_vec());
                proptest::prop_assert_eq!(&index.cover(&body), &node.cover, "{:?}", body);
            }
        }
    }
}
