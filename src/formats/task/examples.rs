//! A task's positive and negative examples.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::program::Source;
use crate::dataset::{Dataset, Feedback, Label, Target};
use crate::formats::syntax::{Parser, Term};
use crate::formats::{Cause, Error};
use crate::logic::Ontology;
use crate::logic::relational::{Database, MAX_ARITY, Value};

/// Each ground atom with its label, and where they were read from.
pub(super) struct Examples(Vec<(Term, bool)>, PathBuf);

impl Examples {
    /// A folder's `exs.pl`, a `.pl` file like it, or else the `.f` and `.n` files of the same name.
    pub fn paths(path: &Path) -> Vec<PathBuf> {
        match path.extension().and_then(|own| own.to_str()) {
            _ if path.is_dir() => vec![path.join("exs.pl")],
            Some("pl") => vec![path.to_owned()],
            Some("b" | "f" | "n") => ["f", "n"].map(|own| path.with_extension(own)).into(),
            _ => ["f", "n"].map(|own| path.with_added_extension(own)).into(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let (paths, mut examples) = (Self::paths(path), Vec::<(Term, bool)>::new());
        for path in paths.iter().filter(|own| own.exists() || **own == paths[0]) {
            let source = Source::read(path)?;
            let mut read = || {
                let mut parser = Parser::new(&source.text)?;
                while let Some(sentence) = parser.sentence()? {
                    let (atom, liked) = match sentence.head.parts() {
                        (":-", _) => continue,
                        _ if paths.len() == 2 => (&sentence.head, *path == paths[0]),
                        (wrapper @ ("pos" | "neg"), [atom]) => (atom, wrapper == "pos"),
                        _ => return Err(sentence.head.instead_of("pos(Example) or neg(Example)")),
                    };
                    let (first, own) =
                        (examples.first().map_or(atom, |own| &own.0).parts(), atom.parts());
                    if let Some(wrong) = sentence
                        .goals
                        .first()
                        .or(atom.subterms().find(|own| own.variable().is_some()))
                    {
                        return Err(wrong.instead_of("an example that is a fact without variables"));
                    }
                    if (own.0, own.1.len()) != (first.0, first.1.len()) {
                        return Err(atom.instead_of(&format!(
                            "an example of {}/{}, like the first",
                            first.0,
                            first.1.len()
                        )));
                    }
                    if !(1..=MAX_ARITY).contains(&own.1.len()) {
                        return Err(
                            atom.instead_of(&format!("an example with 1 to {MAX_ARITY} arguments"))
                        );
                    }
                    examples.push((atom.clone(), liked));
                }
                Ok(())
            };
            read().map_err(|mistake| source.error(mistake))?;
        }
        if examples.is_empty() {
            return Err(Error::new(&paths[0], None, Cause::unexpected("examples", "none")));
        }
        Ok(Self(examples, paths[0].clone()))
    }

    fn target(&self) -> Target {
        let (name, arguments) = self.0[0].0.parts();
        Target { name: name.into(), arity: arguments.len() }
    }

    /// A document for each example, named by its text, with the arguments of each.
    pub fn dataset(
        &self,
        test: Option<&Self>,
        database: &mut Database,
    ) -> Result<(Dataset, Target, Vec<Vec<Value>>), Error> {
        let target = self.target();
        if let Some(other) = test.filter(|own| own.target() != target) {
            let cause =
                Cause::unexpected(format!("examples of {target}"), other.target().to_string());
            return Err(Error::new(&other.1, None, cause));
        }
        let mut dataset =
            Dataset::new(Ontology { types: Default::default(), categories: Default::default() });
        let mut arguments = Vec::new();
        for (atom, _) in self.0.iter().chain(test.iter().flat_map(|own| &own.0)) {
            if dataset.classify(&atom.to_string(), []).index() == arguments.len() {
                arguments.push(
                    atom.parts()
                        .1
                        .iter()
                        .map(|own| database.intern(&own.to_string()))
                        .collect_vec(),
                );
            }
        }
        dataset.feedback = self.feedback(&dataset);
        Ok((dataset, target, arguments))
    }

    pub fn feedback(&self, dataset: &Dataset) -> Feedback {
        let labels = self
            .0
            .iter()
            .filter_map(|(atom, liked)| Some(Label::new(dataset.get(&atom.to_string())?, *liked)));
        Feedback::from([(self.target().name.to_string(), labels.collect())])
    }
}
