//! Chooses the price and the ridge from labels held out of the training labels.

use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Example, Sample, Search, Stop, Strategy, Weighted};
use crate::random::{Random, stream};
use crate::validation::{log_loss, stratified_folds};

/// From the textbook price down. Each search goes on from where the price before left it.
const PRICES: [f64; 6] = [1.0, 0.5, 0.25, 0.125, 0.0625, 0.03125];
const MIN_RIDGE: f64 = 0.03125;
const FOLDS: usize = 5;
/// A larger model must rank better by a standard error for each so many literals that it adds.
/// Two standard errors are enough as long as it stays within `READABLE` literals.
const LITERALS_PER_ERROR: f64 = 4.0;
const READABLE: f64 = 25.0;

/// The outcome of [`choose_price`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PriceChoice {
    /// The chosen price and ridge.
    pub objective: Weighted,
    /// How many held-out labels the choice rests on.
    pub held_out: usize,
    /// Whether the deadline cut the choice short.
    pub out_of_time: bool,
}

/// What a model at the chosen price made of a label that it had not seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeldOut {
    /// The position of the sample.
    pub sample: usize,
    /// The position of the example in it.
    pub example: usize,
    /// The model's log-odds for it.
    pub log_odds: f64,
}

/// One search with some of its examples held out.
struct Trial<'a> {
    sample: usize,
    search: Search<'a>,
    examples: &'a [Example<'a>],
    held_out: Vec<usize>,
}

/// Cross-validates falling prices, pooled over the named samples.
///
/// At each price, the ridge is that with the lowest held-out log-loss. A lower price wins if it
/// ranks the held-out examples better by enough to make up for its larger models. Further
/// folds are tried until about `wanted` labels are held out.
pub fn choose_price(
    samples: &[(&str, Sample)],
    strategy: &Strategy,
    wanted: usize,
    seed: u64,
    deadline: Option<Instant>,
) -> (PriceChoice, Vec<HeldOut>) {
    let labels: usize = samples.iter().map(|(_, s)| s.examples.len()).sum();
    let folds = (wanted * FOLDS).div_ceil(labels.max(1)).clamp(1, FOLDS);
    let mut trials = (samples.iter().enumerate())
        .flat_map(|(position, (name, sample))| {
            trials(position, sample, strategy, stream(seed, name), deadline).take(folds)
        })
        .collect_vec();

    let mut objective = Weighted { price: PRICES[0], ridge: 0.5 };
    let mut best = Outcome::of(&mut trials, &mut objective);
    for &price in &PRICES[1..] {
        if is_out_of_time(&trials) {
            break;
        }
        objective.price = price;
        let next = Outcome::of(&mut trials, &mut objective);
        let added = (next.literals - best.literals).max(0.0);
        let past_readable = (next.literals - best.literals.max(READABLE)).max(0.0);
        let hurdle = (added / LITERALS_PER_ERROR).min(2.0) + past_readable / LITERALS_PER_ERROR;
        if excess(&best.errors, &next.errors) > hurdle {
            best = next;
        } else if hurdle >= 2.0 {
            break;
        }
    }
    let Outcome { objective, judged, .. } = best;
    let out_of_time = is_out_of_time(&trials);
    (PriceChoice { objective, held_out: judged.len(), out_of_time }, judged)
}

/// How one price did.
struct Outcome {
    objective: Weighted,
    judged: Vec<HeldOut>,
    errors: Vec<f64>,
    /// In a model, on average.
    literals: f64,
}

impl Outcome {
    /// Takes the trials to the objective's price, and adjusts its ridge.
    fn of(trials: &mut [Trial], objective: &mut Weighted) -> Self {
        trials.par_iter_mut().for_each(|trial| trial.search.pursue(objective));
        *objective = best_ridge(trials, *objective);
        let literals: usize = trials.iter().map(|trial| trial.search.literals()).sum();
        Self {
            objective: *objective,
            judged: trials.par_iter().flat_map_iter(|t| t.outcomes(objective)).collect(),
            errors: trials.par_iter().flat_map_iter(|t| t.ranking_errors(objective)).collect(),
            literals: literals as f64 / trials.len() as f64,
        }
    }
}

fn is_out_of_time(trials: &[Trial]) -> bool {
    trials.iter().any(|trial| trial.search.stop() == Stop::TimeLimit)
}

