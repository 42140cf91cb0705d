//! The files that the editor saves to.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::formats::{Reading, amended_feedback, replace_file};

/// A file, and what it held when it was last read or written.
struct Watched {
    path: PathBuf,
    contents: Option<Vec<u8>>,
}

pub struct Storage {
    model: Watched,
    feedback: Option<Watched>,
    reading: Reading,
}

impl Storage {
    /// Call it before the files are read, so that no change goes unseen.
    pub fn new(model: PathBuf, feedback: Option<PathBuf>, reading: Reading) -> Self {
        let watched = |path: PathBuf| Watched { contents: fs::read(&path).ok(), path };
        Self { model: watched(model), feedback: feedback.map(watched), reading }
    }

    /// Writes nothing if either file has changed on disk.
    pub(super) fn save(
        &mut self,
        model: String,
        ratings: &BTreeMap<(String, String), bool>,
    ) -> Result<()> {
        let mut writes = vec![(&mut self.model, model.into_bytes())];
        if !ratings.is_empty() {
            let file = self.feedback.as_mut().context(
                "there is no feedback file to save labels in; start with --feedback FILE",
            )?;
            let contents = amended_feedback(&file.path, &self.reading, ratings)?;
            writes.push((file, contents));
        }
        for (Watched { path, contents }, _) in &writes {
            let is_unchanged = fs::read(path).ok() == *contents;
            ensure!(
                is_unchanged,
                "{} has changed on disk, so nothing was saved; restart the editor to work on the new file",
                path.display()
            );
        }
        // Labels first: a model can be learned again.
        for (file, contents) in writes.into_iter().rev() {
            replace_file(&file.path, &contents)?;
            file.contents = Some(contents);
        }
        Ok(())
    }
}
