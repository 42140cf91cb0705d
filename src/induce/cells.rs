//! Groups examples by the clauses that cover them. There are few groups, so fitting is cheap.

use smallvec::SmallVec;

use super::sample::Example;
use crate::{coverage::Cover, model::Clause};

const NONE: u32 = u32::MAX;

/// The examples that exactly the same clauses cover.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// The summed importance of its likes.
    pub likes: f64,
    /// The summed importance of its dislikes.
    pub dislikes: f64,
    /// What the pinned clauses add to its log-odds.
    pub offset: f64,
    /// Whether a pinned clause of M+, and of M-, covers it.
    pub pinned: [bool; 2],
    clauses: SmallVec<u32, 16>,
}

impl Cell {
    /// The positions of the clauses that cover it, in ascending order.
    pub fn clauses(&self) -> impl Iterator<Item = usize> + Clone {
        self.clauses.iter().map(|&clause| clause as usize)
    }

    fn add(&mut self, example: &Example) {
        self.likes += example.importance * example.belief;
        self.dislikes += example.importance * (1.0 - example.belief);
    }

    /// The bias and the offset plus the weights of those clauses.
    pub fn log_odds(&self, bias: f64, weights: &[f64]) -> f64 {
        bias + self.offset + self.clauses().map(|clause| weights[clause]).sum::<f64>()
    }
}

/// The cells of some examples, and the cell of each.
#[derive(Clone, Debug)]
pub(super) struct Partition {
    pub cells: Vec<Cell>,
    pub cell_of: Vec<u32>,
}

/// The part of another cell that one more clause covers.
struct Split {
    of: u32,
    by: u32,
    /// The latest split of this one in turn.
    next: u32,
}

impl Partition {
    pub fn new<'a>(
        examples: &[Example],
        pinned: &'a [(Clause, Cover)],
        covers: impl Iterator<Item = &'a Cover>,
    ) -> Self {
        let split = |of, by| Split { of, by, next: 0 };
        let mut splits = vec![split(NONE, NONE)];
        let mut cell_of = vec![0; examples.len()];
        for (clause, cover) in (0..).zip(pinned.iter().map(|(_, cover)| cover).chain(covers)) {
            let first_new = splits.len() as u32;
            for example in cover.ones() {
                let old = cell_of[example];
                if splits[old as usize].next < first_new {
                    splits[old as usize].next = splits.len() as u32;
                    splits.push(split(old, clause));
                }
                cell_of[example] = splits[old as usize].next;
            }
        }

        // Only the splits that still hold an example become cells.
        let mut cells = Vec::new();
        let mut numbers = vec![NONE; splits.len()];
        for (example, cell) in examples.iter().zip(&mut cell_of) {
            let number = &mut numbers[*cell as usize];
            if *number == NONE {
                *number = cells.len() as u32;
                let last = &splits[*cell as usize];
                let path = std::iter::successors(Some(last), |s| splits.get(s.of as usize));
                let mut new = Cell::default();
                for by in path.map(|split| split.by).filter(|&by| by != NONE) {
                    match pinned.get(by as usize) {
                        Some((clause, _)) => {
                            new.offset += clause.weight;
                            new.pinned[clause.head as usize] = true;
                        }
                        None => new.clauses.push(by - pinned.len() as u32),
                    }
                }
                new.clauses.reverse();
                cells.push(new);
            }
            *cell = *number;
            cells[*number as usize].add(example);
        }
        Self { cells, cell_of }
    }
}
