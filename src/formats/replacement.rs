//! Writes files and folders whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::RwLock;

use itertools::Itertools;

use super::Error;

/// Read-locked while a temporary file exists.
static WRITING: RwLock<()> = RwLock::new(());

/// Waits until no temporary file is left, and lets no write start until `then` returns.
pub fn between_writes(then: impl FnOnce()) {
    let _none = WRITING.write();
    then();
}

/// Writes a file so that it has either its old contents or all of the new ones.
///
/// A link is followed and permissions are kept. A [stream](is_stream) is appended to.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let written = match is_stream(path) {
        true => File::options().append(true).open(path).and_then(|mut own| own.write_all(contents)),
        false => replace(path, contents),
    };
    written.map_err(|error| Error::new(path, None, error))
}

/// Whether it is a device, a pipe, or a descriptor such as `/dev/fd/3`, whatever that leads to.
pub fn is_stream(path: &Path) -> bool {
    let names_descriptor = |path: &Path| {
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        folder.is_some_and(|own| Path::new("/dev/fd").canonicalize().is_ok_and(|fd| fd == own))
    };
    fs::metadata(path).is_ok_and(|old| !old.is_file())
        || names_descriptor(path)
        || path.read_link().is_ok_and(|target| names_descriptor(&target))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let _writing = WRITING.read();
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    // Created like any new file, and not private as temporary files are.
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(&target)?;
    sync_folder(folder)
}

/// Puts files of these names and texts into a folder, once all of them are written.
///
/// A folder that exists stays the same folder, with its permissions and its other files.
pub fn write_folder(path: &Path, files: &[(String, String)]) -> Result<(), Error> {
    let write = || {
        let _writing = WRITING.read();
        let target = std::path::absolute(path)?;
        let nearest = target.ancestors().find(|folder| folder.is_dir()).unwrap_or(&target);
        let drafts = tempfile::tempdir_in(nearest)?;
        let draft = |number: usize| drafts.path().join(number.to_string());
        for (number, (_, text)) in files.iter().enumerate() {
            let mut file = File::create_new(draft(number))?;
            file.write_all(text.as_bytes()).and_then(|()| file.sync_all())?;
        }
        let paths = files.iter().map(|(name, _)| target.join(name)).collect_vec();
        for (number, path) in paths.iter().enumerate() {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            fs::rename(draft(number), path)?;
        }
        let folders = paths.iter().flat_map(|path| path.ancestors().skip(1));
        folders.filter(|folder| folder.starts_with(nearest)).unique().try_for_each(sync_folder)
    };
    write().map_err(|error: io::Error| Error::new(path, None, error))
}

/// A new name survives a crash only once its folder is synced. Windows has no such call.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
