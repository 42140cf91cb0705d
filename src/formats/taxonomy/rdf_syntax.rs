//! Triples from Turtle, RDF/XML and JSON-LD, as they are published.

use std::path::Path;

use oxjsonld::JsonLdParser;
use oxrdf::Triple;
use oxrdfxml::RdfXmlParser;
use oxttl::TurtleParser;
use rustc_hash::FxHashMap;

use crate::formats::files::content_lines;
use crate::formats::{Cause, Error};

/// What relative IRIs start from. It is never opened.
const BASE: &str = "file:///";
/// Entities abbreviate namespaces. Long ones could expand a small file past all memory.
const MAX_ENTITY: usize = 500;

#[derive(Clone, Copy)]
pub(in crate::formats) enum Syntax {
    Turtle,
    Xml,
    JsonLd,
}

impl Syntax {
    /// `None` if the text is no ontology. One in a syntax that we do not read is an error.
    pub fn of(path: &Path, text: &str) -> Result<Option<Self>, Error> {
        let (first, start) =
            (content_lines(text).next().map_or("", |own| own.1), format!("{text:.10000}"));
        let is_json = first.starts_with(['{', '[']);
        let other = match () {
            () if first.starts_with("Prefix(") || first.starts_with("Ontology(") => {
                "OWL's functional syntax"
            }
            () if first.starts_with("Prefix:") || first.starts_with("Ontology:") => {
                "OWL's Manchester syntax"
            }
            () if start.contains("<Ontology") && !start.contains(":RDF") => "OWL/XML",
            () if is_json && ["\"@id\"", "\"@context\""].iter().any(|own| start.contains(own)) => {
                return Ok(Some(Self::JsonLd));
            }
            () if is_json && start.contains("\"graphs\"") => "OBO Graphs JSON",
            () => return Ok(Self::of_line(first)),
        };
        let advice = format!(
            "this is {other}, which oyster does not read; save it as Turtle in Protégé, or with `robot convert --input FILE --output FILE.ttl`"
        );
        Err(Error::new(path, None, Cause::Ambiguous(advice)))
    }

    /// By the first line that is no comment.
    fn of_line(line: &str) -> Option<Self> {
        let start = line.split_whitespace().next()?;
        let is_directive = ["prefix", "base"]
            .iter()
            .any(|word| start.trim_start_matches('@').eq_ignore_ascii_case(word));
        match start {
            _ if is_directive && line.contains('<') || start.starts_with("_:") => {
                Some(Self::Turtle)
            }
            _ if start.starts_with('<') && start.contains('>') && start.contains(['/', '#']) => {
                Some(Self::Turtle)
            }
            _ => start.starts_with('<').then_some(Self::Xml),
        }
    }

    pub fn parse(
        self,
        path: &Path,
        text: &str,
        mut found: impl FnMut(Triple),
    ) -> Result<(), Error> {
        let fail = |line, error: &dyn std::fmt::Display| {
            Error::new(path, line, Cause::Syntax(error.to_string()))
        };
        match self {
            Self::Turtle => {
                let parser = TurtleParser::new()
                    .lenient()
                    .with_base_iri(BASE)
                    .map_err(|e| fail(None, &e))?;
                let mut triples = parser.for_slice(text);
                triples
                    .try_for_each(|triple| triple.map(&mut found))
                    .map_err(|e| fail(Some(e.location().start.line as usize + 1), &e.message()))
            }
            // Without a loader, a context at another address is an error and is never fetched.
            Self::JsonLd => {
                let parser = JsonLdParser::new()
                    .lenient()
                    .with_base_iri(BASE)
                    .map_err(|e| fail(None, &e))?;
                let mut quads = parser.for_slice(text);
                quads
                    .try_for_each(|quad| quad.map(|own| found(own.into())))
                    .map_err(|e| fail(e.location().map(|own| own.start.line as usize + 1), &e))
            }
            Self::Xml => {
                // The ACM classification writes `lang` for `xml:lang`.
                let text =
                    with_safe_entities(path, text)?.replace("Label lang=", "Label xml:lang=");
                let parser = RdfXmlParser::new()
                    .lenient()
                    .with_base_iri(BASE)
                    .map_err(|e| fail(None, &e))?;
                let mut triples = parser.for_slice(&text);
                triples.try_for_each(|triple| triple.map(&mut found)).map_err(|e| {
                    let read = text.bytes().take(triples.buffer_position() as usize);
                    fail(Some(read.filter(|&byte| byte == b'\n').count() + 1), &e)
                })?;
                // The parser takes the end of a download that broke off for the end of the document.
                let is_whole = text.rsplit("</").next().is_some_and(|end| {
                    end.split('>').next().is_some_and(|tag| tag.trim().ends_with("RDF"))
                });
                let is_broken = text.contains("<rdf:RDF") && !is_whole;
                if is_broken { Err(fail(None, &"the file ends before </rdf:RDF>")) } else { Ok(()) }
            }
        }
    }
}

/// Refuses entities that are external or too long, and gives the parser the quotes that it needs.
fn with_safe_entities(path: &Path, text: &str) -> Result<String, Error> {
    let mut parts = text.split("<!ENTITY");
    let (mut safe, mut lengths) =
        (parts.next().unwrap_or_default().to_owned(), FxHashMap::default());
    for part in parts {
        let declared = part.find(['"', '\'']).and_then(|start| {
            let (value, rest) = part[start + 1..].split_once(&part[start..=start])?;
            Some((part[..start].trim(), value, rest))
                .filter(|(name, ..)| !name.contains(char::is_whitespace))
        });
        let external = || {
            Cause::unexpected(
                "an entity with its text, since no other file is read",
                "another kind",
            )
        };
        let (name, value, rest) = declared.ok_or_else(|| Error::new(path, None, external()))?;
        let nested = value.split('&').skip(1).filter_map(|own| lengths.get(own.split(';').next()?));
        let length = value.len() + nested.sum::<usize>();
        if length > MAX_ENTITY {
            return Err(Error::new(
                path,
                None,
                Cause::Limit { what: "an entity's length in bytes", limit: MAX_ENTITY },
            ));
        }
        lengths.insert(name, length);
        safe += &format!("<!ENTITY {name} \"{}\"{rest}", value.replace('"', "&quot;"));
    }
    Ok(safe)
}
