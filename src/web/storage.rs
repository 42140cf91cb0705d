//! The files that the editor saves to.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, chain};

use super::draft::Draft;
use crate::dataset::Dataset;
use crate::formats::{ModelFile, Reading, amended_feedback, replace_file};

/// A file, and what it held when it was last read or written.
struct Watched {
    path: PathBuf,
    contents: Option<Vec<u8>>,
}

/// Each save amends the files as they were at the start, so that what is undone leaves no trace.
pub struct Storage {
    model: Watched,
    feedback: Option<Watched>,
    first_model: ModelFile,
    first_feedback: Option<Vec<u8>>,
    reading: Reading,
    /// Whether the latest save failed.
    pub(super) is_blocked: bool,
}

impl Storage {
    /// Call it before the dataset is read, so that no change goes unseen.
    pub fn new(model: &Path, feedback: Option<&Path>, reading: Reading) -> Result<Self> {
        let (model, feedback) = (Watched::new(model), feedback.map(Watched::new));
        let first_feedback = feedback.as_ref().and_then(|own| own.contents.clone());
        let first_model = ModelFile::read(&model.path)?;
        Ok(Self { model, feedback, first_model, first_feedback, reading, is_blocked: false })
    }

    pub fn model_file(&self) -> &ModelFile {
        &self.first_model
    }

    /// Writes nothing if either file has changed on disk. Returns the names of those written.
    pub(super) fn save(&mut self, draft: &Draft, dataset: &Dataset) -> Result<String> {
        self.is_blocked = true;
        let model = draft.model.without_unused_names(dataset.ontology())?;
        let model = (&mut self.model, self.first_model.amended(&model, dataset)?.into_bytes());
        let is_amended =
            self.feedback.as_ref().is_some_and(|own| own.contents != self.first_feedback);
        let feedback = if is_amended || !draft.ratings.is_empty() {
            let missing = "there is no feedback file to save labels in; start with --feedback FILE";
            let (file, first) =
                (self.feedback.as_mut().context(missing)?, self.first_feedback.as_deref());
            let contents = amended_feedback(&file.path, first, &self.reading, &draft.ratings)?;
            Some((file, contents))
        } else {
            None
        };
        // Labels first: a model can be learned again.
        let mut writes = chain(feedback, [model]).collect_vec();
        for (Watched { path, contents }, _) in &writes {
            let is_unchanged = fs::read(path).ok() == *contents;
            ensure!(is_unchanged, "{} has changed on disk, so nothing was saved", path.display());
        }
        for (file, contents) in &mut writes {
            replace_file(&file.path, contents)?;
            file.contents = Some(std::mem::take(contents));
        }
        self.is_blocked = false;
        Ok(writes.iter().map(|(file, _)| file.path.display()).join(" and "))
    }

    /// From now on, saves to new files beside the old ones.
    pub(super) fn turn_to_copies(&mut self, draft: &Draft) {
        let feedback = self.feedback.as_mut().filter(|_| !draft.ratings.is_empty());
        for file in chain([&mut self.model], feedback) {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
            let mut copies =
                (1..).map(|n| file.path.with_file_name(format!("{stem}-copy{n}{extensions}")));
            let path = copies.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
            *file = Watched { path, contents: None };
        }
    }
}

impl Watched {
    fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), contents: fs::read(path).ok() }
    }
}
