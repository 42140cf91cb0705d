//! Reads the links of a browser's bookmark export, or of a homepage.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use scraper::{ElementRef, Html};
use url::Url;

use super::{Cause, Error, Note, Notes, Text, files, secrets::without_secrets};

const MAX_BYTES: usize = 1 << 28;
const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];
const MAX_FOLDERS: usize = 32;
/// The folders that browsers make, which say nothing of what is in them.
const BUILT_IN_FOLDERS: [&str; 6] = [
    "bookmarks",
    "bookmarks bar",
    "bookmarks menu",
    "other bookmarks",
    "mobile bookmarks",
    "favorites",
];
/// Where the bookmarks lead that Firefox comes with.
const BUILT_IN_PAGES: [&str; 6] = [
    "/firefox/central",
    "/firefox/help",
    "/firefox/customize",
    "/products/firefox",
    "/contribute",
    "/about",
];

/// A text for each web address, of the link's words, tags, description, folders and path.
///
/// The browser's own entries and a page's navigation are left out, and counted in notes.
pub fn read_links(path: &Path, notes: &mut Vec<Note>) -> Result<Vec<Text>, Error> {
    let source = files::read_text(path, MAX_BYTES)?;
    let is_export = format!("{source:.200}").to_lowercase().contains("netscape-bookmark-file");
    let (page, mut own_notes) = (Html::parse_document(&source), Notes::new(path));
    let (mut links, mut heading) = (IndexMap::<String, Text>::new(), None);
    let mut folders = IndexMap::new();
    for element in page.root_element().descendent_elements() {
        match element.value().name() {
            name if HEADINGS.contains(&name) => {
                heading = topic(element).filter(|_| !is_export || name != "h1")
            }
            "dl" if is_export => _ = folders.insert(element.id(), heading.take()),
            "a" => match (element.attr("href"), address(element)) {
                (None, _) => {}
                (Some(href), None) => own_notes.count(
                    "the browser's own entries and links within the site were left out",
                    1,
                    // What follows may hold a password.
                    href.split_inclusive([':', '?', '#', ';']).next().unwrap_or_default(),
                ),
                (_, Some(url)) => {
                    let (url, title) = without_secrets(url, &element.text().join(""));
                    let around = element
                        .ancestors()
                        .take(3 * MAX_FOLDERS)
                        .filter_map(|above| folders.get(&above.id())?.as_deref());
                    let context = around
                        .chain(heading.as_deref())
                        .chain(element.attr("tags"))
                        .chain(element.attr("title"));
                    let rest = format!(
                        "{}\n{}\n{}",
                        context.format(". "),
                        description(element),
                        percent_decode_str(url.path()).decode_utf8_lossy()
                    );
                    let link = Text::new(url.as_str(), &title, &rest);
                    links
                        .entry(link.name.clone())
                        .and_modify(|first| first.body += &format!("\n{}", link.body))
                        .or_insert(link);
                }
            },
            _ => {}
        }
    }
    notes.extend(own_notes);
    let none = || Error::new(path, None, Cause::unexpected("HTML with links to web pages", "none"));
    Some(links.into_values().collect_vec()).filter(|links| !links.is_empty()).ok_or_else(none)
}

fn topic(heading: ElementRef) -> Option<String> {
    let is_built_in = heading.value().attrs().any(|(name, _)| name.ends_with("_folder"));
    let text = heading.text().join("");
    (!is_built_in && !BUILT_IN_FOLDERS.contains(&text.trim().to_lowercase().as_str()))
        .then_some(text)
}

fn address(link: ElementRef) -> Option<Url> {
    let url = Url::parse(link.attr("href")?.trim())
        .ok()
        .filter(|url| url.scheme().starts_with("http"))?;
    let is_built_in =
        matches!(url.host_str()?, "www.mozilla.org" | "www.mozilla.com" | "support.mozilla.org")
            && (BUILT_IN_PAGES.iter().any(|page| url.path().trim_end_matches('/').ends_with(page))
                || url.query().is_some_and(|query| query.contains("default-bookmarks")));
    let mut above = link.ancestors().take(3 * MAX_FOLDERS).filter_map(ElementRef::wrap);
    (!is_built_in && !above.any(|own| matches!(own.value().name(), "nav" | "footer")))
        .then_some(url)
}

/// The text beside a link in a list item, or in the definition after it.
fn description(link: ElementRef) -> String {
    let item = link.parent().and_then(ElementRef::wrap);
    let described = item.and_then(|item| match item.value().name() {
        "li" => Some(item),
        "dt" => item
            .next_siblings()
            .find_map(ElementRef::wrap)
            .filter(|next| next.value().name() == "dd"),
        _ => None,
    });
    described
        .iter()
        .flat_map(|own| own.children())
        .filter_map(|node| node.value().as_text())
        .map(|text| &**text)
        .join(" ")
}
