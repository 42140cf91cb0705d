//! Clauses learned from several users' labels.

use itertools::Itertools;

use super::lenders::Lenders;
use super::support::{SUPPORT, Votes};
use crate::induce::{Example, Sample};
use crate::logic::{Body, Class, Literal, Ontology};
use crate::model::{Clause, Head, UserModel};
use crate::validation::log_loss;

/// Learns from the examples of some users and from `own`, and keeps what enough of those users
/// support.
///
/// The sample that was learned from comes with it. `None` if no clause is left.
pub(super) fn template<'a>(
    lenders: &Lenders<'a>,
    lent: Vec<Vec<Example<'a>>>,
    own: impl Iterator<Item = Example<'a>>,
) -> Option<(UserModel, Sample<'a>)> {
    if lent.len() < SUPPORT {
        return None;
    }
    let votes = lent.iter().enumerate();
    let votes = votes.flat_map(|(user, own)| own.iter().map(move |e| (user, Head::of(e.liked))));
    let votes = Votes::new(votes.collect());
    let sample =
        Sample::new(lenders.dataset.ontology(), lent.into_iter().flatten().chain(own).collect());
    let mut model = (lenders.search)(&sample);
    let clauses = model.clauses.into_iter().filter_map(|clause| {
        let body = supported(&clause, &votes, lenders.dataset.ontology(), &sample)?;
        Some(Clause { body, ..clause })
    });
    model.clauses = clauses.unique_by(|clause| clause.body.clone()).collect();
    (!model.clauses.is_empty()).then_some((model, sample))
}

/// The clause's body without the conditions, and the members of invented categories, that too few
/// users support: any of those could be one person's taste. `None` if it cannot do without one.
fn supported(
    Clause { head, body, .. }: &Clause,
    votes: &Votes,
    ontology: &Ontology,
    sample: &Sample,
) -> Option<Body> {
    let rows = |body: &Body| sample.index().cover(body).into_ones();
    let mut body = body.clone();
    for literal in body.literals().to_vec() {
        let Some(place) = body.literals().iter().position(|own| *own == literal) else { continue };
        let with = |literal| body.replace(ontology, place, literal);
        let without = votes.by_user(rows(&with(None)));
        let members = literal
            .facts()
            .filter(|&fact| votes.support_within(*head, rows(&with(Some(fact.into()))), &without));
        let class = Class::any(&ontology.categories, members.map(|fact| fact.category));
        let revised = with(class.map(|class| Literal::new(literal.ty, class)));
        let [before, after] = [&body, &revised].map(|own| sample.index().cover(own));
        if sample.leaning(after.difference(&before)).is_some_and(|own| own != *head) {
            return None;
        }
        body = revised;
    }
    votes.support(*head, rows(&body)).then_some(body)
}

/// The log-loss of each example that counts.
pub(super) fn losses(model: &UserModel, sample: &Sample) -> Vec<f64> {
    let judged = sample.examples().iter().zip(model.judge_all(sample.index()));
    let counted = judged.filter(|(example, _)| example.importance > 0.0);
    counted.map(|(example, judged)| log_loss(judged.log_odds, example.liked)).collect()
}
