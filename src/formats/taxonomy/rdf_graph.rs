//! What the triples of SKOS, RDFS and OWL say of concepts.

use indexmap::IndexSet;
use oxrdf::{Literal, Term, Triple};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

const VOCABULARIES: [(&str, &str); 8] = [
    ("skos", "http://www.w3.org/2004/02/skos/core#"),
    ("xl", "http://www.w3.org/2008/05/skos-xl#"),
    ("rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    ("rdfs", "http://www.w3.org/2000/01/rdf-schema#"),
    ("owl", "http://www.w3.org/2002/07/owl#"),
    ("dct", "http://purl.org/dc/terms/"),
    ("oboInOwl", "http://www.geneontology.org/formats/oboInOwl#"),
    ("obo", OBO),
];
pub(super) const OBO: &str = "http://purl.obolibrary.org/obo/";

pub(super) type Node = usize;

#[derive(Default)]
pub(super) struct Hierarchy {
    pub concepts: Vec<Node>,
    /// From below to above. In OWL either end may be a class expression, which is a blank node.
    pub edges: Vec<(Node, Node)>,
}

/// The best kind of name first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    Preferred,
    Plain,
    Alternative,
}

#[derive(Default)]
pub(super) struct Graph {
    /// A blank node's starts with `_:`.
    pub iris: IndexSet<String, FxBuildHasher>,
    pub skos: Hierarchy,
    pub owl: Hierarchy,
    pub names: FxHashMap<Node, Vec<(Naming, Literal)>>,
    /// In SKOS-XL a name is a node, which has the text.
    pub name_nodes: Vec<(Node, Naming, Node)>,
    pub deprecated: FxHashSet<Node>,
    pub old_ids: Vec<(Node, String)>,
    /// Each deprecated concept with its successor, an IRI or an id.
    pub successors: Vec<(Node, String)>,
    /// Each restriction's property, and the class of which it asks for some value.
    pub properties: Vec<(Node, Node)>,
    pub fillers: FxHashMap<Node, Node>,
    /// What else there is that is no is-a edge, each with an example.
    pub left_out: Vec<(&'static str, Node)>,
    /// Each class with a list, and whether it is the intersection of that or else the union.
    combinations: Vec<(Node, Node, bool)>,
    firsts: FxHashMap<Node, Node>,
    rests: FxHashMap<Node, Node>,
}

impl Graph {
    pub fn add(&mut self, Triple { subject, predicate, object }: Triple) {
        let Some(property) = abbreviate(predicate.as_str()) else { return };
        let naming = match property {
            ("skos" | "xl", "prefLabel") => Some(Naming::Preferred),
            ("rdfs", "label") | ("xl", "literalForm") => Some(Naming::Plain),
            ("skos" | "xl", "altLabel" | "hiddenLabel") => Some(Naming::Alternative),
            ("oboInOwl", name) => name.ends_with("Synonym").then_some(Naming::Alternative),
            _ => None,
        };
        let node = self.intern(&subject.into());
        match (naming, property, object) {
            (Some(naming), _, Term::Literal(text)) => {
                self.names.entry(node).or_default().push((naming, text))
            }
            (_, ("obo", "IAO_0100001") | ("dct", "isReplacedBy"), other) => {
                self.successors.push((node, text_of(&other)))
            }
            (_, ("oboInOwl", "hasAlternativeId"), id) => self.old_ids.push((node, text_of(&id))),
            (_, ("owl", "deprecated"), value) if matches!(&*text_of(&value), "true" | "1") => {
                _ = self.deprecated.insert(node)
            }
            (_, _, Term::Literal(_)) => {}
            (naming, _, other) => {
                let other = self.intern(&other);
                self.name_nodes.extend(naming.map(|own| (node, own, other)));
                self.relate(node, property, other);
            }
        }
    }

    fn relate(&mut self, node: Node, property: (&str, &str), other: Node) {
        match property {
            ("rdf", "type") => match abbreviate(&self.iris[other]) {
                Some(("skos", "Concept")) => self.skos.concepts.push(node),
                Some(("owl" | "rdfs", "Class")) => self.owl.concepts.push(node),
                _ => {}
            },
            ("skos", "topConceptOf") => self.skos.concepts.push(node),
            ("skos", "hasTopConcept") => self.skos.concepts.push(other),
            ("skos", "broader" | "broaderTransitive" | "broadMatch") => {
                self.skos.edges.push((node, other))
            }
            ("skos", "narrower" | "narrowerTransitive" | "narrowMatch") => {
                self.skos.edges.push((other, node))
            }
            ("skos", "related" | "relatedMatch" | "closeMatch" | "exactMatch") => self
                .left_out
                .push(("links between related or matching concepts were left out", node)),
            ("rdfs", "subClassOf") => self.owl.edges.push((node, other)),
            ("owl", "equivalentClass") => self.owl.edges.extend([(node, other), (other, node)]),
            ("owl", "intersectionOf") => self.combinations.push((node, other, true)),
            ("owl", "unionOf" | "disjointUnionOf") => self.combinations.push((node, other, false)),
            ("owl", "onProperty") => self.properties.push((node, other)),
            ("owl", "someValuesFrom") => _ = self.fillers.insert(node, other),
            ("owl", "imports") => self.left_out.push(("imported ontologies were not read", other)),
            ("rdf", "first") => _ = self.firsts.insert(node, other),
            ("rdf", "rest") => _ = self.rests.insert(node, other),
            _ => {}
        }
    }

    /// Puts an intersection below its members, and a union above them.
    pub fn unfold_lists(&mut self) {
        for &(class, list, is_intersection) in &self.combinations {
            // Taking each cell out ends a list that runs in a circle.
            let cells = std::iter::successors(Some(list), |cell| self.rests.remove(cell));
            for &member in cells.filter_map(|cell| self.firsts.get(&cell)) {
                self.owl.edges.push(if is_intersection {
                    (class, member)
                } else {
                    (member, class)
                });
            }
        }
    }

    pub fn is_blank(&self, node: Node) -> bool {
        self.iris[node].starts_with("_:")
    }

    /// Whether it has a name, and is not of the vocabularies in which ontologies are written.
    pub fn is_own(&self, node: Node) -> bool {
        !self.is_blank(node)
            && !matches!(
                abbreviate(&self.iris[node]),
                Some(("owl" | "rdf" | "rdfs" | "skos" | "xl", _))
            )
    }

    fn intern(&mut self, term: &Term) -> Node {
        self.iris.insert_full(text_of(term)).0
    }
}

fn text_of(term: &Term) -> String {
    match term {
        Term::NamedNode(own) => own.as_str().to_owned(),
        Term::Literal(own) => own.value().to_owned(),
        blank => blank.to_string(),
    }
}

fn abbreviate(iri: &str) -> Option<(&'static str, &str)> {
    VOCABULARIES.iter().find_map(|&(prefix, start)| Some((prefix, iri.strip_prefix(start)?)))
}
