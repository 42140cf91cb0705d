//! What the columns of an attribute table mean.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::logic::Ontology;
use crate::taxonomy::{Category, TOP, Taxonomy, TaxonomyBuilder};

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
    /// A type for each nominal column. Each value, and each of `more`, is the `given` category of that id
    /// or label, or else a new one.
    pub fn ontology<'a>(
        &'a self,
        given: &Taxonomy<Category>,
        more: impl IntoIterator<Item = &'a str>,
    ) -> Ontology {
        let (mut types, mut categories, mut values) =
            (TaxonomyBuilder::default(), given.to_builder(), Vec::from_iter(more));
        for (name, kind) in &self.columns {
            if let Kind::Nominal(own) = kind {
                types.edge(name, TOP);
                values.extend(own.iter().map(String::as_str));
            }
        }
        values
            .into_iter()
            .filter(|own| given.get(own).is_none())
            .for_each(|own| _ = categories.edge(own, TOP));
        let acyclic = "edges to the top form no cycle";
        Ontology {
            types: types.build().expect(acyclic),
            categories: categories.build().expect(acyclic),
        }
    }

    /// The probability of each class, from the score that each has against the rest. The classes
    /// without a score share what the others leave.
    pub fn distribution(
        scores: impl Iterator<Item = Option<f64>> + Clone,
    ) -> impl Iterator<Item = f64> {
        let unscored = scores.clone().filter(Option::is_none).count();
        let share = (1.0 - scores.clone().flatten().sum::<f64>()) / unscored as f64;
        let each = scores.map(move |own| own.unwrap_or(share).max(f64::MIN_POSITIVE));
        let sum: f64 = each.clone().sum();
        each.map(move |own| own / sum)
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
