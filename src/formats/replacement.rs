//! Writes files and folders whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::Error;

/// Writes a file so that it has either its old contents or all of the new ones.
///
/// A link is followed and permissions are kept. A device or a pipe is written to directly.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<(), Error> {
    replace(path, contents).map_err(|error| Error::new(path, None, error))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    // Created like any new file, and not private as temporary files are.
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}

/// Makes a folder with files of these names and texts: all of them, or none.
///
/// The folder must be new or empty, so that nothing is overwritten.
pub fn create_folder(path: &Path, files: &[(String, String)]) -> Result<(), Error> {
    let create = || {
        let target = std::path::absolute(path)?;
        let parent = target.parent().unwrap_or(&target);
        let mut draft = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent))?;
        for (name, text) in files {
            let file = draft.path().join(name);
            fs::create_dir_all(file.parent().unwrap_or(&file))?;
            fs::write(file, text)?;
        }
        fs::rename(draft.path(), target).map(|()| draft.disable_cleanup(true))
    };
    create().map_err(|error: io::Error| Error::new(path, None, error))
}
