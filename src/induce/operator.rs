//! What a search generalizes with.

use super::round::Round;
use crate::logic::Body;

/// A way to make bodies from bodies. Implement the name and any of the other methods.
///
/// An operator only proposes. The search enforces its limits and keeps what lowers the cost.
pub trait Operator: Send + Sync {
    /// What traces call it.
    fn name(&self) -> &'static str;

    /// The next step on the way from an example to a clause. `body` is the example's own, or
    /// what the operators before this one made of it; `None` passes it on as it is.
    fn generalize(&self, _body: &Body, _round: &mut Round) -> Option<Body> {
        None
    }

    /// One body to take the place of two clauses that the search has found.
    fn merge(&self, _a: &Body, _b: &Body, _round: &mut Round) -> Option<Body> {
        None
    }

    /// Bodies to try in place of one clause that the search has found.
    fn revise(&self, _body: &Body, _round: &mut Round) -> Vec<Body> {
        Vec::new()
    }

    /// A more specific body for the same examples. It is asked for where the objective
    /// [keeps clauses least general](super::Objective::keeps_least_general).
    fn narrow(&self, _body: &Body, _round: &mut Round) -> Option<Body> {
        None
    }
}
