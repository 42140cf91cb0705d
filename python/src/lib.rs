//! The native half of the Python package. It converts values and calls the library.

mod classifier;
mod dataset;
mod logic;
mod run;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The searches make many small, short-lived values.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Any error of the library, with its causes.
fn invalid(error: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        classifier::Classifier, dataset::Dataset, logic::Ontology, logic::atom,
        logic::read_taxonomy, run::Run,
    };

    /// Runs a command line, and returns the exit status.
    #[pyfunction]
    fn main(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| oyster::cli::main_with(words))
    }
}
