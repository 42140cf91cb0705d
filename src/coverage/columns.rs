//! The documents of which each fact holds.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Cover, FactId, Lists, count};

const WORTH_KEEPING: usize = 8;

/// The documents of which a fact holds.
#[derive(Debug)]
pub(crate) struct Column {
    pub cover: Cover,
    pub support: usize,
    pub ln_support: f64,
}

/// Column i is document i alone. Each later one is a union of columns before it.
///
/// Most facts are rare. Their columns are shared with the one fact below them where there is only
/// one, and computed when first asked for.
#[derive(Debug)]
pub(super) struct Columns {
    pub documents: usize,
    of_fact: Vec<u32>,
    /// For each union, its parts and the lowest fact that it is the column of.
    parts: Lists,
    lowest: Vec<FactId>,
    /// For each column, no less than its support.
    bounds: Vec<usize>,
    computed: Vec<OnceLock<Column>>,
}

impl Columns {
    /// From the parents of each fact, and the classifications of each document.
    pub fn new(parents: &Lists, classified: &Lists) -> Self {
        let (documents, facts) = (classified.len(), parents.len());
        let (children, own) = (parents.transposed(facts), classified.transposed(facts));
        let (mut of_fact, mut parts, mut lowest) = (vec![0; facts], Lists::new(), Vec::new());
        for fact in (0..facts as FactId).rev() {
            let below = children[fact].iter().map(|&child| of_fact[child as usize]);
            let mut sources = own[fact].iter().copied().chain(below);
            let all = sources.clone();
            of_fact[fact as usize] = match sources.next() {
                Some(first) if sources.all(|other| other == first) => first,
                _ => {
                    parts.push(all);
                    lowest.push(fact);
                    (documents + parts.len() - 1) as u32
                }
            };
        }
        let computed = (0..documents + parts.len()).map(|_| OnceLock::new()).collect();
        let mut columns =
            Self { documents, of_fact, parts, lowest, bounds: vec![1; documents], computed };
        // A column of a document a word is cheaper to keep than to walk through again.
        let common = documents.div_ceil(usize::BITS as usize).max(WORTH_KEEPING);
        for union in 0..columns.parts.len() as u32 {
            let bound =
                columns.parts[union].iter().map(|&part| columns.bounds[part as usize]).sum();
            let column = documents as u32 + union;
            columns.bounds.push(if bound < common { bound } else { columns.get(column).support });
        }
        columns
    }

    pub fn of(&self, fact: FactId) -> &Column {
        self.get(self.of_fact[fact as usize])
    }

    fn get(&self, column: u32) -> &Column {
        self.computed[column as usize].get_or_init(|| self.gather(column))
    }

    /// A lowest fact for each distinct column of at least `support` documents, two or more, but not all.
    pub fn distinct(&self, support: usize) -> Vec<FactId> {
        let mut seen = FxHashSet::with_capacity_and_hasher(self.lowest.len(), Default::default());
        let unions = self.lowest.iter().zip(&self.bounds[self.documents..]);
        let common = unions.filter(|&(_, &bound)| bound >= support).map(|(&fact, _)| fact);
        let distinct = common.filter(|&fact| {
            let column = self.of(fact);
            (support..self.documents).contains(&column.support)
                && seen.insert(column.cover.as_slice())
        });
        distinct.collect()
    }

    /// Walks down to the documents, or to columns that are already computed. Common ones are, so
    /// the walk is short.
    fn gather(&self, column: u32) -> Column {
        let mut cover = Cover::with_capacity(self.documents);
        let mut open = SmallVec::<u32, 32>::inline([column]);
        while let Some(part) = open.pop() {
            match (part.checked_sub(self.documents as u32), self.computed[part as usize].get()) {
                (None, _) => cover.insert(part as usize),
                (_, Some(computed)) => cover.union_with(&computed.cover),
                (Some(union), None) => open.extend(&self.parts[union]),
            }
        }
        let support = count(&cover);
        Column { cover, support, ln_support: (support as f64).ln() }
    }
}
