//! The integration tests, as one program so that the embedded Prolog is linked once.

mod bad_input;
mod commands;
mod export;
mod laws;
mod learner;
mod paper;
mod plugins;
mod prolog_check;
mod real_data;
mod support;
