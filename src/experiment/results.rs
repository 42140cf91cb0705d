//! The measures of a grid of runs: their means, and tests between learners.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::validation::{Estimate, Measure, Measures, PairedTest, holm};

/// One cell of the grid.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    /// The dataset's name.
    pub dataset: String,
    /// The most training labels a user; `None` for all.
    pub labels: Option<usize>,
    /// The learner's name.
    pub learner: String,
}

/// One user in one run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The run's seed.
    pub seed: u64,
    /// The user's name.
    pub user: String,
    /// Whether each seed makes a new user. If not, a user's runs are averaged, since they share labels.
    pub is_generated: bool,
    /// How many labels the user had to learn from, on average over the folds.
    pub training: f64,
    /// What was measured.
    pub measures: Measures,
}

/// The rows of each condition. The first learner of a dataset is the reference for the others.
#[derive(Clone, Debug, Default)]
pub struct Results(pub IndexMap<Condition, Vec<Row>>);

/// One learner less the reference, over the users that both have a value for.
#[derive(Clone, Debug)]
pub struct Comparison<'a> {
    /// The learner's condition.
    pub condition: &'a Condition,
    /// The reference's name.
    pub reference: &'a str,
    /// The test.
    pub test: PairedTest,
    /// Its p-value, corrected for all comparisons on this measure.
    pub holm: f64,
}

impl Results {
    /// The mean over users.
    pub fn estimate(&self, condition: &Condition, measure: Measure) -> Option<Estimate> {
        Estimate::of(self.units(condition, measure).into_values())
    }

    /// How many training labels the users really had, on average.
    pub fn training(&self, condition: &Condition) -> f64 {
        let rows = self.0.get(condition).into_iter().flatten();
        Estimate::of(rows.map(|row| row.training)).map_or(0.0, |own| own.mean)
    }

    /// Each learner against the reference on the same dataset and number of labels.
    pub fn comparisons(&self, measure: Measure) -> Vec<Comparison<'_>> {
        let comparisons = self.0.keys().filter_map(|condition| {
            let is_alike =
                |c: &&Condition| c.dataset == condition.dataset && c.labels == condition.labels;
            let reference = self.0.keys().find(is_alike).filter(|&first| first != condition)?;
            let (own, theirs) = (self.units(condition, measure), self.units(reference, measure));
            let differences =
                own.iter().filter_map(|(unit, value)| Some(value - theirs.get(unit)?));
            let test = PairedTest::of(&differences.collect_vec())?;
            Some(Comparison { condition, reference: &reference.learner, test, holm: test.p })
        });
        let comparisons = comparisons.collect_vec();
        let corrected = holm(&comparisons.iter().map(|c| c.test.p).collect_vec());
        comparisons.into_iter().zip(corrected).map(|(c, holm)| Comparison { holm, ..c }).collect()
    }

    /// A value for each independent user.
    fn units(&self, condition: &Condition, measure: Measure) -> IndexMap<(&str, Option<u64>), f64> {
        let mut units = IndexMap::<_, Vec<f64>>::new();
        for row in self.0.get(condition).into_iter().flatten() {
            let unit = (row.user.as_str(), row.is_generated.then_some(row.seed));
            units.entry(unit).or_default().extend(row.measures.get(&measure));
        }
        units.into_iter().filter_map(|(unit, v)| Some((unit, Estimate::of(v)?.mean))).collect()
    }
}
