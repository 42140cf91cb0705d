//! Users' clauses, the scores that they give, and the reasons for them.

mod clause;
mod collection;
mod proof;
mod user;

pub use clause::{Clause, Head};
pub use collection::{Definition, Model, ModelError};
pub use proof::{Proof, prove};
pub(crate) use user::logistic;
pub use user::{Judgement, Policy, UserModel};
