//! Opening and replacing files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::{Cause, Error};

/// The bytes of a file, or of standard input for `-`, unzipped if it ends in `.gz` and turned into
/// UTF-8 if it starts with a byte order mark.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    let mut bytes: Box<dyn Read + Send> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|e| Error::new(path, None, e))?),
    };
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        bytes = Box::new(MultiGzDecoder::new(bytes));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(decoder.utf8_passthru(true).strip_bom(true).build(bytes)))
}

/// The whole text of a file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: usize) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|e| Error::new(path, None, e))? > limit {
        let what = "the file's size in bytes";
        return Err(Error::new(path, None, Cause::Limit { what, limit }));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        Error::new(path, Some(line), Cause::Encoding)
    })
}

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
        let mut draft = tempfile::tempdir_in(target.parent().unwrap_or(&target))?;
        for (name, text) in files {
            let file = draft.path().join(name);
            fs::create_dir_all(file.parent().unwrap_or(&file))?;
            fs::write(file, text)?;
        }
        fs::rename(draft.path(), target).map(|()| draft.disable_cleanup(true))
    };
    create().map_err(|error: io::Error| Error::new(path, None, error))
}
