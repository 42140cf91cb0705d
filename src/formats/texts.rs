//! Reads texts: a folder of plain and HTML files, a table, or search results.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use scraper::{Html, Node};
use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::{Cause, Error, Note, Notes, Reading, files, table::Table};

const MAX_BYTES: usize = 1 << 26;
const MAX_TABLE_BYTES: usize = 1 << 30;
const PLAIN: [&str; 7] = ["txt", "text", "md", "markdown", "rst", "org", "tex"];
const HTML: [&str; 3] = ["html", "htm", "xhtml"];

/// A document that is not yet classified.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    /// Its unique name.
    pub name: String,
    /// Its title, which may be empty.
    pub title: String,
    /// All of its text.
    pub body: String,
}

impl Text {
    /// A text whose body is its title and whatever else is known of it.
    pub fn new(name: &str, title: &str, rest: &str) -> Self {
        Self {
            name: name.to_owned(),
            title: title.split_whitespace().join(" "),
            body: format!("{title}\n\n{rest}"),
        }
    }
}

/// The texts of a folder, of an answer of SearXNG, or of a table with `document` and `title` or `text`.
pub fn read_texts(
    path: &Path,
    reading: &Reading,
    notes: &mut Vec<Note>,
) -> Result<Vec<Text>, Error> {
    if path.is_dir() {
        return read_folder(path, notes)?.collect();
    }
    let reading = &reading.of("");
    let contents = files::read_encoded(path, MAX_TABLE_BYTES, reading.encoding())?;
    if let Ok(results) = parse_results(&contents) {
        return Ok(results);
    }
    let source = Box::new(std::io::Cursor::new(contents));
    let roles: [&[&str]; 2] = [
        &["document", "document", "url", "id", "name"],
        &["text", "text", "abstract", "content", "description", "title"],
    ];
    let (mut table, [name, text]) = Table::over(path, source, reading, roles)?;
    let (title, mut texts) = (table.column(&["title"])?, Vec::new());
    while table.advance()? {
        texts.push(Text::new(
            table.require(name)?,
            table.get(title),
            if text == title { "" } else { table.get(text) },
        ));
    }
    Ok(texts)
}

/// The results in an answer of SearXNG's JSON interface. Those without an address are left out.
pub fn parse_results(json: &str) -> Result<Vec<Text>, serde_json::Error> {
    #[derive(Deserialize)]
    struct Answer {
        results: Vec<Value>,
    }
    let Answer { results } = serde_json::from_str(json)?;
    let texts = results.iter().filter_map(|result| {
        let [title, content] =
            ["title", "content"].map(|key| result[key].as_str().unwrap_or_default());
        Some(Text::new(result["url"].as_str()?, title, content))
    });
    Ok(texts.collect())
}

/// The text and HTML files in and below a folder, named by their paths from there.
///
/// Hidden files are passed over, and files of other kinds are counted in a note.
pub(super) fn read_folder(
    folder: &Path,
    notes: &mut Vec<Note>,
) -> Result<impl Iterator<Item = Result<Text, Error>> + use<>, Error> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let (mut paths, mut other) = (Vec::new(), Notes::new(folder));
    for entry in walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.map_err(|e| Error::new(folder, None, Cause::Io(e.into())))?.into_path();
        if path.is_file() && (is_among(&path, &PLAIN) || is_among(&path, &HTML)) {
            paths.push(path);
        } else if path.is_file() {
            other.count(
                "files that are neither text nor HTML were left out",
                1,
                &path.to_string_lossy(),
            );
        }
    }
    notes.extend(other);
    if paths.is_empty() {
        return Err(Error::new(folder, None, Cause::unexpected("text or HTML files", "none")));
    }
    let folder = folder.to_owned();
    Ok(paths.into_iter().map(move |path: PathBuf| {
        let name =
            path.strip_prefix(&folder).unwrap_or(&path).iter().map(|p| p.display()).join("/");
        let contents = files::read_text(&path, MAX_BYTES)?;
        let (title, body) = if is_among(&path, &HTML) { html(&contents) } else { plain(contents) };
        Ok(Text { name, title: title.split_whitespace().join(" "), body })
    }))
}

fn is_among(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|e| own.eq_ignore_ascii_case(e)))
}

/// The first line serves as the title.
fn plain(text: String) -> (String, String) {
    let title = text.trim_start().lines().next().unwrap_or_default().trim_start_matches('#');
    (format!("{title:.200}"), text)
}

/// The title, and the text that a reader sees, with blank lines between blocks.
fn html(source: &str) -> (String, String) {
    const UNSEEN: [&str; 4] = ["script", "style", "noscript", "template"];
    const INLINE: [&str; 12] =
        ["a", "abbr", "b", "code", "em", "font", "i", "small", "span", "strong", "sub", "sup"];
    let (mut title, mut body) = (String::new(), String::new());
    let page = Html::parse_document(source);
    let is_block = |node: &Node| node.as_element().is_some_and(|e| !INLINE.contains(&e.name()));
    for node in page.tree.root().descendants() {
        if is_block(node.value()) || node.prev_sibling().is_some_and(|n| is_block(n.value())) {
            body += "\n\n";
        }
        let parent = node.parent().and_then(|parent| parent.value().as_element());
        match (node.value(), parent.map_or("", |parent| parent.name())) {
            (Node::Text(text), parent) if !UNSEEN.contains(&parent) => {
                if matches!(parent, "title" | "h1") && title.trim().is_empty() {
                    title = text.to_string();
                }
                body += text;
            }
            _ => {}
        }
    }
    (title, body)
}
