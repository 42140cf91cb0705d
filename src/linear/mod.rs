//! Linear models: logistic regression, the dense teacher, and stepwise selection.

mod design;
mod logistic;
mod stepwise;
mod teacher;

pub(crate) use design::{Columns, Rows};
pub(crate) use logistic::{Observation, Regression};
pub(crate) use stepwise::{Capacity, Stepwise};
pub(crate) use teacher::teach;
