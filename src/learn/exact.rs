//! Theories that fit every label.

use itertools::izip;
use statrs::function::factorial::ln_binomial;

use super::fit::{Fitted, Fitter};
use super::learner::READABLE;
use super::method::{Method, PRICES, Setting};
use crate::coverage::count;
use crate::deadline::Deadline;
use crate::induce::{Consistent, Search};
use crate::logic::Body;
use crate::model::{Head, Policy, UserModel};
use crate::validation::log_loss;

/// Chance compresses labels by ln 100 nats at most once in a hundred times.
const MARGIN: f64 = 4.6;
/// Greedy covering takes clauses that later ones make redundant, so it may spend this many times
/// what the result may.
const SLACK: f64 = 2.0;

/// A setting, its theory, and the nats by which that shortens the labels' description.
type Compressed<'a> = (Setting, Fitted<'a>, f64);

/// The shortest theory that fits every label, if it compresses them by a margin that chance cannot
/// give. `weighted` is one candidate, and those of a single head are others.
pub(super) fn compressing<'a>(
    fitter: &Fitter<'a>,
    (setting, weighted): (&Setting, &Fitted<'a>),
    deadline: Deadline,
) -> Option<Compressed<'a>> {
    let (sample, [likes, dislikes]) = (&fitter.sample, fitter.set.counts());
    let plain = ln_binomial((likes + dislikes) as u64, likes as u64);
    let offer =
        |best: &mut Option<Compressed<'a>>, setting: Setting, fitted: Fitted<'a>, length| {
            let to_beat = best.as_ref().map_or(MARGIN, |own| own.2);
            if plain - length > to_beat && fits(fitter, &fitted.induced.model) {
                *best = Some((setting, fitted, plain - length));
            }
        };
    let (model, mut best) = (&weighted.induced.model, None::<Compressed>);
    let length = sample.code_length(model);

    // A theory is of no use that takes longer than the weighted one with its mistakes.
    let judged = izip!(sample.examples(), model.judge_all(sample.index()));
    let mistakes: f64 = judged.map(|(own, judged)| log_loss(judged.log_odds, own.liked)).sum();

    // M- alone neither names aspects nor defines a task's predicate.
    let is_task = fitter.set.dataset.target().is_some();
    let is_positive = is_task || fitter.separates_aspects();
    let heads = &Head::BOTH[..if is_positive { 1 } else { 2 }];
    for &head in heads.iter().filter(|_| plain > MARGIN) {
        let budget = (plain - best.as_ref().map_or(MARGIN, |own| own.2)).min(length + mistakes);
        let objective = Consistent { bias: -head.sign(), is_least_general: false };
        let size = |body: &Body| sample.body_code_length(body);
        let cover =
            |search: Search| search.only(head).cover_within(&objective, SLACK * budget, size);
        if let Some(mut fitted) = fitter.search(&Method::Shortest.into(), None, deadline, cover) {
            let length = sample.code_length(&fitted.induced.model);
            weigh_by_succession(&mut fitted, head);
            if is_task || length <= budget {
                offer(&mut best, Method::Shortest.into(), fitted, length);
            }
        }
    }
    // A task asks for a definition, so weights are a last resort.
    if is_task && best.is_some() {
        return best;
    }
    offer(&mut best, setting.clone(), weighted.clone(), length);
    // A few mistakes may be exceptions, whose clauses pay only at a lower price.
    if mistakes < length && !fits(fitter, model) {
        let cheaper = Method::Weighted(PRICES[1]).into();
        let fitted = fitter.fit(&cheaper, None, deadline);
        let length = sample.code_length(&fitted.induced.model);
        offer(&mut best, cheaper, fitted, length);
    }
    best
}

/// Gives clauses of one head that make no mistake their odds by Laplace's rule of succession: n + 1
/// to 1 after n examples. The same goes for the examples that none covers.
fn weigh_by_succession(Fitted { induced, sample }: &mut Fitted, head: Head) {
    let log_odds = |examples: usize| head.sign() * (examples.max(1) as f64).ln_1p();
    let others = sample.examples().iter().filter(|own| Head::of(own.liked) != head);
    let bias = -log_odds(others.count());
    for clause in induced.model.clauses.iter_mut().filter(|clause| !clause.pinned) {
        clause.weight = log_odds(count(&sample.index().cover(&clause.body))) - bias;
    }
    induced.model.bias = bias;
}

/// The paper's theory, if it fits every label and is short enough to read.
pub(super) fn least_general<'a>(fitter: &Fitter<'a>, deadline: Deadline) -> Option<Fitted<'a>> {
    let size = fitter.learner.strategy.size.unwrap_or(READABLE);
    let literals = |body: &Body| body.len() as f64;
    let cover =
        |search: Search| search.cover_within(&fitter.consistent(), SLACK * size as f64, literals);
    let fitted = fitter.search(&Method::Consistent.into(), None, deadline, cover)?;
    (fitted.induced.model.literals() <= size && fits(fitter, &fitted.induced.model))
        .then_some(fitted)
}

fn fits(fitter: &Fitter, model: &UserModel) -> bool {
    let mut judged = izip!(&fitter.set.labels, model.judge_all(fitter.sample.index()));
    judged.all(|(label, judgement)| judgement.verdict(Policy::default()) == label.liked)
}
