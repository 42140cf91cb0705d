//! The predictions of a test, and their measures.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::dataset::DocumentId;
use crate::random::Random;
use crate::validation::{Measure, Measures, PairedTest, Prediction, Tally};

/// How one user's test labels were predicted.
#[derive(Clone, Debug, Default)]
pub struct Tested {
    /// One for each test label.
    pub predictions: Vec<(DocumentId, Prediction)>,
    /// The sizes and times of the models.
    pub(super) models: Vec<(Measure, f64)>,
    /// For a class of a table: whether each row was given to its own class, whichever that is.
    pub(super) hits: Option<Vec<bool>>,
}

impl Tested {
    /// The predictions, counted.
    pub fn tally(&self) -> Tally {
        Tally::new(self.predictions.iter().map(|&(_, prediction)| prediction))
    }

    /// The 95% intervals of the measures of the predictions.
    pub fn intervals(&self, random: &mut Random) -> BTreeMap<Measure, [f64; 2]> {
        let mut intervals = self.tally().intervals(random);
        let overall = self
            .of_all_classes()
            .and_then(|own| own.intervals(random).remove_entry(&Measure::Accuracy));
        intervals.extend(overall);
        intervals
    }

    /// A tally whose accuracy is that over all classes, since one class against the rest flatters.
    fn of_all_classes(&self) -> Option<Tally> {
        let hits = self.hits.as_ref()?.iter();
        Some(Tally::new(hits.map(|&verdict| Prediction {
            fold: 0,
            score: verdict.into(),
            verdict,
            liked: true,
        })))
    }

    /// The measures of the predictions, and the means of those of the models.
    pub fn measures(&self) -> Measures {
        let mut measures = self.tally().measures();
        measures.extend(
            self.of_all_classes().and_then(|own| own.measures().remove_entry(&Measure::Accuracy)),
        );
        for (measure, values) in self.models.iter().copied().into_group_map() {
            measures.insert(measure, values.iter().sum::<f64>() / values.len() as f64);
        }
        measures
    }

    /// Tests the differences `a` - `b` over the users who have the measure in both evaluations.
    /// `None` if there are not two of them.
    pub fn compare(
        a: &IndexMap<String, Self>,
        b: &IndexMap<String, Self>,
        measure: Measure,
    ) -> Option<PairedTest> {
        let value = |own: &Self| own.measures().get(&measure).copied();
        let differences =
            a.iter().filter_map(|(user, own)| Some(value(own)? - value(b.get(user)?)?));
        PairedTest::of(&differences.collect_vec())
    }
}
