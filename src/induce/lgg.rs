//! The lgg as an operator of the search.

use super::{Operator, Round};
use crate::logic::Body;

/// Takes the [`lgg`](crate::logic::lgg) with a second example, or of two clauses.
#[derive(Clone, Copy, Debug)]
pub struct Lgg;

impl Operator for Lgg {
    fn name(&self) -> &'static str {
        "lgg"
    }

    fn generalize(&self, body: &Body, round: &mut Round) -> Option<Body> {
        let partner = round.draw()?;
        let common = round.sample().index().common(&round.above(body), &[partner]);
        let lgg = round.lowest(&common);
        (!lgg.is_empty() && round.admits(&lgg)).then_some(lgg)
    }

    fn merge(&self, a: &Body, b: &Body, round: &mut Round) -> Option<Body> {
        let index = round.sample().index();
        let above_b = index.above(round.ontology(), b);
        let mut common = index.above(round.ontology(), a);
        common.retain(|fact| above_b.binary_search_by(|other| fact.cmp(other)).is_ok());
        Some(index.lowest(&common))
    }
}
