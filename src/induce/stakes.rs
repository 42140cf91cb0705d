//! The examples' stakes in a new clause, and their sums over covers.

use itertools::izip;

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

/// The summed stake of each subset of each eight examples. Making it costs as much as summing
/// some hundred covers, and then each takes an addition a byte.
pub(super) struct ByteSums(Vec<[[f32; 2]; 256]>);

impl ByteSums {
    pub fn new(Stakes { each, .. }: &Stakes) -> Self {
        let mut tables =
            vec![[[0.0; 2]; 256]; each.len().next_multiple_of(usize::BITS as usize) / 8];
        for (table, stakes) in izip!(&mut tables, each.chunks(8)) {
            for (bit, Stake { pull, drag }) in stakes.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                izip!(with, &*without)
                    .for_each(|(with, [a, b])| *with = [a + *pull as f32, b + *drag as f32]);
            }
        }
        Self(tables)
    }

    pub fn within_both(&self, a: &Cover, b: &Cover) -> Stake {
        let (mut sum, (tables, _)) =
            (Stake::default(), self.0.as_chunks::<{ size_of::<usize>() }>());
        for (word, tables) in izip!(a.as_slice(), b.as_slice()).map(|(a, b)| a & b).zip(tables) {
            if word != 0 {
                let bytes =
                    izip!(word.to_le_bytes(), tables).map(|(byte, table)| table[usize::from(byte)]);
                let [pull, drag] =
                    bytes.fold([0.0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]]);
                sum += Stake { pull: pull.into(), drag: drag.into() };
            }
        }
        sum
    }
}
