//! How far a theory that fits every label shortens the labels' description.
//!
//! The lengths are those of a prefix code, so by Kraft's inequality random labels are compressed
//! by k nats with a chance of at most exp(-k), however many theories are tried.

use std::f64::consts::LN_2;

use statrs::function::factorial::ln_factorial;

use super::{objective::overhead, sample::Sample};
use crate::logic::Body;
use crate::model::UserModel;

impl Sample<'_> {
    /// The nats that the clauses take, but for pinned ones, which are known beforehand.
    pub(crate) fn code_length(&self, model: &UserModel) -> f64 {
        let free = model.clauses.iter().filter(|clause| !clause.pinned);
        let each = free.clone().map(|clause| {
            let is_weighted = clause.weight != clause.head.default_weight();
            overhead(clause.head) + self.body_code_length(&clause.body) + f64::from(is_weighted)
        });
        // The order of the clauses says nothing.
        each.sum::<f64>() - ln_factorial(free.count() as u64)
    }

    /// Each literal, and each member of an invented category, takes a bit to say whether another
    /// follows. The order of the literals and components says nothing.
    pub(crate) fn body_code_length(&self, body: &Body) -> f64 {
        let members = body.literals().iter().map(|literal| literal.class.members().len());
        let conditions = body.len() - body.literals().len();
        self.length(body, &[]) + LN_2 * (members.sum::<usize>() + conditions) as f64
            - ln_factorial((body.literals().len() + body.components().len()) as u64)
    }
}
