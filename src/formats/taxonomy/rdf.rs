//! SKOS concept schemes, and the named classes of OWL and RDFS.

use indexmap::IndexSet;
use itertools::Itertools;
use oxrdf::{Literal, NamedOrBlankNode, Term, Triple};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Outline, Syntax};
use crate::formats::Error;

const VOCABULARIES: [(&str, &str); 6] = [
    ("skos", "http://www.w3.org/2004/02/skos/core#"),
    ("xl", "http://www.w3.org/2008/05/skos-xl#"),
    ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
    ("owl", "http://www.w3.org/2002/07/owl#"),
    ("obo", "http://www.geneontology.org/formats/oboInOwl#"),
];

type Node = usize;

#[derive(Default)]
struct Hierarchy {
    concepts: Vec<Node>,
    edges: Vec<(Node, Node)>,
}

/// The best kind of name first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Preferred,
    Plain,
    Alternative,
}

#[derive(Default)]
struct Graph {
    iris: IndexSet<String, FxBuildHasher>,
    skos: Hierarchy,
    owl: Hierarchy,
    names: FxHashMap<Node, Vec<(Naming, Literal)>>,
    /// In SKOS-XL a name is a node, which has the text.
    name_nodes: Vec<(Node, Naming, Node)>,
    deprecated: FxHashSet<Node>,
}

/// Reads the SKOS concepts or, if there are none, the classes. A concept's id is the last part of
/// its IRI, unless another concept has that too.
pub(super) fn read(
    text: &str,
    syntax: Syntax,
    language: &str,
    outline: &mut Outline,
) -> Result<(), Error> {
    let mut graph = Graph::default();
    syntax.parse(outline.path, text, |triple| graph.add(triple))?;
    for &(concept, naming, node) in &graph.name_nodes {
        let texts = graph
            .names
            .get(&node)
            .into_iter()
            .flatten()
            .map(|(_, text)| (naming, text.clone()))
            .collect_vec();
        graph.names.entry(concept).or_default().extend(texts);
    }
    let hierarchy = if graph.skos.concepts.is_empty() { &graph.owl } else { &graph.skos };
    let (deprecated, concepts): (Vec<Node>, Vec<Node>) =
        hierarchy.concepts.iter().unique().partition(|c| graph.deprecated.contains(c));
    deprecated.iter().for_each(|&node| {
        outline.notes.count("deprecated concepts were left out", 1, &graph.iris[node])
    });
    let bearers = concepts.iter().map(|&node| local_name(&graph.iris[node])).counts();
    let id = |node: Node| match local_name(&graph.iris[node]) {
        local if bearers.get(local) == Some(&1) && !matches!(local, "" | "_") => local,
        _ => &graph.iris[node],
    };

    for &node in &concepts {
        let names = graph.names.get(&node).into_iter().flatten();
        let ranked = names.map(|(naming, text)| {
            (*naming == Naming::Alternative, distance(text, language), *naming, text.value().trim())
        });
        let mut ranked = ranked.sorted().peekable();
        let label = ranked.next_if(|&(is_alternative, ..)| !is_alternative);
        outline.concept(id(node), label.map_or("", |(.., text)| text));
        if label.is_some_and(|(_, distance, ..)| distance > FITTING) {
            outline.notes.count(
                "concepts with no label in the chosen --language got another",
                1,
                id(node),
            );
        }
        let keywords = ranked.filter(|&(_, distance, _, text)| {
            distance <= FITTING && label.is_none_or(|l| l.3 != text)
        });
        keywords.for_each(|(.., text)| _ = outline.builder.keyword(id(node), text));
    }
    let edges = hierarchy.edges.iter().filter(|(child, parent)| child != parent);
    for &(child, parent) in
        edges.filter(|(a, b)| !graph.deprecated.contains(a) && !graph.deprecated.contains(b))
    {
        outline.edge(id(child).to_owned(), id(parent).to_owned(), None);
    }
    Ok(())
}

