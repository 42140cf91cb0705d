//! Lists of paths such as `a.b.c`, `A > B` or `A :: B`, each perhaps after an id.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Outline;
use crate::formats::Error;
use crate::formats::files::content_lines;

/// As they are found, and as ids spell them.
const SEPARATORS: [(&str, &str); 4] = [("::", " :: "), (">", " > "), ("/", "/"), (".", ".")];
const HEADINGS: [&str; 7] = ["id", "description", "path", "category", "type", "name", "label"];
const MAX_STEPS: usize = 100;

/// A concept without an id of its own has its path as its id, and its last step as its label.
///
/// False if the text is no list of paths, and so perhaps a table with the wrong header.
pub(super) fn read(text: &str, outline: &mut Outline) -> Result<bool, Error> {
    let lines = content_lines(text).filter(|(_, line)| line.contains(char::is_alphanumeric));
    let is_heading =
        |line: &str| line.split_whitespace().all(|word| HEADINGS.contains(&&*word.to_lowercase()));
    let lines = lines
        .enumerate()
        .filter(|&(rank, (_, line))| rank > 0 || !is_heading(line))
        .map(|(_, line)| line)
        .collect_vec();
    let is_usual = |count: usize| 2 * count > lines.len();
    if let Some(&(line, found)) =
        lines.iter().find(|(_, line)| line.contains("->") || is_section(line))
    {
        return Err(outline.error(
            line,
            "a whole path such as A > B, and no arrow or section number",
            found,
        ));
    }
    let has_paths =
        lines.iter().any(|(_, line)| SEPARATORS.iter().any(|(mark, _)| line.contains(mark)));
    let has_ids =
        has_paths && is_usual(lines.iter().filter(|(_, line)| split_id(line).is_some()).count());
    let entries = lines.iter().map(|&(line, text)| {
        match split_id(text).filter(|_| has_ids || text.contains('\t')) {
            Some((id, path)) => (line, Some(id), path),
            None => (line, None, text),
        }
    });
    let entries = entries.collect_vec();
    let having = |marks: &[&str]| {
        entries.iter().filter(|(.., path)| marks.iter().any(|mark| path.contains(mark))).count()
    };
    // Names have slashes and dots of their own, so those separate only where most lines have them.
    let separator =
        SEPARATORS.into_iter().enumerate().find(|&(rank, (mark, _))| match having(&[mark]) {
            count if rank < 2 => count > 0,
            count => 2 * count >= lines.len() && !is_usual(having(&[",", ";", ". "])),
        });
    let is_table = separator.is_none() && (text.contains('\t') || is_usual(having(&[",", ";"])));
    if entries.is_empty() || is_table || having(&["\t"]) > 0 {
        return Ok(false);
    }
    let indent = |line: &&str| line.starts_with("  ") || line.starts_with("- ");
    if let (None, Some((line, found))) = (
        separator,
        (1..).zip(text.lines()).find(|(_, line)| indent(line) && !line.trim().is_empty()),
    ) {
        return Err(outline.error(
            line,
            "a whole path such as A > B, and no indented outline",
            found,
        ));
    }
    let (mark, spelling) = separator.map_or(("\n", ""), |(_, separator)| separator);

    let mut paths = Vec::new();
    let mut ids = FxHashMap::default();
    for (line, id, path) in entries {
        let steps = path.trim_matches('/').split(mark).map(str::trim).collect_vec();
        if steps.contains(&"") || steps.len() > MAX_STEPS {
            return Err(outline.error(
                line,
                "a path of at most 100 steps, none of them empty",
                path,
            ));
        }
        if id.is_some_and(|id| *ids.entry(steps.join(spelling)).or_insert(id) != id) {
            return Err(outline.error(line, "one id for each path", path));
        }
        paths.push((line, steps));
    }
    for (line, steps) in paths {
        let mut parent = None;
        for end in 1..=steps.len() {
            let path = steps[..end].join(spelling);
            let id = ids.get(&path).map_or(path, |&id| id.to_owned());
            outline.concept(&id, steps[end - 1]);
            if let Some(parent) = parent.replace(id.clone()) {
                outline.edge(id, parent, Some(line));
            }
        }
    }
    Ok(true)
}

/// An id stands before a tab or ` : `, or is a number before a space, a comma or a dash.
fn split_id(line: &str) -> Option<(&str, &str)> {
    let word = line.split(char::is_whitespace).next()?;
    let rest = &line[word.len()..];
    let marked = rest
        .trim_start_matches(' ')
        .strip_prefix('\t')
        .or_else(|| rest.trim_start().strip_prefix(": "));
    let numbered = || {
        let (id, rest) =
            line.split_at(line.find(|c: char| !c.is_ascii_digit()).filter(|&end| end > 0)?);
        let rest = rest.strip_prefix([' ', ',', ';'])?.trim_start();
        (!rest.starts_with(['>', ':'])).then(|| (id, rest.strip_prefix("- ").unwrap_or(rest)))
    };
    marked
        .map(|path| (word, path))
        .or_else(numbered)
        .map(|(id, path)| (id, path.trim().trim_matches('"')))
}

/// Whether it starts like `1.2 Name`.
fn is_section(line: &str) -> bool {
    let number = line.split_once([' ', '\t']).map_or("", |(first, _)| first);
    number.contains('.')
        && number.chars().all(|c| c.is_ascii_digit() || c == '.')
        && !line.contains(['>', ':'])
}
