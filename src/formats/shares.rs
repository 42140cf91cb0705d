//! The crowd's shares of likes, as a relation of a dataset's documents.

use std::borrow::Cow;

use super::relations::{attribute, unrelated};
use crate::dataset::{Dataset, Relations, SHARE, Shares};
use crate::prolog::float;

/// The dataset over which a model with these [shares](crate::model::Model::shares) is to be applied.
pub fn with_shares<'a>(dataset: &'a Dataset, shares: &Shares) -> Cow<'a, Dataset> {
    let mut dataset = Cow::Borrowed(dataset);
    if !shares.is_empty() {
        let relations = relations_with_shares(&dataset, shares);
        dataset.to_mut().relate(relations);
    }
    dataset
}

/// The dataset's relations, with these shares in place of any others.
pub(crate) fn relations_with_shares(dataset: &Dataset, shares: &Shares) -> Relations {
    let mut relations =
        dataset.relations().map_or_else(|| unrelated(dataset), |own| Relations::clone(own));
    let relation = attribute(&mut relations, SHARE, true);
    let Relations { database, arguments, .. } = &mut relations;
    database.take(relation);
    for (name, &share) in shares {
        if let Some(&[object]) =
            dataset.get(name).and_then(|own| arguments.get(own.index())?.as_array())
        {
            let row = [object, database.intern(&float(share))];
            database.insert(relation, &row);
        }
    }
    relations
}
