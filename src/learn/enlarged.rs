//! A user's examples together with borrowed ones, and what a teacher makes of them.

use itertools::{Itertools, izip};

use super::{HANDFUL, Source, evidence::Evidence};
use crate::borrow::{Enlargement, Loan, Population};
use crate::dataset::Label;
use crate::induce::{Example, Sample, Teacher};
use crate::model::logistic;

/// Each label pulls its own log-odds like a fact of this strength that holds of it alone. That
/// keeps some of what a linear teacher cannot say.
const LABEL_PULL: f64 = 5.0;
/// A user gets this many of the crowd's documents, divided by the number of their own labels.
const CROWD_DOCUMENTS: usize = 20_000;
/// How many labels they count as together, where clauses are fitted to labels.
const CROWD_LABELS: f64 = 150.0;

/// The sample has the user's own examples, then the loans, then the crowd's documents.
pub(super) struct Enlarged<'a> {
    pub evidence: &'a Evidence<'a>,
    pub sample: Sample<'a>,
    /// The share of each of the crowd's documents, which count only once a teacher has judged them.
    awaited: Vec<f64>,
    /// The crowd's opinion of each example, from which a teacher starts.
    offsets: Vec<f64>,
}

impl<'a> Enlarged<'a> {
    /// The own examples at the positions `held_out`, which are sorted, get no importance.
    pub fn new(
        evidence: &'a Evidence,
        held_out: &[usize],
        population: &Population,
        steps: &[Enlargement],
    ) -> Self {
        let (dataset, mut examples) = (evidence.dataset, evidence.examples());
        held_out.iter().for_each(|&position| examples[position].importance = 0.0);
        let borrowed = |Loan { document, liked, importance }| Example {
            importance,
            ..Example::new(dataset.document(document).facts, liked)
        };
        let training = training(evidence, held_out);
        examples
            .extend(population.loans(evidence.user, &training, steps).into_iter().map(borrowed));
        let wanted = CROWD_DOCUMENTS / evidence.labels.len().max(HANDFUL);
        let (ahead, awaited): (Vec<_>, Vec<_>) =
            population.ahead(evidence.user, &training, steps, wanted).into_iter().unzip();
        let unjudged = |document| borrowed(Loan { document, liked: false, importance: 0.0 });
        examples.extend(ahead.into_iter().map(unjudged));
        let size = examples.len();
        let sample = Sample::new(dataset.ontology(), examples).ending_in_kinds(awaited.len());
        let sample = if let Some(head) = evidence.only { sample.only([head]) } else { sample };
        let offsets = population
            .crowd(steps)
            .map_or_else(|| vec![0.0; size], |crowd| crowd.opinions(&sample));
        Self { evidence, sample, awaited, offsets }
    }

    pub fn borrowed(&self) -> usize {
        self.sample.examples().len() - self.evidence.len()
    }

    /// Whether some examples await a teacher's judgement.
    pub fn has_crowd(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// The dense model's log-odds for each example.
    pub fn consult(&self, teacher: &Teacher, ridge: f64) -> Vec<f64> {
        let mut log_odds = teacher.judge(&self.sample, &self.offsets, ridge);
        let shift = self.recalibration(&log_odds);
        log_odds.iter_mut().for_each(|own| *own += shift);
        log_odds
    }

    /// Labels the crowd's documents by a teacher's log-odds.
    pub fn label_crowd(&mut self, log_odds: &[f64]) {
        let middle = log_odds.iter().sum::<f64>() / log_odds.len() as f64;
        let start = log_odds.len() - self.awaited.len();
        let crowd = &mut self.sample.examples_mut()[start..];
        for (example, &log_odds, share) in izip!(crowd, &log_odds[start..], &self.awaited) {
            let (liked, importance) = (log_odds > middle, (share * CROWD_LABELS).min(Loan::MOST));
            *example = Example { liked, belief: logistic(log_odds), importance, ..*example };
        }
    }

    /// Gives the other examples the beliefs of a teacher with this ridge.
    ///
    /// The crowd's documents then compete with no label, since the teacher has weighed those. Each
    /// counts by how likely the user is to meet it.
    pub fn smooth(&mut self, log_odds: &[f64], ridge: f64) {
        let (labelled, pull) = (log_odds.len() - self.awaited.len(), (LABEL_PULL / ridge).min(1.5));
        for (example, &log_odds) in izip!(&mut self.sample.examples_mut()[..labelled], log_odds) {
            example.belief = logistic(log_odds + pull * (example.belief - logistic(log_odds)));
        }
        let all = Loan::MOST * self.awaited.len() as f64;
        for (example, share) in izip!(&mut self.sample.examples_mut()[labelled..], &self.awaited) {
            example.importance = share * all;
        }
    }

    /// What to add to the log-odds so that the share of likes is the user's own, not the lenders'.
    pub fn recalibration(&self, log_odds: &[f64]) -> f64 {
        /// Holds the shift back where the user has few labels.
        const RIDGE: f64 = 1.0;
        let own = self.sample.examples()[..self.evidence.len()].iter().zip(log_odds);
        let steps = if self.borrowed() > 0 { 4 } else { 0 };
        (0..steps).fold(0.0, |shift, _| {
            let (mut slope, mut curvature) = (-RIDGE * shift, RIDGE);
            for (example, log_odds) in own.clone() {
                let score = logistic(log_odds + shift);
                slope += example.importance * (f64::from(example.liked) - score);
                curvature += example.importance * score * (1.0 - score);
            }
            shift + (slope / curvature).clamp(-1.0, 1.0)
        })
    }

    /// Where each example came from.
    pub fn sources(&self) -> Vec<Source> {
        let labelled = self.evidence.documents().into_iter().map(Source::Labelled);
        let own = labelled.pad_using(self.evidence.len(), |_| Source::StandIn);
        own.pad_using(self.sample.examples().len(), |_| Source::Borrowed).collect()
    }
}

/// The labels that are not held out.
pub(super) fn training(evidence: &Evidence, held_out: &[usize]) -> Vec<Label> {
    let labels = evidence.labels.iter().enumerate();
    labels
        .filter(|(position, _)| held_out.binary_search(position).is_err())
        .map(|(_, &label)| label)
        .collect()
}
