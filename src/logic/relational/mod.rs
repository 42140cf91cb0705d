//! First-order clauses: relations, shared variables, constants, sorts and thresholds.
//!
//! A body's [`Condition`]s fall into [`Component`]s, which share no variable but the head's. They
//! are proved over a [`Database`], and a [`Language`] says which ones may be learned.

mod component;
mod condition;
mod database;
mod inference;
mod language;
mod query;
mod relation;
mod saturation;

pub use component::Component;
pub use condition::{Argument, Condition, Constant, MAX_ARITY, Symbol, Test, Variable};
pub use database::Database;
pub use language::{Direction, Language, Mode, Place};
pub use query::{Bindings, Query, TooSlow};
pub(crate) use relation::Postings;
pub use relation::{Relation, Value};
pub use saturation::Saturation;
