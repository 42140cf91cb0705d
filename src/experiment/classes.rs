//! The predictions for a table's classes, taken together.

use indexmap::IndexMap;
use itertools::{Itertools, izip};

use super::Tested;
use crate::dataset::Schema;

/// Gives each row to its most likely class alone, and scales its scores to a sum of 1.
///
/// It does nothing unless each class was tested, on the same rows.
pub(super) fn decide(schema: &Schema, tested: &mut IndexMap<String, Tested>) {
    let rows = |class| {
        Some(tested.get::<String>(class)?.predictions.iter().map(|own| own.0).collect_vec())
    };
    let Ok(Some(rows)) = schema.classes.iter().map(rows).all_equal_value() else { return };
    let mut hits = Vec::new();
    for row in 0..rows.len() {
        let scores = Schema::distribution(
            schema.classes.iter().map(|class| Some(tested[class].predictions[row].1.score)),
        )
        .collect_vec();
        let best = Schema::most_likely(&scores);
        for (position, class, score) in izip!(0.., &schema.classes, scores) {
            let own = &mut tested[class].predictions[row].1;
            (own.score, own.verdict) = (score, position == best);
        }
        hits.push(tested[&schema.classes[best]].predictions[row].1.liked);
    }
    tested.values_mut().for_each(|own| own.hits = Some(hits.clone()));
}

/// For each class, how many of its rows were given to each class.
///
/// If one class was learned against the rest, the rest is the schema's other class.
pub fn confusion(schema: &Schema, tested: &IndexMap<String, Tested>) -> Vec<Vec<usize>> {
    let mut matrix = vec![vec![0; schema.classes.len()]; schema.classes.len()];
    let each = schema.classes.iter().map(|class| tested.get(class)).collect_vec();
    let rest = each.iter().position(Option::is_none).filter(|_| each.len() == 2);
    for row in 0..tested.values().map(|own| own.predictions.len()).min().unwrap_or(0) {
        let predictions = each.iter().map(|own| own.map(|own| own.predictions[row].1));
        let truth = predictions.clone().position(|own| own.is_some_and(|own| own.liked));
        let verdict = { predictions }.position(|own| own.is_some_and(|own| own.verdict));
        if let Some((truth, verdict)) = truth.or(rest).zip(verdict.or(rest)) {
            matrix[truth][verdict] += 1;
        }
    }
    matrix
}

/// The mean F1 of the classes that occur in a confusion matrix.
pub fn macro_f1(matrix: &[Vec<usize>]) -> f64 {
    let each = matrix.iter().enumerate().filter_map(|(class, row)| {
        let both = row.iter().sum::<usize>() + matrix.iter().map(|own| own[class]).sum::<usize>();
        (both > 0).then(|| 2.0 * row[class] as f64 / both as f64)
    });
    each.clone().sum::<f64>() / each.count() as f64
}
