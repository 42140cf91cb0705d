//! Takes passwords and tokens out of links, since a dataset gets passed on.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;
use url::{Url, form_urlencoded};

/// Each match is taken out, and its one group that took part is the secret.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"[^\s/:@]*:([^\s/]+)@",
        r"[\w.-]*(?:password|passwd|passphrase|pwd|secret|token|apikey|sess(?:ion)?id|signature|credential)[\w.\[\]-]*=([^\s&;#]*)",
        r"\b(?:[\w.-]*[_.-])?(?:pass|pw|key|auth|authorization|jwt|sig|sid|session)=([^\s&;#]*)",
        r"\b(?:password|passwd|passphrase|pwd|pw) *[:=] *(\S+)",
    ];
    Regex::new(&format!("(?i){}", patterns.join("|"))).expect("the patterns are valid")
});

/// A shorter secret would match parts of ordinary words.
const SHORTEST: usize = 4;

/// The link's address and title without any secret that either holds.
pub(super) fn without_secrets(mut url: Url, title: &str) -> (Url, String) {
    let source = format!("{url} {}", decoded(url.as_str()));
    let found = SECRET.captures_iter(&source).filter_map(|own| own.iter().skip(1).flatten().next());
    let secrets = found.map(|secret| secret.as_str()).filter(|secret| secret.len() >= SHORTEST);
    let title = secrets.fold(scrubbed(title), |title, secret| title.replace(secret, ""));

    _ = url.set_username("").and(url.set_password(None));
    url.set_path(SECRET.replace_all(url.path(), "").to_string().trim_end_matches(';'));
    let [query, fragment] = [url.query(), url.fragment()].map(|part| {
        let kept = part?.split('&').filter(|pair| !SECRET.is_match(&decoded(pair)));
        Some(kept.collect_vec().join("&")).filter(|kept| !kept.is_empty())
    });
    url.set_query(query.as_deref());
    url.set_fragment(fragment.as_deref());
    (url, title)
}

/// A word that hides a secret behind percent signs goes whole.
fn scrubbed(text: &str) -> String {
    let plain = SECRET.replace_all(text, "");
    plain.split_whitespace().filter(|word| !SECRET.is_match(&decoded(word))).join(" ")
}

fn decoded(text: &str) -> String {
    let pairs = form_urlencoded::parse(text.as_bytes());
    pairs.map(|(key, value)| if value.is_empty() { key } else { key + "=" + value }).join("&")
}
