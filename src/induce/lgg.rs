//! The lgg as an operator of the search.

use itertools::Itertools;

use super::{operator::Operator, round::Round};
use crate::logic::{Body, lgg};

/// Takes the [`lgg`] with a second example, or of two clauses.
#[derive(Clone, Copy, Debug)]
pub struct Lgg;

/// Two random examples seldom belong to one clause, so the best of several is taken, as in Golem.
const PARTNERS: usize = 4;

impl Operator for Lgg {
    fn name(&self) -> &'static str {
        "lgg"
    }

    fn generalize(&self, body: &Body, round: &mut Round) -> Option<Body> {
        let (ontology, index) = (round.ontology(), round.sample().index());
        let partners = (0..PARTNERS).map_while(|_| round.draw()).collect_vec();
        let lggs = partners.into_iter().unique().map(|partner| {
            let both = match body.inventions().next() {
                Some(_) => lgg(ontology, body, &index.body_of(partner)),
                None => index.lgg(ontology, body, &[partner]),
            };
            (round.gross_gain(&index.cover(&both)), partner, both)
        });
        let lggs = lggs.filter(|(gain, _, both)| *gain > 0.0 && !both.is_empty());
        let (_, partner, best) = lggs.max_by(|a, b| a.0.total_cmp(&b.0))?;
        round.drawn = vec![partner];
        Some(best)
    }

    fn merge(&self, a: &Body, b: &Body, round: &mut Round) -> Option<Body> {
        let (ontology, index) = (round.ontology(), round.sample().index());
        Some(index.lgg_of_bodies(a, b).unwrap_or_else(|| lgg(ontology, a, b)))
    }

    /// The lgg of the examples that the body covers, less what holds of every example.
    fn narrow(&self, body: &Body, round: &mut Round) -> Option<Body> {
        let (sample, index) = (round.sample(), round.sample().index());
        let examples = sample.training_cover(body).ones().collect_vec();
        let &first = examples.first().filter(|_| body.inventions().next().is_none())?;
        let mut common = index.common(index.holding(first), &examples);
        common.retain(|&fact| !index.is_vacuous(fact));
        round.drawn = examples;
        Some(index.lowest(&common))
    }
}
