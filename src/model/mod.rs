//! Users' clauses, the scores that they give, and the reasons for them.

mod clause;
mod collection;
mod decision;
mod difference;
mod inventions;
mod marks;
mod proof;
mod user;

pub use clause::{Clause, Head};
pub use collection::{Definition, Model, ModelError};
pub use decision::{Decision, base_rate};
pub use difference::Change;
pub use proof::{Chains, Proof, prove};
pub use user::{Judgement, Policy, UserModel};
pub(crate) use user::{logistic, logit};
