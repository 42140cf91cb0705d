//! The inner loops over covers.

use multiversion::multiversion;

use super::Cover;

/// How many documents two covers have in common, by the widest popcount that the processor has.
#[multiversion(targets("x86_64+avx512f+avx512vpopcntdq", "x86_64+avx2+popcnt", "x86_64+popcnt"))]
pub(crate) fn count_both(a: &Cover, b: &Cover) -> usize {
    a.as_slice().iter().zip(b.as_slice()).map(|(a, b)| (a & b).count_ones() as usize).sum()
}

pub(crate) fn count(cover: &Cover) -> usize {
    count_both(cover, cover)
}

/// The share of either cover's documents that are in both.
pub(crate) fn jaccard(a: &Cover, b: &Cover) -> f64 {
    let both = count_both(a, b);
    both as f64 / (count(a) + count(b) - both).max(1) as f64
}

/// Visits the documents that two covers have in common, in ascending order.
#[inline]
pub(crate) fn for_both(a: &Cover, b: &Cover, mut visit: impl FnMut(usize)) {
    for (number, (a, b)) in a.as_slice().iter().zip(b.as_slice()).enumerate() {
        let mut word = a & b;
        while word != 0 {
            visit(number * usize::BITS as usize + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}
