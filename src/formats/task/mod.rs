//! Relational tasks: Aleph's and Popper's files, and RDF with lists of examples.

mod aleph;
mod examples;
mod individuals;
mod popper;
mod program;
mod rules;
mod sandbox;

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Error, Note};
use crate::dataset::{Dataset, Feedback};
use examples::Examples;
use program::Program;

/// Where a task's files are.
#[derive(Clone, Debug, PartialEq)]
pub enum TaskFiles {
    /// `NAME.b`, beside `NAME.f` and `NAME.n`.
    Aleph(PathBuf),
    /// A folder with `bk.pl`, `exs.pl` and perhaps `bias.pl`.
    Popper(PathBuf),
    /// Turtle or RDF/XML, and lists of the positive and the negative individuals.
    Rdf(PathBuf, Option<[PathBuf; 2]>),
}

impl TaskFiles {
    /// The task that a path names, if it names one.
    pub fn at(path: &Path) -> Option<Self> {
        match path.extension().and_then(|own| own.to_str()).map(str::to_lowercase).as_deref() {
            _ if path.is_dir() => {
                path.join("bk.pl").is_file().then(|| Self::Popper(path.to_owned()))
            }
            Some("b") => Some(Self::Aleph(path.to_owned())),
            Some("owl" | "rdf" | "xml" | "ttl" | "nt" | "n3" | "jsonld") => {
                Some(Self::Rdf(path.to_owned(), None))
            }
            _ => None,
        }
    }

    /// Reads it as a dataset with one user.
    ///
    /// The examples of `test` become documents too, without labels. Each call of a rule gets
    /// `inferences` inferences.
    pub fn read(
        &self,
        test: Option<&Path>,
        inferences: u32,
        notes: &mut Vec<Note>,
    ) -> Result<Dataset, Error> {
        let (mut program, examples) = match self {
            Self::Aleph(path) => (Program::read(path)?, Examples::read(path)?),
            Self::Popper(folder) => {
                (Program::read(&folder.join("bk.pl"))?, Examples::read(folder)?)
            }
            Self::Rdf(path, lists) => return individuals::read(path, lists.as_ref(), notes),
        };
        let test = test.map(Examples::read).transpose()?;
        let (mut dataset, target, arguments) =
            examples.dataset(test.as_ref(), &mut program.database)?;
        let declared = match self {
            Self::Popper(folder) => {
                popper::language(&folder.join("bias.pl"), &mut program, &target, &arguments, notes)?
            }
            _ => aleph::language(&mut program, &target, notes)?,
        };
        let language = declared.unwrap_or_else(|| program.inferred(&target, &arguments));
        dataset.relate(rules::answered(program, language, arguments, target, inferences, notes)?);
        Ok(dataset)
    }

    /// The labels in a file of examples, which [`TaskFiles::read`] was given as its `test`.
    ///
    /// `None` for RDF, whose tests are tables of feedback.
    pub fn read_test(&self, path: &Path, dataset: &Dataset) -> Result<Option<Feedback>, Error> {
        let examples =
            (!matches!(self, Self::Rdf(..))).then(|| Examples::read(path)).transpose()?;
        Ok(examples.map(|own| own.feedback(dataset)))
    }

    /// Every file that is read, with those of `test`.
    pub fn paths(&self, test: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
        let (background, main) = match self {
            Self::Aleph(path) => (path.clone(), path),
            Self::Popper(folder) => (folder.join("bk.pl"), folder),
            Self::Rdf(path, lists) => {
                return Ok(lists
                    .iter()
                    .flatten()
                    .chain([path])
                    .cloned()
                    .chain(test.map(Path::to_owned))
                    .collect());
            }
        };
        let examples = [main.as_path()].into_iter().chain(test).flat_map(Examples::paths);
        let others =
            examples.chain([main.join("bias.pl")]).filter(|own| own.is_file()).collect_vec();
        Ok(Program::read(&background)?
            .sources
            .into_iter()
            .map(|own| own.path)
            .chain(others)
            .collect())
    }
}
