//! Splits and measures, which price selection and experiments share.

use itertools::Itertools;
use rand::seq::SliceRandom;

use crate::random::Random;

/// Deals items into `folds` folds at random, so that each has its share of either class.
pub fn stratified_folds(liked: &[bool], folds: usize, random: &mut Random) -> Vec<usize> {
    let mut order = Vec::from_iter(0..liked.len());
    order.shuffle(random);
    order.sort_by_key(|&item| liked[item]);
    let mut fold_of = vec![0; liked.len()];
    for (item, fold) in order.into_iter().zip((0..folds).cycle()) {
        fold_of[item] = fold;
    }
    fold_of
}

/// The negative log-likelihood of a label under these log-odds, in nats.
pub fn log_loss(log_odds: f64, liked: bool) -> f64 {
    let against = if liked { -log_odds } else { log_odds };
    against.max(0.0) + (-against.abs()).exp().ln_1p()
}

/// The area under the ROC curve of `(score, liked)` pairs: the chance that a like outscores a
/// dislike, with ties counting half. `None` unless both classes occur.
pub fn auc(scored: &[(f64, bool)]) -> Option<f64> {
    let sorted = scored.iter().sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
    let (mut wins, mut likes, mut dislikes) = (0.0, 0.0, 0.0);
    for tie in sorted.chunk_by(|a, b| a.0 == b.0) {
        let tied_likes = tie.iter().filter(|(_, liked)| *liked).count() as f64;
        let tied_dislikes = tie.len() as f64 - tied_likes;
        wins += tied_likes * (dislikes + tied_dislikes / 2.0);
        likes += tied_likes;
        dislikes += tied_dislikes;
    }
    (likes * dislikes > 0.0).then(|| wins / (likes * dislikes))
}
