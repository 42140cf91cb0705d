//! The comment by which a model file shows that nobody has edited it.

use flate2::Crc;

const OPENING: &str = "% Checksum of this model as it was learned: ";

/// The text of a model that holds nobody's own work, with a last line that says so.
pub fn with_checksum(text: String) -> String {
    let line = line(&text);
    format!("{text}\n{line}\n")
}

pub(super) fn has_valid_checksum(text: &str) -> bool {
    text.trim_end().rsplit_once('\n').is_some_and(|(rest, last)| last == line(rest))
}

/// Line ends and empty lines make no difference.
fn line(text: &str) -> String {
    let mut crc = Crc::new();
    text.lines().for_each(|line| crc.update(line.trim_end().as_bytes()));
    format!("{OPENING}{:08x}", crc.sum())
}
