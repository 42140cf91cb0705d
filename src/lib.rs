//! Learns what a person is interested in, from documents that they liked and disliked, as a few
//! Horn clauses that they can read, edit and run in any Prolog.
//!
//! Start at [`learn`] to learn from a [`dataset`], at [`logic`] to call the generalization
//! operators on clauses of your own, or at the [`tutorial`] to put an operator, an objective or a
//! prior of your own into the search.
//!
//! Each module imports only from those before it: [`random`], [`deadline`], [`taxonomy`], [`logic`],
//! [`dataset`], [`coverage`], [`model`], [`validation`], [`select`], [`induce`], [`knowledge`],
//! [`borrow`], [`prolog`], [`formats`], [`learn`], [`community`], [`retrieval`], [`experiment`].

#[cfg(feature = "proptest")]
pub mod arbitrary;
pub mod borrow;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod community;
pub mod coverage;
pub mod dataset;
pub mod deadline;
pub mod experiment;
pub mod formats;
pub mod induce;
pub mod knowledge;
pub mod learn;
mod linear;
pub mod logic;
pub mod model;
#[cfg(feature = "cli")]
mod plot;
pub mod prolog;
pub mod random;
pub mod retrieval;
pub mod select;
pub mod taxonomy;
mod text;
pub mod validation;
#[cfg(feature = "cli")]
mod web;

#[doc = include_str!("../docs/tutorial.md")]
pub mod tutorial {}
