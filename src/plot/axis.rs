//! An axis with round ticks.

use std::ops::Range;

use itertools::Itertools;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;

/// Linear or logarithmic, and a little longer than its values need.
pub(super) struct Axis {
    is_logarithmic: bool,
    places: RangedCoordf64,
}

impl Axis {
    pub fn over(values: impl Iterator<Item = f64>, is_logarithmic: bool) -> Self {
        let places = values.map(|value| if is_logarithmic { value.log10() } else { value });
        let (low, high) =
            places.filter(|p| p.is_finite()).minmax().into_option().unwrap_or((0.0, 1.0));
        let margin = if high > low { (high - low) / 20.0 } else { 0.5 };
        Self { is_logarithmic, places: (low - margin..high + margin).into() }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        self.places.map(&if self.is_logarithmic { value.log10() } else { *value }, pixels)
    }

    fn key_points<H: KeyPointHint>(&self, hint: H) -> Vec<f64> {
        let Range { start, end } = self.places.range();
        if !self.is_logarithmic {
            return self.places.key_points(hint);
        }
        let steps: &[f64] = if end - start > 2.8 { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let ticks = (start.floor() as i32..=end as i32)
            .cartesian_product(steps)
            .map(|(decade, step)| 10f64.powi(decade) * step);
        let ticks = ticks.filter(|tick| self.range().contains(tick)).collect_vec();
        // Over a short range a logarithmic axis is nearly linear.
        if ticks.len() < 3 { RangedCoordf64::from(self.range()).key_points(hint) } else { ticks }
    }

    fn range(&self) -> Range<f64> {
        let Range { start, end } = self.places.range();
        if self.is_logarithmic { 10f64.powf(start)..10f64.powf(end) } else { start..end }
    }
}

pub(super) fn tick(value: &f64) -> String {
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}
