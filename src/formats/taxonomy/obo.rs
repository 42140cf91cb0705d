//! The OBO flat file format: its terms, the is-a edges that they entail, names, synonyms and old ids.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::outline::{Outline, PART_OF_NOTE};
use crate::formats::Error;
use crate::formats::files::content_lines;

pub(super) fn read(text: &str, part_of: bool, outline: &mut Outline) -> Result<(), Error> {
    let lines = content_lines(text).filter(|(_, line)| !line.starts_with('!')).collect_vec();
    let stanzas = lines.chunk_by(|_, (_, next)| !next.starts_with('['));
    let (mut ids, mut edges, mut replaced) = (FxHashSet::default(), Vec::new(), Vec::new());
    outline.allows_cycles = true;
    for stanza in stanzas.filter(|stanza| stanza[0].1 == "[Term]") {
        let pairs = stanza[1..].iter().map(|&(line, text)| {
            let (tag, value) =
                text.split_once(':').ok_or_else(|| outline.error(line, "tag: value", text))?;
            Ok((tag.trim(), (line, unescape(value.trim(), tag.trim() == "synonym"))))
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
            replaced.extend(
                values("replaced_by").exactly_one().map(|(_, new)| (id.clone(), new.clone())),
            );
            continue;
        }
        outline.concept(id, values("name").next().map_or("", |(_, name)| name));
        for (tag, (line, value)) in &pairs {
            let [up, down] =
                [(id, value), (value, id)].map(|(low, high)| (low.clone(), high.clone(), *line));
            match (*tag, value.split_once(char::is_whitespace)) {
                ("synonym", _) => outline.keyword(id, value),
                ("alt_id", _) => outline.alias(id, value),
                // An intersection's term without a relation is its genus.
                ("is_a", _) | ("intersection_of", None) => edges.push(up),
                ("union_of", _) => edges.push(down),
                ("equivalent_to", _) => edges.extend([up, down]),
                ("relationship" | "intersection_of", Some(("part_of" | "BFO:0000050", whole))) => {
                    match part_of {
                        true => edges.push((id.clone(), whole.trim().to_owned(), *line)),
                        false => outline.notes.count(PART_OF_NOTE, *line, id),
                    }
                }
                ("relationship" | "intersection_of", _) => {
                    outline.notes.count("other relationships were left out", *line, value)
                }
                _ => {}
            }
        }
        ids.insert(id.clone());
    }
    replaced
        .iter()
        .filter(|own| ids.contains(&own.1))
        .for_each(|(old, new)| outline.alias(new, old));
    for (child, parent, line) in edges {
        match ids.contains(&child) && ids.contains(&parent) {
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

/// The value before its modifiers and comment, or the quoted text that it starts with.
fn unescape(value: &str, is_quoted: bool) -> String {
    let quoted = value.strip_prefix('"').filter(|_| is_quoted);
    let (value, ends) =
        quoted.map_or((value, &[" !", "\t!", " {", "\t{"][..]), |rest| (rest, &["\""]));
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
