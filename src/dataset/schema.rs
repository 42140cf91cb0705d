//! What the columns of an attribute table mean.

use indexmap::IndexMap;
use itertools::Itertools;

/// What a column's cells are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Numbers, which are tested against thresholds. The column is a relation.
    Numeric,
    /// These values, among others. The column is a type, and they are categories.
    Nominal(Vec<String>),
    /// The names of the rows, which are not learned from.
    Id,
    /// Nothing that is used.
    Ignored,
}

impl Kind {
    /// Its name in a model file, and for `inspect`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Numeric => "numeric",
            Self::Nominal(_) => "nominal",
            Self::Id => "id",
            Self::Ignored => "ignored",
        }
    }
}

/// The classes and columns of a table. A model keeps them, so that new rows are read alike.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schema {
    /// The column of the classes.
    pub target: String,
    /// Each is a user, unless it stands for all rows that the others leave.
    pub classes: Vec<String>,
    /// The other columns.
    pub columns: IndexMap<String, Kind>,
}

impl Schema {
    /// The probability of each class, from the score that each has against the rest. The classes
    /// without a score share what the others leave.
    pub fn distribution(&self, score: impl Fn(&str) -> Option<f64>) -> Vec<f64> {
        let scores = self.classes.iter().map(|class| score(class)).collect_vec();
        let unscored = scores.iter().filter(|own| own.is_none()).count();
        let share = (1.0 - scores.iter().flatten().sum::<f64>()) / unscored as f64;
        let each = scores.iter().map(|own| own.unwrap_or(share).max(f64::MIN_POSITIVE));
        let sum: f64 = each.clone().sum();
        each.map(|own| own / sum).collect()
    }

    /// Takes in the columns and the nominal values that it lacks.
    pub fn extend(&mut self, columns: IndexMap<String, Kind>) {
        for (name, kind) in columns {
            match (self.columns.entry(name).or_insert_with(|| kind.clone()), kind) {
                (Kind::Nominal(own), Kind::Nominal(more)) => {
                    *own = own.drain(..).merge(more).dedup().collect()
                }
                _ => continue,
            }
        }
    }

    /// The position of the most likely class; of several, the first.
    pub fn most_likely(distribution: &[f64]) -> usize {
        distribution.iter().position_min_by(|a, b| b.total_cmp(a)).unwrap_or(0)
    }
}
