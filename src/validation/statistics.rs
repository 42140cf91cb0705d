//! Confidence intervals and significance tests, by Student's t.

use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The mean of some independent values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// Their mean.
    pub mean: f64,
    /// Its standard error; 0 for a single value.
    pub error: f64,
    /// How many they are.
    pub count: usize,
}

impl Estimate {
    /// `None` if there are no values.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = Vec::from_iter(values);
        let n = values.len() as f64;
        let mean = values.iter().sum::<f64>() / n;
        let variance = values.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / (n - 1.0).max(1.0);
        (n > 0.0).then(|| Self { mean, error: (variance / n).sqrt(), count: values.len() })
    }

    /// Half the width of the 95% confidence interval. `None` for a single value.
    pub fn margin(&self) -> Option<f64> {
        Some(self.distribution()?.inverse_cdf(0.975) * self.error)
    }

    /// The 95% confidence interval, cut to the values that are possible.
    pub fn interval(&self, [least, greatest]: [f64; 2]) -> Option<[f64; 2]> {
        let margin = self.margin()?;
        Some([(self.mean - margin).max(least), (self.mean + margin).min(greatest)])
    }

    fn distribution(&self) -> Option<StudentsT> {
        StudentsT::new(0.0, 1.0, self.count as f64 - 1.0).ok()
    }
}

/// A two-sided paired t-test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairedTest {
    /// The mean difference.
    pub difference: Estimate,
    /// How many differences are positive.
    pub higher: usize,
    /// How many are negative.
    pub lower: usize,
    /// The chance of so large a mean if the true one is 0.
    pub p: f64,
}

impl PairedTest {
    /// `None` for fewer than two differences.
    pub fn of(differences: &[f64]) -> Option<Self> {
        let difference = Estimate::of(differences.iter().copied())?;
        let t = if difference.mean == 0.0 { 0.0 } else { difference.mean.abs() / difference.error };
        Some(Self {
            difference,
            higher: differences.iter().filter(|&&d| d > 0.0).count(),
            lower: differences.iter().filter(|&&d| d < 0.0).count(),
            p: 2.0 * difference.distribution()?.sf(t),
        })
    }
}

/// The p-values of a family of tests after Holm's correction.
pub fn holm(p: &[f64]) -> Vec<f64> {
    let (mut corrected, mut floor) = (p.to_vec(), 0.0);
    for (rank, test) in (0..p.len()).sorted_by(|&a, &b| p[a].total_cmp(&p[b])).enumerate() {
        floor = (p[test] * (p.len() - rank) as f64).clamp(floor, 1.0);
        corrected[test] = floor;
    }
    corrected
}
