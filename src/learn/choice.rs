//! Which setting a user gets.
//!
//! A short theory that fits every label wins outright. Otherwise the settings challenge each other
//! in a fixed order, starting from the population's favourite if there is one.

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::fit::{Fitted, Fitter};
use super::method::{Method, PRICES, Setting};
use super::{exact, learner::Goal, prior::predicts_noise, report::Grounds};
use crate::borrow::{Borrow, Enlargement};
use crate::deadline::Deadline;
use crate::induce::Stop;
use crate::select::{FOLDS, Prediction, Selection, Validation};

/// The standard errors by which a setting must beat a simpler one.
const MARGIN: f64 = 1.0;
/// Those by which it must win to borrow, or to overrule what many users' labels favour.
const CLEAR_MARGIN: f64 = 2.0;
/// A race in the pool may end after each fold of about so many labels.
const BATCH: usize = 4_000;

/// A user's setting, its model of all their labels, and why it was chosen.
pub(super) type Choice<'a> = (Setting, Fitted<'a>, Grounds);

/// Selection may take half of the time, and so many `threads`.
pub(super) fn choose<'a>(
    fitter: &Fitter<'a>,
    favourite: Option<&Setting>,
    deadline: Deadline,
    threads: usize,
) -> Choice<'a> {
    let mut settings = settings(fitter);
    let is_alone = settings[0].borrowing.is_empty() && fitter.template().is_none();
    // An exact theory must be shorter than the weighted clauses. A scorecard would be too easy to beat.
    let seeks_exact = matches!(fitter.learner.goal, Goal::Auto) && is_alone;
    let first = favourite.filter(|_| !seeks_exact).unwrap_or(&settings[0]).clone();
    let is_given = !fitter.has_free_weights(&first) && first == settings[0];
    let (halfway, mut known) = (deadline.part(2), Vec::new());
    let fold_ahead = || (threads > 1 && !is_given).then(|| fitter.predict(&first, 0, halfway));
    let (of_first, _) = rayon::join(|| fitter.fit(&first, None, deadline), fold_ahead);
    if is_given || deadline.has_passed() {
        return (first, of_first, Grounds::Given);
    }
    if seeks_exact {
        if let Some((setting, exact, saving)) =
            exact::compressing(fitter, (&first, &of_first), halfway)
        {
            return (setting, exact, Grounds::Compression(saving));
        }
        if let Some(consistent) = exact::least_general(fitter, halfway) {
            settings.insert(0, Method::Consistent.into());
            known.push((Method::Consistent.into(), consistent));
        }
    }
    known.push((first, of_first));
    let mut fit = |setting: &Setting| {
        let known = known.extract_if(.., |(own, _)| own == setting).next();
        known.map_or_else(|| fitter.fit(setting, None, deadline), |(_, own)| own)
    };

    let predict = |setting: &_, fold| fitter.predict(setting, fold, halfway);
    let mut selection = race(favourite, &settings, (FOLDS, threads), predict);
    if fitter.has_free_weights(&selection.best) && fitter.set.has_prior() {
        let held_out = (0..FOLDS).filter_map(|fold| predict(&selection.best, fold)).concat();
        selection.best.trusts_prior = predicts_noise(&held_out);
    }
    let mut fitted = fit(&selection.best);
    // That no clause pays its price does not show that there is nothing to learn. The most flexible
    // setting says what there may be, and calibration how much to make of it.
    if fitted.induced.model.clauses.iter().all(|own| own.pinned)
        && let Some(flexible) = most_flexible(settings).filter(|own| *own != selection.best)
    {
        fitted = fit(&flexible);
        selection = Selection::new(flexible, FOLDS, predict);
    }
    let (setting, validation) = selection.conclude();
    if halfway.has_passed() {
        fitted.induced.stop = Stop::TimeLimit;
    }
    (setting, fitted, validation.map_or(Grounds::Given, Grounds::HeldOut))
}

