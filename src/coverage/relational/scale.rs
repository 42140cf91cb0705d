//! The thresholds of a numeric argument.

use itertools::Itertools;

use crate::logic::relational::Test;

/// The most thresholds that are tried at first. A clause's own is then tuned among all values.
const CUTS: usize = 24;

pub(super) struct Scale {
    /// The distinct numbers, in ascending order.
    numbers: Vec<f64>,
    /// At the quantiles. Each is the position of the least number above it.
    cuts: Vec<usize>,
    /// For each cut, the tests for the numbers below it and for those above it.
    pub sides: Vec<[Test; 2]>,
}

impl Scale {
    /// NaN stands for a value that is no number.
    pub fn new(values: impl Iterator<Item = f64>) -> Self {
        let all =
            values.filter(|own| own.is_finite()).sorted_unstable_by(f64::total_cmp).collect_vec();
        let numbers = all.iter().copied().dedup().collect_vec();
        let quantile =
            |cut: usize| numbers.partition_point(|&own| own < all[cut * all.len() / (CUTS + 1)]);
        let cuts = match numbers.len() {
            few @ 0..=CUTS => Vec::from_iter(1..few),
            _ => (1..=CUTS).map(quantile).map(|cut| cut.max(1)).dedup().collect(),
        };
        let mut scale = Self { numbers, cuts, sides: Vec::new() };
        scale.sides = scale.cuts.iter().map(|&own| scale.split_at(own)).collect();
        scale
    }

    /// Whether it holds measurements, which are equal only by chance.
    pub fn is_continuous(&self) -> bool {
        self.numbers.len() > CUTS && self.numbers.iter().any(|own| own.fract() != 0.0)
    }

    pub fn cuts(&self) -> usize {
        self.cuts.len()
    }

    /// How many cuts lie below a number.
    pub fn bin(&self, number: f64) -> usize {
        self.cuts.partition_point(|&cut| self.numbers[cut] <= number)
    }

    /// The threshold moved by 1, 2, 4, ... values to either side, as far as cuts lie apart.
    pub fn neighbours(&self, test: &Test) -> Vec<Test> {
        let Some((side, position)) = self.place(test) else { return Vec::new() };
        let steps =
            (0..).map(|power| 1 << power).take_while(|&step| step * CUTS < 2 * self.numbers.len());
        let positions = steps.flat_map(|step| [position.saturating_sub(step), position + step]);
        let inner = positions.filter(|own| (1..self.numbers.len()).contains(own));
        inner.map(|own| self.split_at(own)[side].clone()).collect()
    }

    /// The roundest threshold that splits the numbers in the same way, if it splits them at all.
    pub fn rounded(&self, test: &Test) -> Option<Test> {
        let (side, position) = self.place(test)?;
        (1..self.numbers.len()).contains(&position).then(|| self.split_at(position)[side].clone())
    }

    /// Which side of which split a threshold keeps.
    fn place(&self, test: &Test) -> Option<(usize, usize)> {
        match *test {
            Test::AtMost(bound) => Some((0, self.numbers.partition_point(|&own| own <= bound.0))),
            Test::AtLeast(bound) => Some((1, self.numbers.partition_point(|&own| own < bound.0))),
            _ => None,
        }
    }

    fn split_at(&self, position: usize) -> [Test; 2] {
        let (below, above) = (self.numbers[position - 1], self.numbers[position]);
        [
            Test::AtMost((0.0 - roundest(-above, -below)).into()),
            Test::AtLeast(roundest(below, above).into()),
        ]
    }
}

/// The number of the fewest digits that is greater than `low` and at most `high`.
fn roundest(low: f64, high: f64) -> f64 {
    let magnitude = low.abs().max(high.abs()).log10() as i32 + 1;
    let rounded = (magnitude - 17..=magnitude).rev().flat_map(|power| {
        let digits = (high / 10f64.powi(power)).round();
        // By way of its decimal text, so that 3 tenths are 0.3.
        [digits, digits - 1.0].map(|own| format!("{own}e{power}").parse().unwrap_or(high))
    });
    rounded.into_iter().find(|&own| low < own && own <= high).unwrap_or(high) + 0.0
}

#[cfg(test)]
mod tests {
    use super::roundest;

    #[test]
    fn a_threshold_is_the_roundest_number_that_splits_the_same_way() {
        let gaps =
            [(0.27, 0.31), (1989.0, 1994.0), (-1.65, -1.58), (-0.2, 0.4), (3.0, 4.0), (7.04, 7.05)];
        assert_eq!(
            gaps.map(|(low, high)| roundest(low, high)),
            [0.3, 1990.0, -1.6, 0.0, 4.0, 7.05]
        );
    }
}
