//! A user's examples together with borrowed ones, and what a teacher makes of them.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Source, evidence::Evidence};
use crate::borrow::{Enlargement, Loan, Population};
use crate::dataset::Label;
use crate::induce::{Example, Ridge, Sample, Teacher};
use crate::model::logistic;

/// How far a belief moves from the label to the teacher's score. The rest of the label keeps what
/// a linear teacher cannot say.
const SMOOTHING: f64 = 0.75;

/// The sample has the user's own examples, then the loans, then the crowd's documents.
pub(super) struct Enlarged<'a> {
    pub evidence: &'a Evidence<'a>,
    pub sample: Sample<'a>,
    /// Where the crowd's documents start. They have no importance until a teacher has judged them.
    crowd: usize,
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
        let (crowd, start) = (population.crowd(steps), examples.len());
        if let Some(crowd) = crowd {
            let labelled = FxHashSet::from_iter(training.iter().map(|label| label.document));
            let others = crowd.documents.iter().filter(|document| !labelled.contains(document));
            examples.extend(
                others.map(|&document| borrowed(Loan { document, liked: false, importance: 0.0 })),
            );
        }
        let sample = Sample::new(dataset.ontology(), examples);
        let sample = if let Some(head) = evidence.only { sample.only(head) } else { sample };
        let offsets =
            crowd.map_or_else(|| vec![0.0; start], |crowd| crowd.opinions(sample.index()));
        Self { evidence, sample, crowd: start, offsets }
    }

    pub fn borrowed(&self) -> usize {
        self.sample.examples().len() - self.evidence.len()
    }

    /// Whether some examples await a teacher's judgement.
    pub fn has_crowd(&self) -> bool {
        self.crowd < self.sample.examples().len()
    }

    /// The dense model's log-odds for each example.
    pub fn consult(&self, teacher: &Teacher, ridge: f64) -> Vec<f64> {
        let mut log_odds =
            teacher.fit(self.sample.examples(), &self.offsets, Ridge::Selective(ridge)).log_odds;
        let shift = self.recalibration(&log_odds);
        log_odds.iter_mut().for_each(|own| *own += shift);
        log_odds
    }

    /// Labels the crowd's documents by a teacher's log-odds and, with `smooth`, has clauses fitted
    /// to those on all examples.
    pub fn learn_from(&mut self, log_odds: &[f64], smooth: bool) {
        let middle = log_odds.iter().sum::<f64>() / log_odds.len() as f64;
        for (position, (example, &log_odds)) in
            self.sample.examples_mut().iter_mut().zip(log_odds).enumerate()
        {
            if position >= self.crowd {
                *example = Example {
                    belief: logistic(log_odds),
                    importance: Loan::MOST,
                    ..Example::new(example.facts, log_odds > middle)
                };
            } else if smooth {
                example.belief += SMOOTHING * (logistic(log_odds) - example.belief);
            }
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
