//! The integration tests, as one program so that the embedded Prolog is linked once.

mod background;
mod bad_input;
mod borrowing;
mod commands;
mod community;
mod distillation;
mod editor;
mod evaluation;
mod experiment;
mod export;
mod knowledge;
mod laws;
mod learner;
mod limits;
mod paper;
mod plugins;
mod priors;
mod project;
mod prolog_check;
mod real_data;
mod relearning;
mod retrieval;
mod support;
mod tables;
mod taxonomies;
