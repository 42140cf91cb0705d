//! The refinements of the empty component, as a tree that grows where a search looks.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::grammar::Grammar;
use super::specializations::{Growth, Specializations};
use super::table::{Columns, Step, Table};
use crate::coverage::{Cover, Matrix, count};
use crate::logic::relational::{Condition, Value};

/// How many siblings back a subset is looked for. The two sides of a threshold alternate.
const REACH: usize = 2;

/// Filled by the first thread to ask, while others go on with other slots.
type Slot = Arc<OnceLock<Table>>;

/// Its covers are of the examples that it was given, numbered from 0.
pub(crate) struct Tree {
    pub(super) grammar: Grammar,
    table: Table,
    /// The tables after a first join, which are the largest and the most used.
    joined: Mutex<FxHashMap<(usize, Columns), Slot>>,
    pub root: Node,
    /// How many refinements were not looked at, since they have too many proofs.
    pub(super) passed_over: AtomicUsize,
}

/// A component. Its table is not kept, but made again from its steps.
pub(crate) struct Node {
    pub cover: Cover,
    growth: Growth,
    children: OnceLock<Box<Children>>,
    conditions: OnceLock<Vec<Condition>>,
}

/// The refinements of one component.
pub(crate) struct Children {
    pub nodes: Vec<Node>,
    /// Their covers.
    pub matrix: Matrix,
    /// The length and the literals of each, side by side for the search to run through.
    pub sizes: Vec<(f64, usize)>,
    /// What all that takes.
    pub bytes: usize,
}

impl Node {
    fn new(cover: Cover, growth: Growth) -> Self {
        Self { cover, growth, children: OnceLock::new(), conditions: OnceLock::new() }
    }

    /// Its description length in nats.
    pub fn length(&self) -> f64 {
        self.growth.length
    }

    pub fn literals(&self) -> usize {
        self.growth.literals
    }
}

impl Children {
    fn new(nodes: Vec<Node>, examples: usize) -> Self {
        let mut matrix = Matrix::new(examples);
        for (number, Node { cover, .. }) in nodes.iter().enumerate() {
            let before = (number.saturating_sub(REACH)..number).map(|own| (own, &nodes[own].cover));
            matrix.push(
                cover,
                before.filter(|own| own.1.is_subset(cover)).max_by_key(|own| count(own.1)),
            );
        }
        let sizes = nodes.iter().map(|own| (own.length(), own.literals())).collect();
        Self { bytes: matrix.bytes() + nodes.len() * (examples / 8 + 400), nodes, matrix, sizes }
    }
}

impl Tree {
    pub(super) fn new(grammar: Grammar, examples: &[&[Value]]) -> Self {
        let mut all = Cover::with_capacity(examples.len());
        all.insert_range(..);
        let table = Table::new(&grammar, &(0..).zip(examples.iter().copied()).collect_vec());
        let root = Node::new(all, Growth::default());
        Self { grammar, table, joined: Mutex::default(), root, passed_over: AtomicUsize::new(0) }
    }

    pub fn children<'a>(&self, node: &'a Node) -> &'a Children {
        node.children.get_or_init(|| {
            let Growth { steps, length, literals } = &node.growth;
            let all = Specializations::of(
                &self.table(node),
                &self.grammar,
                &node.cover,
                steps.is_empty(),
            );
            self.passed_over.fetch_add(all.passed_over, Relaxed);
            let children = all.found.into_iter().map(|(cover, own)| {
                let (length, literals) = (length + own.length, literals + own.literals);
                Node::new(
                    cover,
                    Growth { steps: [&steps[..], &own.steps].concat(), length, literals },
                )
            });
            Children::new(children.collect(), node.cover.len()).into()
        })
    }

    pub fn conditions<'a>(&self, node: &'a Node) -> &'a [Condition] {
        node.conditions.get_or_init(|| self.table(node).conditions(&self.grammar))
    }

    fn table(&self, node: &Node) -> Table {
        let after = |table: &Table, step: &Step| {
            table.after(&self.grammar, step, usize::MAX).expect("there is no limit")
        };
        let through = |start: &Table, steps: &[Step]| match steps.split_first() {
            Some((first, rest)) => {
                rest.iter().fold(after(start, first), |table, step| after(&table, step))
            }
            None => start.clone(),
        };
        match &node.growth.steps[..] {
            [first @ Step::Join(link, inputs), rest @ ..] => {
                let mut joined = self.joined.lock().unwrap_or_else(PoisonError::into_inner);
                let slot = joined.entry((*link, inputs.clone())).or_default().clone();
                drop(joined);
                through(slot.get_or_init(|| after(&self.table, first)), rest)
            }
            all => through(&self.table, all),
        }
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
            let mut nodes = Vec::from_iter(&tree.children(&tree.root).nodes);
            for _ in 0..2 {
                nodes.extend(nodes.clone().into_iter().rev().take(20).flat_map(|own| &tree.children(own).nodes));
            }
            let ones = vec![1; tree.root.cover.len()];
            for node in nodes {
                let sizes = tree.children(&tree.root).nodes.iter().map(|own| own.cover.intersection_count(&node.cover));
                proptest::prop_assert_eq!(tree.children(&tree.root).matrix.sums_within(&ones, &node.cover), Vec::from_iter(sizes));
                let body = Body::of_conditions(dataset.ontology(), tree.conditions(node).to_vec());
                proptest::prop_assert_eq!(&index.cover(&body), &node.cover, "{:?}", body);
            }
        }
    }
}
