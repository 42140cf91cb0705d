//! Fitting a table in memory, and scoring new rows.

use itertools::{Itertools, izip};
use oyster::formats::column_name;
use oyster::{Columns, TableFile, Values};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::dataset::{ClauseRow, clause_rows};
use crate::logic::{Edges, taxonomy};
use crate::{invalid, run::Run};

/// A name with numbers, or with the distinct values and each cell's row and value.
#[derive(FromPyObject)]
enum Column {
    Numbers(String, PyBuffer<f64>),
    Names(String, Vec<String>, PyBuffer<i64>, PyBuffer<i64>),
}

fn columns(py: Python, rows: usize, given: Vec<Column>) -> PyResult<Columns> {
    let each = given.into_iter().map(|column| {
        PyResult::Ok(match column {
            Column::Numbers(name, numbers) => (name, Values::Numbers(numbers.to_vec(py)?)),
            Column::Names(name, names, rows, codes) => {
                let cells = izip!(rows.to_vec(py)?, codes.to_vec(py)?);
                let cells =
                    cells.filter_map(|(row, code)| row.try_into().ok().zip(code.try_into().ok()));
                (name, Values::Names { names, cells: cells.collect() })
            }
        })
    });
    Ok(Columns { rows, columns: each.try_collect()? })
}

#[pyclass(frozen, module = "oyster._native")]
pub struct Classifier(oyster::Classifier, Edges);

#[pymethods]
impl Classifier {
    #[new]
    fn new(text: String, edges: Edges) -> PyResult<Self> {
        Ok(Self(oyster::Classifier::parse(text, &taxonomy(&edges)?).map_err(invalid)?, edges))
    }

    fn __getnewargs__(&self) -> (&str, Edges) {
        (self.0.text(), self.1.clone())
    }

    /// The last column has the classes.
    #[staticmethod]
    fn fit(
        py: Python,
        given: Vec<Column>,
        weights: PyBuffer<f64>,
        edges: Edges,
        run: &Run,
    ) -> PyResult<Self> {
        let (weights, categories) = (weights.to_vec(py)?, taxonomy(&edges)?);
        let columns = columns(py, weights.len(), given)?;
        let table = TableFile {
            target: columns.columns.last().map(|own| own.0.clone()),
            path: "the table".into(),
            ..TableFile::default()
        };
        let fitted = run.perform(py, None, move |learner| {
            let dataset = table
                .of_columns(&columns, &weights, &categories, &mut Vec::new())
                .map_err(invalid)?;
            drop(columns);
            let learned = learner.learn(&dataset).map_err(invalid)?;
            oyster::Classifier::new(&learned.model, &dataset, &categories).map_err(invalid)
        });
        Ok(Self(fitted?, edges))
    }

    /// What clauses call the columns with these headings.
    #[staticmethod]
    fn names(headings: Vec<String>) -> Vec<String> {
        headings.iter().enumerate().map(|(position, own)| column_name(position, own)).collect()
    }

    fn text(&self) -> &str {
        self.0.text()
    }

    fn columns(&self) -> Vec<String> {
        self.0.columns().to_vec()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.0.class(name)
    }

    /// Doubles, row after row.
    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        rows: usize,
        given: Vec<Column>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let columns = columns(py, rows, given)?;
        let all = py.detach(|| self.0.probabilities(&columns)).map_err(invalid)?;
        PyByteArray::new_with(py, size_of_val(&all[..]), |bytes| {
            izip!(bytes.as_chunks_mut().0, &all)
                .for_each(|(bytes, own)| *bytes = own.to_ne_bytes());
            Ok(())
        })
    }

    /// Whether each row of `clauses` holds of one row of a table.
    fn holding(&self, py: Python, given: Vec<Column>) -> PyResult<Vec<bool>> {
        let covers = self.0.covers(&columns(py, 1, given)?).map_err(invalid)?;
        let of_class = |name: &String| self.0.class(name).into_iter().flat_map(|own| &covers[own]);
        let users = self.0.model().0.users().keys();
        Ok(users
            .flat_map(|own| [true].into_iter().chain(of_class(own).map(|cover| cover[0])))
            .collect())
    }

    fn clauses(&self) -> Vec<ClauseRow> {
        let (model, ontology) = self.0.model();
        clause_rows(model, ontology)
    }

    fn export(&self) -> String {
        let (model, ontology) = self.0.model();
        oyster::prolog::export(ontology, model, [])
    }
}
