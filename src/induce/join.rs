//! The join as an operator of the search.

use super::{Operator, Round};
use crate::coverage::jaccard;
use crate::logic::Body;

/// Conjoins two clauses that mostly cover the same examples.
///
/// Two clauses that were each truncated too far can add up to nearly the one that was meant,
/// and then neither can be improved alone.
#[derive(Clone, Copy, Debug)]
pub struct Join;

impl Operator for Join {
    fn name(&self) -> &'static str {
        "join"
    }

    fn merge(&self, a: &Body, b: &Body, round: &mut Round) -> Option<Body> {
        let [in_a, in_b] = [a, b].map(|body| round.sample().index().cover(body));
        (jaccard(&in_a, &in_b) > 1.0 / 3.0)
            .then(|| Body::new(round.ontology(), a.literals().iter().chain(b.literals()).cloned()))
    }
}
