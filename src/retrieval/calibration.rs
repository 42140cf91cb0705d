//! Turns a machine's margin and a keyword score into one probability.

use nalgebra::{SMatrix, SVector};

use crate::model::logistic;

/// What speaks for one concept in one text.
pub(super) type Clues = SVector<f64, 5>;

/// `texts` is how many training texts the concept has.
pub(super) fn clues(margin: f64, texts: usize, keywords: f64) -> Clues {
    let experience = (texts as f64).ln_1p();
    Clues::from([1.0, margin, keywords, experience, keywords * experience])
}

/// A logistic model over [`Clues`].
pub(super) struct Calibration(Clues);

impl Calibration {
    /// Starts from, and is drawn towards, trusting a positive margin or a name that is found whole.
    pub fn fit(cases: &[(Clues, bool)]) -> Self {
        const RIDGE: f64 = 2.0;
        let start = Clues::from([0.5, 3.5, 4.0, 0.0, -0.3]);
        let mut weights = start;
        for _ in 0..25 {
            let (mut slope, mut curvature) =
                (RIDGE * (start - weights), RIDGE * SMatrix::<f64, 5, 5>::identity());
            for (clues, holds) in cases {
                let probability = logistic(weights.dot(clues));
                slope += clues * (f64::from(*holds) - probability);
                curvature += clues * clues.transpose() * probability * (1.0 - probability);
            }
            weights += curvature
                .cholesky()
                .map_or(Clues::zeros(), |own| own.solve(&slope).cap_magnitude(1.0));
        }
        Self(weights)
    }

    pub fn probability(&self, clues: &Clues) -> f64 {
        logistic(self.0.dot(clues))
    }
}
