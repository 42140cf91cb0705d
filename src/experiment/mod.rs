//! Synthetic worlds with a known true model.

mod expert;
mod planting;
mod world;

pub use world::{World, WorldError, WorldSpec};
