//! Words of text, and wording that messages share.

use std::borrow::Cow;

/// `1 like`, `2 likes`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The runs of letters and digits, in lower case. `c++` and `c#` keep their marks.
pub fn words(mut text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    std::iter::from_fn(move || {
        let start = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let unmarked = start.trim_start_matches(char::is_alphanumeric);
        let marked = unmarked.trim_start_matches(['+', '#']);
        // In `cheap+flights` the mark is a space.
        text = if marked.starts_with(char::is_alphanumeric) { unmarked } else { marked };
        let word = &start[..start.len() - text.len()];
        let is_plain = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        (!word.is_empty()).then(|| if is_plain { word.into() } else { word.to_lowercase().into() })
    })
}

/// What follows the last `#` or `/` of an IRI.
pub(crate) fn local_name(iri: &str) -> &str {
    iri.trim_end_matches('/').rsplit(['#', '/']).next().unwrap_or(iri)
}

/// Parses an option's value.
pub(crate) fn non_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or("it must be a number of at least 0")
}

/// Likewise.
pub(crate) fn share(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("it must be a number from 0 to 1")
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_lose_case_and_punctuation() {
        let words = Vec::from_iter(super::words("\"Cheap+flights\" KÖLN, C++ x-ray #1"));
        assert_eq!(words, ["cheap", "flights", "köln", "c++", "x", "ray", "1"]);
    }
}
