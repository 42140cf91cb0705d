//! A model file, before its names are looked up.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::reader::{parse, parse_model};
use super::writer::{is_coverage, model_text};
use super::{amendment::amended, checksum::has_valid_checksum};
use crate::dataset::{Dataset, Schema};
use crate::formats::syntax::{Sentence, located};
use crate::formats::{Error, files};
use crate::logic::Ontology;
use crate::model::Model;

const MAX_BYTES: usize = 1 << 30;

/// Reads a model file.
pub fn read_model(path: &Path, ontology: &Ontology) -> Result<Model, Error> {
    ModelFile::read(path)?.model(ontology)
}

/// A model file whose names are not yet looked up.
#[derive(Clone, Debug)]
pub struct ModelFile {
    path: PathBuf,
    text: String,
}

impl ModelFile {
    /// Reads the text.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Ok(Self { path: path.to_owned(), text: files::read_text(path, MAX_BYTES)? })
    }

    /// A file that has this text.
    pub fn of(text: String) -> Self {
        Self { path: "model".into(), text }
    }

    /// Where it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The [background](Model::background) that it states, whose concepts the ontology must have.
    pub fn background(&self) -> Option<String> {
        self.text.contains("background").then(|| self.subjects(&["background"]).pop())?
    }

    /// The [schema](Model::schema) that it states, by which the table has to be read first.
    pub fn schema(&self) -> Result<Option<Schema>, Error> {
        let mut schema = None;
        let declare = |sentence: &Sentence| match sentence.head.parts() {
            (functor @ ("classes" | "column"), arguments)
                if let Some(both) = arguments.as_array() =>
            {
                super::schema::declare(schema.get_or_insert_default(), functor, both)
            }
            _ => Ok(()),
        };
        let read = parse(&self.text).and_then(|sentences| sentences.iter().try_for_each(declare));
        read.map_err(|mistake| located(&self.path, &self.text, mistake))?;
        Ok(schema)
    }

    /// Its users; none if it has a mistake of syntax.
    pub fn users(&self) -> Vec<String> {
        self.subjects(&["bias", "pinterest", "ninterest"])
    }

    /// The model.
    pub fn model(&self, ontology: &Ontology) -> Result<Model, Error> {
        parse_model(&self.text, ontology)
            .map_err(|error| Error { path: self.path.clone(), ..error })
    }

    /// The text of `model`, in which the comments and whatever has not changed are as in this file.
    pub fn amended(&self, model: &Model, dataset: &Dataset) -> Result<String, Error> {
        let dataset = &crate::formats::with_shares(dataset, &model.shares);
        Ok(amended(&self.text, &self.model(dataset.ontology())?, model, dataset))
    }

    /// Whether it holds nobody's own work. Its [checksum](super::with_checksum) shows that or,
    /// without one, that it has no choices and is laid out just as [`model_text`] would.
    pub fn is_as_learned(&self, ontology: &Ontology) -> bool {
        let is_plain = |model: Model| {
            let mut clauses = model.users().values().flat_map(|own| &own.clauses);
            let (coverage, rest): (Vec<_>, Vec<_>) =
                self.text.lines().partition(|l| is_coverage(l));
            coverage.len() == clauses.clone().count()
                && !clauses.any(|clause| clause.pinned)
                && model.rejected.is_empty()
                && model.chosen_names(ontology).next().is_none()
                && model_text(&model, &Dataset::new(ontology.clone())).lines().eq(rest)
        };
        has_valid_checksum(&self.text) || self.model(ontology).is_ok_and(is_plain)
    }

    /// The first arguments of these predicates.
    fn subjects(&self, predicates: &[&str]) -> Vec<String> {
        let sentences = parse(&self.text).unwrap_or_default();
        let heads = sentences.iter().map(|sentence| sentence.head.parts());
        let wanted = heads.filter(|(functor, _)| predicates.contains(functor));
        wanted
            .filter_map(|(_, arguments)| arguments.first()?.name().ok())
            .unique()
            .map_into()
            .collect()
    }
}
