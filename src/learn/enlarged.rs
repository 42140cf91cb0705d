//! A user's examples together with what they borrow.

use itertools::{Itertools, izip};

use crate::borrow::{Loan, MOST_IMPORTANCE};
use crate::coverage::Index;
use crate::induce::{Example, Sample, Strategy};
use crate::linear::teach;
use crate::model::{Clause, UserModel, logistic};
use crate::validation::log_loss;

/// The teacher's ridge. Calibration undoes the shrinking that it does.
const RIDGE: f64 = 5.0;
/// How many labels the crowd's documents count as together, where clauses are fitted to labels.
const CROWD_LABELS: f64 = 150.0;
/// How many labels a template's bias counts as.
const TEMPLATE_LABELS: f64 = 4.0;
/// A template's clause is dropped if it costs the user's labels more nats than this.
const OPPOSED: f64 = 3.0;

/// The user's own sample, then the loan's documents with soft labels, then its template's bias.
///
/// For distilling, the user's own examples get soft labels too. `start` has the pinned clauses.
pub(super) fn enlarged<'a>(
    own: Sample<'a>,
    loan: &Loan<'a>,
    start: &[Clause],
    is_distilled: bool,
) -> Sample<'a> {
    let size = own.examples().len();
    let unlabelled =
        loan.documents.iter().map(|&(document, _)| Example::of(document, false).erased());
    let bias = loan.template.iter().map(|template| Example {
        belief: logistic(template.bias),
        importance: TEMPLATE_LABELS,
        prior: 0.0,
        ..Example::new(&[], template.bias > 0.0)
    });
    let sample = own.extended(unlabelled.chain(bias), loan.taste.map(|own| &own.relations));
    if !is_distilled && loan.documents.is_empty() {
        return sample;
    }
    let sample = sample.featured();

    let mut offsets = pinned_log_odds(start, sample.index());
    let opinions = loan.taste.into_iter().flat_map(|taste| taste.opinions(&sample));
    izip!(&mut offsets, opinions).for_each(|(offset, opinion)| *offset += opinion);
    let observations = izip!(sample.examples(), offsets).map(|(own, offset)| own.observed(offset));
    let scores = teach(&sample.features().1, &observations.collect_vec(), RIDGE);
    let middle = scores.iter().sum::<f64>() / scores.len() as f64;
    sample.relabelled(|i, example| {
        let belief = logistic(scores[i]);
        match i.checked_sub(size).and_then(|document| loan.documents.get(document)) {
            Some((_, share)) => {
                // The teacher has already weighed the labels, so in distilling these compete with none.
                let importance = match is_distilled {
                    true => share * MOST_IMPORTANCE * loan.documents.len() as f64,
                    false => (share * CROWD_LABELS).min(MOST_IMPORTANCE),
                };
                let is_featured = sample
                    .index()
                    .related()
                    .is_none_or(|own| own.members.binary_search(&(i as u32)).is_ok());
                Example {
                    liked: scores[i] > middle,
                    belief,
                    importance: importance * f64::from(is_featured),
                    ..example
                }
            }
            None if is_distilled => Example { belief, ..example },
            None => example,
        }
    })
}

/// What the pinned ones among some clauses add to each indexed document.
pub(super) fn pinned_log_odds(clauses: &[Clause], index: &Index) -> Vec<f64> {
    let clauses = clauses.iter().filter(|clause| clause.pinned).cloned().collect();
    UserModel { bias: 0.0, clauses }.judge_all(index).iter().map(|own| own.log_odds).collect()
}

/// Adds to `start` the template's clauses that the labels do not oppose, as far as there is room.
///
/// The user has too few labels to earn them, so they are pinned for the search.
pub(super) fn adopt(
    start: &mut Vec<Clause>,
    template: &UserModel,
    own: &Sample,
    limits: &Strategy,
) {
    let judged = template.judge_all(own.index());
    for clause in &template.clauses {
        let costs = own.index().cover(&clause.body).into_ones().map(|i| {
            let (example, with) = (own.examples()[i], judged[i].log_odds);
            let loss = |log_odds| example.importance * log_loss(log_odds, example.liked);
            loss(with) - loss(with - clause.weight)
        });
        let pinned = start.iter().filter(|own| own.pinned).map(|own| &own.body).collect_vec();
        let literals = pinned.iter().map(|body| body.len()).sum::<usize>() + clause.body.len();
        let fits = limits.has_room(pinned.len() + 1, literals)
            && clause.body.len() <= limits.max_literals
            && !pinned.contains(&&clause.body);
        if fits && costs.sum::<f64>() <= OPPOSED {
            start.push(Clause { pinned: true, borrowed: true, ..clause.clone() });
        }
    }
}
