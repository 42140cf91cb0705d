//! How good predictions are.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::random::Random;

/// The recall at which saved work is measured.
const RECALL: f64 = 0.95;

/// Something that is measured for one user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The share of right verdicts.
    Accuracy,
    /// The mean of that share among the likes and among the dislikes.
    BalancedAccuracy,
    /// The share of likes among the documents judged liked; 0 if there are none.
    Precision,
    /// The share of likes that are judged liked.
    Recall,
    /// The harmonic mean of the two.
    F1,
    /// The chance that a like outscores a dislike, with ties counting half.
    Auc,
    /// The mean precision at the scores of the likes.
    AveragePrecision,
    /// The mean negative log-likelihood of a label, in nats.
    LogLoss,
    /// Work saved over sampling at 95% recall, with ties in random order.
    Wss95,
    /// The clauses in a model.
    Clauses,
    /// The literals in a model.
    Literals,
    /// The time to learn a model.
    Seconds,
}

/// The measures that are defined for some predictions.
pub type Measures = BTreeMap<Measure, f64>;

impl Measure {
    /// Those of predictions first, then those of models.
    #[rustfmt::skip]
    pub const ALL: [Self; 12] = [
        Self::Accuracy, Self::BalancedAccuracy, Self::Precision, Self::Recall, Self::F1, Self::Auc,
        Self::AveragePrecision, Self::LogLoss, Self::Wss95, Self::Clauses, Self::Literals, Self::Seconds,
    ];

    /// All but [`Measure::Seconds`]: those that are the same in every run.
    pub const UNTIMED: &[Self] = Self::ALL.split_at(Self::ALL.len() - 1).0;

    /// The name of its column.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// What a paper calls it.
    pub fn title(self) -> &'static str {
        self.names().1
    }

    /// Whether it is of predictions, and not of a model.
    pub fn is_of_predictions(self) -> bool {
        self < Self::Clauses
    }

    /// The least and the greatest value that it can have.
    pub fn bounds(self) -> [f64; 2] {
        match self {
            Self::LogLoss | Self::Clauses | Self::Literals | Self::Seconds => [0.0, f64::INFINITY],
            Self::Wss95 => [RECALL - 1.0, RECALL],
            _ => [0.0, 1.0],
        }
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accuracy => ("accuracy", "Accuracy"),
            Self::BalancedAccuracy => ("balanced_accuracy", "Balanced accuracy"),
            Self::Precision => ("precision", "Precision"),
            Self::Recall => ("recall", "Recall"),
            Self::F1 => ("f1", "F1"),
            Self::Auc => ("auc", "AUC"),
            Self::AveragePrecision => ("average_precision", "Average precision"),
            Self::LogLoss => ("log_loss", "Log-loss"),
            Self::Wss95 => ("wss95", "WSS@95"),
            Self::Clauses => ("clauses", "Clauses"),
            Self::Literals => ("literals", "Literals"),
            Self::Seconds => ("seconds", "Seconds"),
        }
    }
}

/// What was predicted for one test label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The split that it was tested in, from 0.
    pub fold: usize,
    /// Higher for a likelier like. Log-loss needs a probability.
    pub score: f64,
    /// Whether it was judged liked.
    pub verdict: bool,
    /// Whether it is liked.
    pub liked: bool,
}

/// One user's predictions, with equal ones counted together.
#[derive(Clone, Debug)]
pub struct Tally {
    /// By fold, then by falling score.
    groups: Vec<(Prediction, f64)>,
}

impl Tally {
    /// Counts predictions.
    pub fn new(predictions: impl IntoIterator<Item = Prediction>) -> Self {
        let sorted = predictions.into_iter().sorted_by(|a, b| {
            (a.fold.cmp(&b.fold).then(b.score.total_cmp(&a.score))).then(a.liked.cmp(&b.liked))
        });
        Self { groups: sorted.dedup_with_count().map(|(count, p)| (p, count as f64)).collect() }
    }

