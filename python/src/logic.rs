//! Taxonomies, and the operators on clauses that are written as text.

use std::path::PathBuf;

use itertools::Itertools;
use oyster::formats::{Reading, Rule};
use oyster::logic::{self, Body};
use oyster::taxonomy::{Category, Concept, Taxonomy, TaxonomyBuilder};
use pyo3::prelude::*;

use crate::invalid;

/// Each concept with a parent, and its label.
pub type Edges = Vec<(String, String, String)>;

pub fn taxonomy<C: Concept>(edges: &Edges) -> PyResult<Taxonomy<C>> {
    let mut builder = TaxonomyBuilder::default();
    edges.iter().for_each(|(id, parent, label)| _ = builder.edge(id, parent).label(id, label));
    builder.build().map_err(invalid)
}

#[pyfunction]
pub fn read_taxonomy(path: PathBuf) -> PyResult<Edges> {
    let read =
        oyster::formats::read_taxonomy::<Category>(&path, &Reading::default(), &mut Vec::new());
    let read = &read.map_err(invalid)?;
    let edges = read.concepts().flat_map(|own| {
        read.parents(own).iter().map(move |&parent| {
            [read.id(own), read.id(parent), read.label(own)].map(String::from).into()
        })
    });
    Ok(edges.collect())
}

/// Any text as a Prolog atom.
#[pyfunction]
pub fn atom(text: &str) -> String {
    oyster::prolog::Atom(text).to_string()
}

#[pyclass(frozen, module = "oyster._native")]
pub struct Ontology(pub logic::Ontology);

#[pymethods]
impl Ontology {
    #[new]
    fn new(categories: Edges, types: Edges) -> PyResult<Self> {
        Ok(Self(logic::Ontology { types: taxonomy(&types)?, categories: taxonomy(&categories)? }))
    }

    fn subsumes(&self, py: Python, general: String, specific: String) -> PyResult<bool> {
        let (bodies, _) = self.parse(&[general, specific])?;
        Ok(py.detach(|| logic::subsumes(&self.0, &bodies[0], &bodies[1])))
    }

    fn lgg(&self, py: Python, a: String, b: String) -> PyResult<String> {
        let (bodies, write) = self.parse(&[a, b])?;
        Ok(write(py.detach(|| logic::lgg(&self.0, &bodies[0], &bodies[1]))))
    }

    fn reduce(&self, py: Python, clause: String) -> PyResult<String> {
        let (bodies, write) = self.parse(&[clause])?;
        Ok(write(py.detach(|| logic::reduce(&self.0, &bodies[0]))))
    }

    fn truncations(&self, clause: String) -> PyResult<Vec<String>> {
        let (bodies, write) = self.parse(&[clause])?;
        Ok(logic::truncations(&self.0, &bodies[0]).into_iter().map(write).collect())
    }

    fn intra_construct(&self, clauses: Vec<String>) -> PyResult<Option<String>> {
        let (bodies, write) = self.parse(&clauses)?;
        Ok(logic::intra_construct(&self.0, &bodies.iter().collect_vec()).map(write))
    }
}

impl Ontology {
    /// The bodies of clauses with one head, and the way to write another under it.
    fn parse(&self, texts: &[String]) -> PyResult<(Vec<Body>, impl Fn(Body) -> String + use<'_>)> {
        let rules: Vec<_> =
            texts.iter().map(|own| Rule::parse(own, &self.0)).try_collect().map_err(invalid)?;
        let target = rules.iter().map(|own| own.target.clone()).all_equal_value();
        let target = target.map_err(|_| {
            invalid("give one clause or more, all with the same predicate in the head")
        })?;
        let write = move |body| Rule { target: target.clone(), body }.text(&self.0);
        Ok((rules.into_iter().map(|own| own.body).collect(), write))
    }
}
