//! Some of a user's examples held out, and how well they are predicted.

use itertools::Itertools;

use super::evidence::Evidence;
use crate::induce::Example;
use crate::validation::log_loss;

/// One fold of one user.
pub(super) struct Trial<'a> {
    pub evidence: &'a Evidence<'a>,
    pub fold: usize,
    /// In ascending order.
    pub positions: Vec<usize>,
    pub examples: Vec<Example<'a>>,
}

impl<'a> Trial<'a> {
    pub fn new(evidence: &'a Evidence, fold: usize, positions: Vec<usize>) -> Self {
        let all = evidence.examples();
        Self { evidence, fold, examples: positions.iter().map(|&i| all[i]).collect(), positions }
    }

    /// How many examples some trials hold out.
    pub fn held_out(trials: &[Self]) -> usize {
        trials.iter().map(|trial| trial.positions.len()).sum()
    }

    /// Of the log-odds of a whole sample, those of the held-out examples.
    pub fn pick(&self, log_odds: &[f64]) -> Vec<f64> {
        self.positions.iter().map(|&position| log_odds[position]).collect()
    }
}

/// For each trial, the log-odds of its held-out examples.
pub(super) struct Forecast(pub Vec<Vec<f64>>);

impl Forecast {
    /// The log-loss of each held-out example.
    pub fn losses(&self, trials: &[Trial]) -> Vec<f64> {
        let judged =
            trials.iter().zip(&self.0).flat_map(|(trial, own)| trial.examples.iter().zip(own));
        judged
            .map(|(example, &log_odds)| example.importance * log_loss(log_odds, example.liked))
            .collect()
    }

    pub fn loss(&self, trials: &[Trial]) -> f64 {
        self.losses(trials).iter().sum()
    }

    /// By how many standard errors its log-loss is below the other's.
    pub fn fits_better(&self, other: &Self, trials: &[Trial]) -> f64 {
        excess(&other.losses(trials), &self.losses(trials))
    }

    /// By how many standard errors it ranks better than the other, after DeLong.
    pub fn ranks_better(&self, other: &Self, trials: &[Trial]) -> f64 {
        self.ranks_better_by(0.0, other, trials)
    }

    /// The same, beyond a saving of this share of the other's misordered pairs.
    pub fn ranks_better_by(&self, share: f64, other: &Self, trials: &[Trial]) -> f64 {
        let errors = |forecast: &Self, scale: f64| {
            let each = trials
                .iter()
                .zip(&forecast.0)
                .flat_map(|(trial, own)| ranking_errors(&trial.examples, own));
            each.map(|error| scale * error).collect_vec()
        };
        // The errors count each misordered pair twice, once from either side.
        excess(&errors(other, 1.0 - share), &errors(self, 1.0)) / 2.0
    }
}

/// For each example, the share of the others that are of the other class and on the wrong side of
/// it, ties counting half. Their sum is proportional to 1 - AUC.
fn ranking_errors(examples: &[Example], log_odds: &[f64]) -> Vec<f64> {
    let sorted =
        (0..examples.len()).sorted_by(|&a, &b| log_odds[a].total_cmp(&log_odds[b])).collect_vec();
    let masses = |positions: &[usize]| {
        let own = positions.iter().map(|&i| &examples[i]);
        [true, false].map(|liked| {
            own.clone().filter(|e| e.liked == liked).map(|e| e.importance).sum::<f64>()
        })
    };
    let (mut likes_below, [likes, mut dislikes_above]) = (0.0, masses(&sorted));
    let (total, mut errors) = (likes + dislikes_above, vec![0.0; sorted.len()]);
    for tie in sorted.chunk_by(|&a, &b| log_odds[a] == log_odds[b]) {
        let [likes, dislikes] = masses(tie);
        dislikes_above -= dislikes;
        for &i in tie {
            let wrong = if examples[i].liked {
                dislikes_above + dislikes / 2.0
            } else {
                likes_below + likes / 2.0
            };
            errors[i] = examples[i].importance * wrong / total;
        }
        likes_below += likes;
    }
    errors
}

/// By how many standard errors the paired values `a` exceed `b`.
fn excess(a: &[f64], b: &[f64]) -> f64 {
    let differences = a.iter().zip(b).map(|(a, b)| a - b);
    let sum: f64 = differences.clone().sum();
    let spread: f64 = differences.map(|d| (d - sum / a.len() as f64).powi(2)).sum();
    sum / spread.sqrt().max(1e-9)
}
