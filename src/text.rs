//! Wording that messages and comments share.

/// `1 like`, `2 likes`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