/// One trial for each fold.
fn trials<'a>(
    position: usize,
    sample: &'a Sample<'a>,
    strategy: &'a Strategy,
    mut random: Random,
    deadline: Option<Instant>,
) -> impl Iterator<Item = Trial<'a>> {
    let liked = sample.examples.iter().map(|example| example.liked).collect_vec();
    let fold_of = stratified_folds(&liked, FOLDS, &mut random);
    (0..FOLDS).map(move |fold| {
        let held_out = fold_of.iter().positions(|&f| f == fold).collect_vec();
        random.jump();
        let search = Search::new(sample, strategy, random.clone());
        Trial {
            sample: position,
            search: search.holding_out(&held_out).until(deadline),
            examples: &sample.examples,
            held_out,
        }
    })
}

/// The ridge that suits the clauses as they stand. It may only double from one price to the next:
/// a ridge that shut out the first, false clauses would shut out the true ones as well.
fn best_ridge(trials: &[Trial], start: Weighted) -> Weighted {
    let loss = |objective: &Weighted| {
        // Summed in order, so that the threads have no say in the rounding.
        let losses: Vec<f64> = trials.par_iter().map(|t| t.log_loss(objective)).collect();
        losses.iter().sum::<f64>()
    };
    let ridges = std::iter::successors(Some(2.0 * start.ridge), |ridge| Some(ridge / 2.0));
    let (mut best, mut lowest) = (start, f64::INFINITY);
    for ridge in ridges.take_while(|&ridge| ridge >= MIN_RIDGE) {
        let next = Weighted { ridge, ..start };
        let next_loss = loss(&next);
        if next_loss > lowest {
            break;
        }
        (best, lowest) = (next, next_loss);
    }
    best
}

impl Trial<'_> {
    /// The held-out examples with their log-odds.
    fn judged(&self, objective: &Weighted) -> impl Iterator<Item = (f64, &Example<'_>)> {
        let log_odds = self.search.log_odds(objective);
        self.held_out.iter().map(move |&i| (log_odds[i], &self.examples[i]))
    }

    fn outcomes(&self, objective: &Weighted) -> impl Iterator<Item = HeldOut> {
        let judged = self.judged(objective).zip(&self.held_out);
        judged.map(|((log_odds, _), &example)| HeldOut { sample: self.sample, example, log_odds })
    }

    fn log_loss(&self, objective: &Weighted) -> f64 {
        let judged = self.judged(objective);
        judged.map(|(log_odds, e)| e.importance * log_loss(log_odds, e.liked)).sum()
    }

    /// For each held-out example, the share of the others that are of the other class and on the
    /// wrong side of it, ties counting half. Their sum is proportional to 1 - AUC.
    fn ranking_errors(&self, objective: &Weighted) -> Vec<f64> {
        let judged = self.judged(objective).enumerate();
        let sorted = judged.sorted_by(|(_, a), (_, b)| a.0.total_cmp(&b.0)).collect_vec();
        let masses = |items: &[(usize, (f64, &Example))]| {
            let of = |liked| {
                items
                    .iter()
                    .filter(|(_, (_, e))| e.liked == liked)
                    .map(|(_, (_, e))| e.importance)
                    .sum::<f64>()
            };
            (of(true), of(false))
        };
        let (mut likes_below, (likes, mut dislikes_above)) = (0.0, masses(&sorted));
        let total = likes + dislikes_above;
        let mut errors = vec![0.0; sorted.len()];
        for tie in sorted.chunk_by(|(_, a), (_, b)| a.0 == b.0) {
            let (likes, dislikes) = masses(tie);
            dislikes_above -= dislikes;
            for &(position, (_, example)) in tie {
                let wrong = if example.liked {
                    dislikes_above + dislikes / 2.0
                } else {
                    likes_below + likes / 2.0
                };
                errors[position] = example.importance * wrong / total;
            }
            likes_below += likes;
        }
        errors
    }
}

/// By how many standard errors the paired ranking errors `a` exceed `b`, after DeLong.
fn excess(a: &[f64], b: &[f64]) -> f64 {
    let differences = a.iter().zip(b).map(|(a, b)| a - b);
    let sum: f64 = differences.clone().sum();
    let mean = sum / a.len() as f64;
    let spread: f64 = differences.map(|d| (d - mean).powi(2)).sum();
    // The sum counts each misordered pair twice, once from either side.
    sum / 2.0 / spread.sqrt().max(1e-9)
}
