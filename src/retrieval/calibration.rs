//! Turns a machine's margin and a keyword score into one probability.

use itertools::Itertools;
use nalgebra::SVector;

use crate::linear::{Observation, Regression, Rows};
use crate::model::logistic;

const CLUES: usize = 5;

/// What speaks for one concept in one text.
pub(super) type Clues = SVector<f64, CLUES>;

/// `texts` is how many training texts the concept has.
pub(super) fn clues(margin: f64, texts: usize, keywords: f64) -> Clues {
    let experience = (texts as f64).ln_1p();
    Clues::from([1.0, margin, keywords, experience, keywords * experience])
}

/// A logistic model over [`Clues`].
pub(super) struct Calibration(Clues);

impl Calibration {
    /// Is drawn towards trusting a positive margin or a name that is found whole.
    pub fn fit(cases: &[(Clues, bool)]) -> Self {
        let prior = Clues::from([0.5, 3.5, 4.0, 0.0, -0.3]);
        let observations = cases.iter().map(|(clues, holds)| Observation {
            likes: f64::from(*holds),
            mass: 1.0,
            offset: prior.dot(clues),
        });
        let row = |case: usize| cases[case].0.iter().copied().enumerate();
        let regression = Regression {
            design: &mut Rows::new(cases.len(), CLUES, row),
            observations: &observations.collect_vec(),
            ridges: &[2.0; CLUES],
        };
        Self(prior + Clues::from_vec(regression.minimize(vec![0.0; CLUES], 1e-6).0))
    }

    pub fn probability(&self, clues: &Clues) -> f64 {
        logistic(self.0.dot(clues))
    }
}
