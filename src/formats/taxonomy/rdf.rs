//! SKOS concept schemes, and the named classes of OWL and RDFS.

use itertools::{Itertools, chain};
use oxrdf::Literal;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rdf_graph::{Graph, Naming, Node, OBO};
use super::{Outline, Syntax, outline::PART_OF_NOTE};
use crate::formats::{Cause, Error, Reading};
use crate::text::local_name;

/// The most steps through class expressions, for each edge in the file.
const STEPS: usize = 100;

/// Reads the SKOS concepts and the classes. A concept's id is the last part of its IRI, unless another
/// concept has that too.
pub(super) fn read(
    text: &str,
    syntax: Syntax,
    reading: &Reading,
    outline: &mut Outline,
) -> Result<(), Error> {
    let (mut graph, language) = (Graph::default(), &reading.language);
    syntax.parse(outline.path, text, |triple| graph.add(triple))?;
    graph.unfold_lists();
    outline.allows_cycles = true;
    for &(restriction, property) in &graph.properties {
        let is_part_of = matches!(local_name(&graph.iris[property]), "BFO_0000050" | "part_of");
        match graph.fillers.get(&restriction).filter(|_| is_part_of) {
            Some(&whole) if reading.part_of => graph.owl.edges.push((restriction, whole)),
            Some(&whole) => graph.left_out.push((PART_OF_NOTE, whole)),
            None => graph.left_out.push(("restrictions on properties were left out", property)),
        }
    }
    graph.left_out.iter().for_each(|&(text, node)| outline.notes.count(text, 1, &graph.iris[node]));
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
    let limit = Cause::Limit {
        what: "the number of steps through class expressions, for each edge,",
        limit: STEPS,
    };
    let edges = named_edges(&graph).ok_or_else(|| Error::new(outline.path, None, limit))?;
    let linked = FxHashSet::from_iter(edges.iter().flat_map(|&(a, b)| [a, b]));
    // Beside SKOS concepts, a class without an edge only describes them.
    let has_skos = !graph.skos.concepts.is_empty() || !graph.skos.edges.is_empty();
    let ends = graph.owl.edges.iter().map(|own| &own.0);
    let (classes, lone): (Vec<Node>, Vec<Node>) = chain(&graph.owl.concepts, ends)
        .unique()
        .filter(|&&own| graph.is_own(own))
        .partition(|own| !has_skos || linked.contains(own));
    lone.iter().for_each(|&own| {
        outline.notes.count("classes that describe the concepts were left out", 1, &graph.iris[own])
    });
    let all = chain!(
        graph.skos.concepts.iter().copied(),
        classes,
        edges.iter().flat_map(|&(a, b)| [a, b])
    );
    let (deprecated, concepts): (Vec<Node>, Vec<Node>) =
        all.filter(|&own| graph.is_own(own)).unique().partition(|c| graph.deprecated.contains(c));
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
        keywords.for_each(|(.., text)| outline.keyword(id(node), text));
        if let Some(name) = graph.iris[node].strip_prefix(OBO) {
            outline.alias(id(node), &name.replacen('_', ":", 1));
        }
    }
    let current = FxHashSet::from_iter(concepts);
    for (node, old) in graph.old_ids.iter().filter(|own| current.contains(&own.0)) {
        outline.alias(id(*node), old);
    }
    for (old, successor) in graph.successors.iter().filter(|own| graph.deprecated.contains(&own.0))
    {
        let spellings = [successor.clone(), format!("{OBO}{}", successor.replace(':', "_"))];
        let found = spellings.iter().find_map(|own| graph.iris.get_index_of(own));
        if let Some(new) = found.filter(|own| current.contains(own)) {
            let old = local_name(&graph.iris[*old]);
            [old, &old.replacen('_', ":", 1)].iter().for_each(|own| outline.alias(id(new), own));
        }
    }
    for &(child, parent) in edges.iter().filter(|(a, b)| current.contains(a) && current.contains(b))
    {
        outline.edge(id(child).to_owned(), id(parent).to_owned(), None);
    }
    Ok(())
}

/// The edges between named concepts, also by way of class expressions. `None` if that takes too long.
fn named_edges(graph: &Graph) -> Option<Vec<(Node, Node)>> {
    let all = chain(&graph.skos.edges, &graph.owl.edges).copied();
    let (mut above, mut edges) = (FxHashMap::<Node, Vec<Node>>::default(), Vec::new());
    all.clone().for_each(|(low, high)| above.entry(low).or_default().push(high));
    let mut steps = STEPS * all.clone().count();
    for start in all.map(|own| own.0).unique().filter(|&own| graph.is_own(own)) {
        let (mut open, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        while let Some(node) = open.pop() {
            for &next in above.get(&node).into_iter().flatten() {
                steps = steps.checked_sub(1)?;
                if seen.insert(next) {
                    open.extend(graph.is_blank(next).then_some(next));
                    edges.extend(graph.is_own(next).then_some((start, next)));
                }
            }
        }
    }
    Some(edges)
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