impl Graph {
    fn add(&mut self, Triple { subject, predicate, object }: Triple) {
        let Some(property) = abbreviate(predicate.as_str()) else {
            return;
        };
        let naming = match property {
            ("skos" | "xl", "prefLabel") => Some(Naming::Preferred),
            ("rdfs", "label") | ("xl", "literalForm") => Some(Naming::Plain),
            ("skos" | "xl", "altLabel" | "hiddenLabel") => Some(Naming::Alternative),
            ("obo", name) => name.ends_with("Synonym").then_some(Naming::Alternative),
            _ => None,
        };
        let is_own = |iri: &str| {
            abbreviate(iri).is_none_or(|name| {
                !matches!(name, ("owl", "Thing" | "Nothing") | ("rdfs", "Resource"))
            })
        };
        let (node, is_named) = match &subject {
            NamedOrBlankNode::NamedNode(iri) => (self.intern(iri.as_str()), is_own(iri.as_str())),
            NamedOrBlankNode::BlankNode(blank) => (self.intern(blank.as_str()), false),
        };
        match (naming, object) {
            (Some(naming), Term::Literal(text)) => {
                self.names.entry(node).or_default().push((naming, text))
            }
            (Some(naming), other) => {
                let other = self
                    .intern(other.to_string().trim_start_matches("_:").trim_matches(['<', '>']));
                self.name_nodes.push((node, naming, other));
            }
            (None, Term::Literal(text))
                if property == ("owl", "deprecated") && text.value() == "true" =>
            {
                self.deprecated.insert(node);
            }
            (None, Term::NamedNode(other)) if is_named => {
                self.relate(node, property, other.as_str(), is_own(other.as_str()))
            }
            _ => {}
        }
    }

    fn relate(&mut self, node: Node, property: (&str, &str), iri: &str, is_own: bool) {
        let other = self.intern(iri);
        let (hierarchy, edge) = match (property, abbreviate(iri)) {
            (("rdf", "type"), Some(("skos", "Concept"))) | (("skos", "topConceptOf"), _) => {
                (&mut self.skos, None)
            }
            (("rdf", "type"), Some(("owl" | "rdfs", "Class"))) => (&mut self.owl, None),
            (("skos", "broader"), _) => (&mut self.skos, Some((node, other))),
            (("skos", "narrower"), _) => (&mut self.skos, Some((other, node))),
            (("rdfs", "subClassOf"), _) => (&mut self.owl, is_own.then_some((node, other))),
            _ => return,
        };
        hierarchy.concepts.extend([node].into_iter().chain(edge.map(|_| other)));
        hierarchy.edges.extend(edge);
    }

    fn intern(&mut self, iri: &str) -> Node {
        self.iris.get_index_of(iri).unwrap_or_else(|| self.iris.insert_full(iri.to_owned()).0)
    }
}

fn abbreviate(iri: &str) -> Option<(&'static str, &str)> {
    VOCABULARIES.iter().find_map(|&(prefix, start)| Some((prefix, iri.strip_prefix(start)?)))
}

/// What follows the last `#` or `/`.
pub(in crate::formats) fn local_name(iri: &str) -> &str {
    iri.trim_end_matches('/').rsplit(['#', '/']).next().unwrap_or(iri)
}

/// The greatest [`distance`] of a text in the wanted language.
const FITTING: u8 = 2;

/// The wanted language, a variant of it, no language, English, and then any.
fn distance(text: &Literal, wanted: &str) -> u8 {
    let primary = |tag: &str| tag.split('-').next().unwrap_or_default().to_lowercase();
    match text.language() {
        Some(tag) if tag.eq_ignore_ascii_case(wanted) => 0,
        Some(tag) if primary(tag) == primary(wanted) => 1,
        None => 2,
        Some(tag) if primary(tag) == "en" => 3,
        Some(_) => 4,
    }
}
