//! Opening files, and reading their text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Take};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use unicode_normalization::UnicodeNormalization;

use super::{Cause, Error};

/// Text shrinks about fivefold, and a very regular log thirtyfold.
const MAX_EXPANSION: u64 = 200;
/// A smaller result may have expanded any amount.
const HARMLESS_BYTES: u64 = 1 << 26;

/// The [`decoded`] bytes of a file, or of standard input for `-`.
pub(super) fn open(
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<Box<dyn Read + Send>, Error> {
    let fail = |error| Error::new(path, None, error);
    let source: Box<dyn Read + Send> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(fail)?)
    };
    decoded(source, encoding).map_err(fail)
}

/// Unzips what is gzip, and turns into UTF-8 what has a byte order mark or else an `encoding`.
pub(super) fn decoded(
    source: Box<dyn Read + Send>,
    encoding: Option<&'static Encoding>,
) -> io::Result<Box<dyn Read + Send>> {
    let mut source = BufReader::new(source);
    let bytes: Box<dyn Read + Send> = match source.fill_buf()? {
        [0x1f, 0x8b, ..] => {
            Box::new(Unzipped { decoder: MultiGzDecoder::new(source.take(u64::MAX)), written: 0 })
        }
        _ => Box::new(source),
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(
        decoder
            .encoding(encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes),
    ))
}

/// Refuses a small file that expands into a huge one.
struct Unzipped<R> {
    decoder: MultiGzDecoder<Take<R>>,
    written: u64,
}

impl<R: BufRead> Read for Unzipped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer)?;
        self.written += length as u64;
        let read = u64::MAX - self.decoder.get_ref().limit();
        match self.written > HARMLESS_BYTES.max(MAX_EXPANSION * read) {
            true => Err(io::Error::other(format!(
                "the gzip data expands past the limit of {MAX_EXPANSION} times its size"
            ))),
            false => Ok(length),
        }
    }
}

/// The whole text of a file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: usize) -> Result<String, Error> {
    read_encoded(path, limit, None)
}

/// The same for a file that may be in another encoding.
pub(super) fn read_encoded(
    path: &Path,
    limit: usize,
    encoding: Option<&'static Encoding>,
) -> Result<String, Error> {
    whole_text(path, open(path, encoding)?, limit)
}

/// The same for a file that is open already.
pub(super) fn whole_text(path: &Path, source: impl Read, limit: usize) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = source.take(limit as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|e| Error::new(path, None, e))? > limit {
        let what = "the file's size in bytes";
        return Err(Error::new(path, None, Cause::Limit { what, limit }));
    }
    if bytes.contains(&0) {
        return Err(Error::new(path, None, Cause::Encoding));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        Error::new(path, Some(line), Cause::Encoding)
    })
}

/// Evens out what looks the same: accents with or after their letter, and special spaces.
pub(super) fn tidy(text: &str) -> Cow<'_, str> {
    let visible = text.nfc().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}'));
    if text.is_ascii() {
        text.into()
    } else {
        visible.map(|c| if c == '\u{a0}' { ' ' } else { c }).collect()
    }
}

/// The numbers and trimmed texts of the lines that are neither blank nor `#` comments.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '`']))
}