    /// Measures of verdicts and log-loss pool the folds. Measures of ranking are means over the
    /// folds that have both classes, since the scores of different models do not compare.
    pub fn measures(&self) -> Measures {
        let mut confusion = [[0.0; 2]; 2];
        let mut loss = 0.0;
        for &(Prediction { score, verdict, liked, .. }, count) in &self.groups {
            confusion[usize::from(liked)][usize::from(verdict)] += count;
            let likelihood = if liked { score } else { 1.0 - score };
            let is_probability = (0.0..=1.0).contains(&score);
            loss -=
                if is_probability { count * likelihood.max(f64::EPSILON).ln() } else { f64::NAN };
        }
        let [[tn, fp], [missed, tp]] = confusion;
        let (all, recall) = (tn + fp + missed + tp, tp / (tp + missed));
        let folds = self.groups.chunk_by(|a, b| a.0.fold == b.0.fold);
        let rankings = folds.filter_map(ranking).collect_vec();
        let mean = |i: usize| rankings.iter().map(|r| r[i]).sum::<f64>() / rankings.len() as f64;
        let values = [
            (Measure::Accuracy, (tp + tn) / all),
            (Measure::BalancedAccuracy, (recall + tn / (tn + fp)) / 2.0),
            (Measure::Precision, tp / (tp + fp).max(1.0)),
            (Measure::Recall, recall),
            (Measure::F1, 2.0 * tp / (2.0 * tp + fp + missed).max(1.0)),
            (Measure::Auc, mean(0)),
            (Measure::AveragePrecision, mean(1)),
            (Measure::LogLoss, loss / all),
            (Measure::Wss95, mean(2)),
        ];
        values.into_iter().filter(|(_, value)| !value.is_nan()).collect()
    }

    /// The middle 95% of each measure over bootstrap samples of the predictions.
    pub fn intervals(&self, random: &mut Random) -> BTreeMap<Measure, [f64; 2]> {
        const SAMPLES: usize = 200;
        let groups = self.groups.iter().enumerate();
        let group_of =
            groups.flat_map(|(i, &(_, n))| std::iter::repeat_n(i, n as usize)).collect_vec();
        let mut sample = self.clone();
        let values = (0..SAMPLES).flat_map(|_| {
            sample.groups.iter_mut().for_each(|(_, count)| *count = 0.0);
            for _ in &group_of {
                sample.groups[group_of[random.random_range(0..group_of.len())]].1 += 1.0;
            }
            sample.measures()
        });
        let intervals = values.into_group_map().into_iter().map(|(measure, mut values)| {
            values.sort_by(f64::total_cmp);
            let tail = values.len() / 40;
            (measure, [values[tail], values[values.len() - 1 - tail]])
        });
        intervals.collect()
    }
}

/// AUC, average precision and work saved, of predictions by falling score.
fn ranking(groups: &[(Prediction, f64)]) -> Option<[f64; 3]> {
    let counts = |groups: &[(Prediction, f64)]| {
        let add = |(likes, all), &(p, count): &(Prediction, f64)| {
            (likes + f64::from(p.liked) * count, all + count)
        };
        groups.iter().fold((0.0, 0.0), add)
    };
    let (likes, all) = counts(groups);
    let wanted = (RECALL * likes - 1e-9).ceil();
    let (mut found, mut read, mut wins, mut precision, mut work) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for (tied_likes, tied) in groups.chunk_by(|a, b| a.0.score == b.0.score).map(counts) {
        wins += (tied - tied_likes) * (found + tied_likes / 2.0);
        if found < wanted {
            // Where, on average, the last like that is wanted lies among the tied.
            work = read + (wanted - found) * (tied + 1.0) / (tied_likes + 1.0);
        }
        (found, read) = (found + tied_likes, read + tied);
        precision += tied_likes * found / f64::max(read, 1.0);
    }
    let pairs = likes * (all - likes);
    (pairs > 0.0).then(|| [wins / pairs, precision / likes, RECALL - work / all])
}

/// The negative log-likelihood of a label under these log-odds, in nats.
pub fn log_loss(log_odds: f64, liked: bool) -> f64 {
    let against = if liked { -log_odds } else { log_odds };
    against.max(0.0) + (-against.abs()).exp().ln_1p()
}