/// The setting that some users' labels favour together, unless there is no time to tell.
pub(super) fn favourite(
    pool: &[Fitter],
    deadline: Deadline,
) -> Option<(Setting, Validation<Setting>)> {
    let (learner, (population, _)) = (pool.first()?.learner, pool.first()?.population?);
    let sizes = pool.iter().map(|own| own.set.labels.len());
    let harmonic_mean = pool.len() as f64 / sizes.clone().map(|own| 1.0 / own as f64).sum::<f64>();
    let batch = pool.len().div_ceil(sizes.sum::<usize>().div_ceil(BATCH));
    let batches = pool.chunks(batch).collect_vec();
    let predict = |setting: &_, part| {
        let (pool, fold): (&[Fitter], _) = (batches[part % batches.len()], part / batches.len());
        let each = pool.par_iter().with_max_len(1).map(|own| own.predict(setting, fold, deadline));
        // Each user has the same say, however many labels they gave.
        let scaled = izip!(each.collect::<Option<Vec<_>>>()?, pool).flat_map(|(own, fitter)| {
            let scale = harmonic_mean / fitter.set.labels.len() as f64;
            own.into_iter().map(move |own| Prediction { importance: scale * own.importance, ..own })
        });
        Some(scaled.collect())
    };
    let mut selection = race(None, &settings(&pool[0]), (FOLDS * batches.len(), 1), predict);

    let from = |wanted: &[&[Enlargement]]| {
        let wanted = wanted.concat();
        population.steps.iter().copied().filter(|step| wanted.contains(step)).collect_vec()
    };
    // A template is a few crisp clauses, and the crowd's taste is many weak reasons.
    let sources = [
        (from(&[&[Enlargement::Group], &Enlargement::NEIGHBOURS]), Method::Weighted(PRICES[0])),
        (from(&[&Enlargement::NEIGHBOURS]), Method::Weighted(PRICES[0])),
        (from(&[&[Enlargement::Crowd]]), Method::Distilled),
    ];
    for (borrowing, suited) in sources.into_iter().dedup() {
        let method =
            if matches!(learner.goal, Goal::Auto) { suited } else { selection.best.method };
        if learner.borrow == Borrow::Auto && !borrowing.is_empty() {
            selection.challenge(Setting { borrowing, ..method.into() }, CLEAR_MARGIN);
        }
    }
    let (setting, validation) = selection.conclude();
    Some((setting, validation?))
}

/// The goal's settings, in the order in which they are tried.
fn settings(fitter: &Fitter) -> Vec<Setting> {
    let weighted @ [first, second, third] = PRICES.map(Method::Weighted);
    let methods = match &fitter.learner.goal {
        // Where a scorecard wins it wins by far, which spares the slow searches at low prices.
        Goal::Auto => vec![first, Method::Distilled, second, third],
        Goal::Consistent => vec![Method::Consistent],
        Goal::Weighted => weighted.to_vec(),
        Goal::Priced(objective) => vec![Method::Weighted(objective.price)],
        Goal::Distilled => vec![Method::Distilled],
        Goal::Custom(_) => PRICES.map(Method::Custom).to_vec(),
    };
    let always = fitter.population.filter(|_| fitter.learner.borrow == Borrow::On);
    let borrowing = always.map_or(&[][..], |(population, _)| &population.steps);
    let setting = |method: Method| Setting { borrowing: borrowing.to_vec(), ..method.into() };
    methods.into_iter().map(setting).collect()
}

/// The scorecard, or else the lowest price.
fn most_flexible(settings: Vec<Setting>) -> Option<Setting> {
    settings.into_iter().max_by_key(|own| own.method == Method::Distilled)
}

/// Has the favourite, or else the first setting, challenged by the others in turn. A still lower
/// price is tried only if the one before it came close, and a favourite that wins outright stays.
fn race<P: Fn(&Setting, usize) -> Option<Vec<Prediction>> + Sync>(
    favourite: Option<&Setting>,
    settings: &[Setting],
    (parts, width): (usize, usize),
    predict: P,
) -> Selection<Setting, P> {
    let first = favourite.unwrap_or(&settings[0]);
    let mut selection = Selection::new(first.clone(), parts, predict);
    selection.width = width;
    for rival in settings.iter().filter(|&rival| rival != first) {
        let margin = match selection.best.method {
            _ if favourite == Some(&selection.best) => CLEAR_MARGIN,
            // A scorecard is the largest model, so it is the one that must lead.
            Method::Distilled => -MARGIN,
            _ => MARGIN,
        };
        let lead = selection.challenge(rival.clone(), margin);
        let is_low =
            matches!(rival.method, Method::Weighted(p) | Method::Custom(p) if p < PRICES[0]);
        let is_outright = favourite == Some(&selection.best) && lead < Some(-MARGIN);
        if is_outright || is_low && lead.is_none_or(|lead| lead < margin - 1.0) {
            break;
        }
    }
    selection
}
