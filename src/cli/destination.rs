//! Where results go, and what they may replace.
//!
//! A result replaces an earlier result. Anything else takes `--force`. The checks come before the
//! work, so that none is wasted.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use same_file::{Handle, is_same_file};

use super::output::print;
use crate::formats::{ModelFile, is_stream, replace_file};
use crate::logic::Ontology;

/// How the exported program, the JSON model, saved predictions and plots begin.
const RESULTS: [&str; 4] = [
    "% ---- Runtime: ISO Prolog",
    "{\n  \"oyster_model\"",
    "user\tdocument\tfold\tscore\tverdict\tlabel\n",
    "<svg width=",
];

#[derive(Args)]
pub struct Overwriting {
    /// Let the output replace what is no earlier result: your data, edits or other files
    #[arg(long, help_heading = None::<&str>)]
    force: bool,
}

impl Overwriting {
    /// For a result that is no model.
    pub fn verify_file(&self, path: &Path, inputs: Vec<PathBuf>) -> Result<()> {
        if self.replaces(path, inputs)? && !is_result(path) {
            return self.refuse(path, "it is no earlier result of this kind");
        }
        Ok(())
    }

    /// For a model that will have the users for whom `is_kept` holds.
    pub fn verify_model(
        &self,
        path: &Path,
        inputs: Vec<PathBuf>,
        ontology: &Ontology,
        is_kept: impl Fn(&str) -> bool,
    ) -> Result<()> {
        if !self.replaces(path, inputs)? || is_result(path) {
            return Ok(());
        }
        let (old, keep) = (ModelFile::read(path).ok(), format!("learn --from {}", path.display()));
        let Some(old) = old.filter(|old| !old.users().is_empty() || old.is_as_learned(ontology))
        else {
            return self.refuse(path, "it is no earlier result, or a model with a mistake in it");
        };
        if !old.is_as_learned(ontology) {
            let reason = format!("it has pins, names or other edits, which {keep} builds on");
            return self.refuse(path, &reason);
        }
        match old.users().into_iter().find(|user| !is_kept(user)) {
            Some(user) => self
                .refuse(path, &format!("it has other users, such as {user:?}, whom {keep} keeps")),
            None => Ok(()),
        }
    }

    /// For several files. `is_own` says whether a folder holds an earlier result.
    pub fn verify_folder(&self, path: &Path, is_own: impl Fn(&Path) -> bool) -> Result<()> {
        ensure!(path != "-", "the output is a folder, which cannot go to standard output");
        ensure!(path.is_dir() || !path.exists(), "{}: the output must be a folder", path.display());
        if path.read_dir().is_ok_and(|mut entries| entries.next().is_some()) && !is_own(path) {
            return self.refuse(path, "the output must be a new or empty folder");
        }
        Ok(())
    }

    pub fn verify_new_folder(&self, path: &Path) -> Result<()> {
        self.verify_folder(path, |_| false)
    }

    /// Whether writing would replace any contents. It fails if writing could not succeed, or would
    /// replace an input.
    fn replaces(&self, path: &Path, inputs: Vec<PathBuf>) -> Result<bool> {
        if path.is_dir() || std::path::absolute(path)?.parent().is_none_or(|own| !own.is_dir()) {
            bail!("{}: the output must be a file in a folder that exists", path.display());
        }
        if is_stream(path) || is_standard_output(path) {
            return Ok(false);
        }
        let mut files = inputs.iter().filter(|input| input.is_file());
        if files.any(|input| is_same_file(input, path).unwrap_or_default()) {
            self.refuse(path, "the output would replace an input")?;
        }
        Ok(path.metadata().is_ok_and(|old| old.len() > 0))
    }

    fn refuse(&self, path: &Path, reason: &str) -> Result<()> {
        ensure!(self.force, "{}: {reason}; --force writes there all the same", path.display());
        Ok(())
    }
}

/// Writes a file, or standard output if there is no path or the path names it.
pub fn write(path: Option<&Path>, text: &str) -> Result<()> {
    match path.filter(|path| !is_standard_output(path)) {
        Some(path) => Ok(replace_file(path, text.as_bytes())?),
        None => print(text),
    }
}

/// Makes Ctrl-C wait for a file that is being written, so that no temporary one stays behind.
#[cfg(unix)]
pub fn defer_interrupts() -> Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::{iterator::Signals, low_level::emulate_default_handler};

    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    let end = |signal| crate::formats::between_writes(|| _ = emulate_default_handler(signal));
    std::thread::spawn(move || signals.forever().for_each(end));
    Ok(())
}

fn is_standard_output(path: &Path) -> bool {
    // Opening a named pipe would wait for a writer.
    let opened =
        || Some(path).filter(|path| path.is_file()).and_then(|p| Handle::from_path(p).ok());
    path == "-"
        || path == "/dev/stdout"
        || opened().is_some_and(|own| Handle::stdout().ok() == Some(own))
}

fn is_result(path: &Path) -> bool {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(100).read_to_end(&mut start));
    RESULTS.iter().any(|own| start.starts_with(own.as_bytes()))
}
