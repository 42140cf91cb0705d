//! The OBO flat file format: its terms, their `is_a` edges, names and synonyms.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Outline, content_lines};
use crate::formats::Error;

pub(super) fn read(text: &str, outline: &mut Outline) -> Result<(), Error> {
    let lines = content_lines(text).filter(|(_, line)| !line.starts_with('!')).collect_vec();
    let stanzas = lines.chunk_by(|_, (_, next)| !next.starts_with('['));
    let (mut ids, mut edges) = (FxHashSet::default(), Vec::new());
    for stanza in stanzas.filter(|stanza| stanza[0].1 == "[Term]") {
        let pairs = stanza[1..].iter().map(|&(line, text)| {
            let (tag, value) =
                text.split_once(':').ok_or_else(|| outline.error(line, "tag: value", text))?;
            Ok((tag.trim(), (line, unescape(value.trim()))))
        });
        let pairs: Vec<_> = pairs.collect::<Result<_, Error>>()?;
        let values = |wanted: &'static str| {
            pairs.iter().filter(move |(tag, _)| *tag == wanted).map(|(_, own)| own)
        };
        let (line, id) = values("id")
            .next()
            .ok_or_else(|| outline.error(stanza[0].0, "a term with an id", "[Term]"))?;
        if values("is_obsolete").any(|(_, value)| value == "true") {
            outline.notes.count("obsolete terms were left out", *line, id);
            continue;
        }
        outline.concept(id, values("name").next().map_or("", |(_, name)| name));
        values("synonym").for_each(|(_, synonym)| _ = outline.builder.keyword(id, synonym));
        edges.extend(values("is_a").map(|(line, parent)| (id.clone(), parent.clone(), *line)));
        ids.insert(id.clone());
    }
    for (child, parent, line) in edges {
        match ids.contains(&parent) {
            true => outline.edge(child, parent, Some(line)),
            false => outline.notes.count(
                "edges to terms that the file lacks were left out",
                line,
                &parent,
            ),
        }
    }
    Ok(())
}

/// The quoted text that a value starts with, or else the value before its modifiers and comment.
fn unescape(value: &str) -> String {
    let (value, ends) =
        value.strip_prefix('"').map_or((value, &[" !", " {"][..]), |rest| (rest, &["\""]));
    let (mut characters, mut text) = (value.chars(), String::new());
    while !ends.iter().any(|end| characters.as_str().starts_with(end)) {
        match characters.next() {
            Some('\\') => {
                text.extend(characters.next().map(|c| if "nWt".contains(c) { ' ' } else { c }))
            }
            Some(c) => text.push(c),
            None => break,
        }
    }
    text.trim().to_owned()
}
