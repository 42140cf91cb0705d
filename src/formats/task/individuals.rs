//! The individuals of an RDF file: their classes are sorts, and their properties relations.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use itertools::{Itertools, chain};
use oxrdf::{
    Term, Triple,
    vocab::{rdf, rdfs, xsd},
};

use crate::dataset::{Dataset, Label};
use crate::formats::relations::{Object, relate};
use crate::formats::{Cause, Error, Note, Notes, files};
use crate::formats::{files::content_lines, taxonomy::Syntax};
use crate::logic::{Fact, Ontology};
use crate::taxonomy::{Concept, TOP, Taxonomy};
use crate::text::local_name;

const MAX_BYTES: usize = 1 << 30;
/// Whose labels the lists are.
const USER: &str = "target";
/// RDF, RDFS and OWL.
const VOCABULARIES: [&str; 3] = [
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "http://www.w3.org/2000/01/rdf-schema#",
    "http://www.w3.org/2002/07/owl#",
];

pub(super) fn read(
    path: &Path,
    lists: Option<&[PathBuf; 2]>,
    notes: &mut Vec<Note>,
) -> Result<Dataset, Error> {
    let (text, mut triples) = (files::read_text(path, MAX_BYTES)?, Vec::new());
    let syntax = Syntax::of(path, &text)?;
    let syntax = syntax.ok_or_else(|| {
        Error::new(path, None, Cause::unexpected("Turtle, RDF/XML or JSON-LD", "another format"))
    })?;
    syntax.parse(path, &text, |Triple { subject, predicate, object }| {
        triples.push((Term::from(subject), predicate, object))
    })?;
    let names = Names::new(triples.iter().flat_map(|(a, _, b)| [a, b]));

    let (mut edges, mut members, mut rows, mut own_notes) =
        (Vec::new(), Vec::new(), Vec::new(), Notes::new(path));
    let is_own = |term: &Term| matches!(term, Term::NamedNode(own) if !is_vocabulary(own.as_str()));
    for (subject, predicate, object) in &triples {
        let (from, to) = (names.of(subject), names.of(object));
        if *predicate == rdf::TYPE {
            let is_individual = is_own(object) || matches!(&*to, "NamedIndividual" | "Thing");
            members.extend(is_individual.then(|| (from, is_own(object).then_some(to))));
        } else if *predicate == rdfs::SUB_CLASS_OF && is_own(subject) && is_own(object) {
            edges.extend((from != to).then_some((from, to)));
        } else if !is_vocabulary(predicate.as_str()) {
            let object = match object {
                Term::Literal(own) if own.datatype() == xsd::STRING => Object::Name(to),
                Term::Literal(_) => Object::parsed(&to),
                _ => Object::Name(to),
            };
            rows.push((local_name(predicate.as_str()).to_owned(), from, object));
        } else if let name @ ("subPropertyOf" | "inverseOf" | "equivalentClass" | "sameAs") =
            local_name(predicate.as_str())
        {
            own_notes.count(&format!("nothing is inferred from {name}"), 1, &from);
        }
    }
    let classes = members.iter().filter_map(|(_, class)| Some((class.clone()?, TOP.to_owned())));
    let categories =
        Taxonomy::from_edges(chain(edges, classes)).map_err(|own| Error::new(path, None, own))?;
    let mut dataset = Dataset::new(Ontology { types: Taxonomy::default(), categories });
    let unclassified = rows.iter().map(|(_, from, _)| (from.clone(), None));
    for (name, class) in BTreeSet::from_iter(chain(members, unclassified)) {
        let category = class.and_then(|own| dataset.ontology().categories.get(&own));
        dataset.classify(&name, category.map(|category| Fact { ty: Concept::TOP, category }));
    }
    for (list, liked) in lists.into_iter().flatten().zip([true, false]) {
        for (line, item) in content_lines(&files::read_text(list, MAX_BYTES)?) {
            let name = names.of_iri(item.trim_matches(['<', '>', '"', ',']));
            let document = dataset.find(name).map_err(|own| Error::new(list, Some(line), own))?;
            dataset.label(USER, Label::new(document, liked));
        }
    }
    notes.extend(own_notes);
    relate(&mut dataset, rows);
    Ok(dataset)
}

fn is_vocabulary(iri: &str) -> bool {
    VOCABULARIES.iter().any(|own| iri.starts_with(own))
}

/// How many IRIs end in each local name. One that is alone goes by that name.
struct Names<'a>(HashMap<&'a str, usize>);

impl<'a> Names<'a> {
    fn new(terms: impl Iterator<Item = &'a Term>) -> Self {
        let iris = terms.filter_map(|own| {
            if let Term::NamedNode(own) = own { Some(own.as_str()) } else { None }
        });
        Self(iris.unique().filter(|own| !is_vocabulary(own)).counts_by(local_name))
    }

    fn of_iri<'i>(&self, iri: &'i str) -> &'i str {
        if self.0.get(local_name(iri)).is_some_and(|&count| count > 1) {
            iri
        } else {
            local_name(iri)
        }
    }

    fn of(&self, term: &Term) -> String {
        match term {
            Term::NamedNode(own) => self.of_iri(own.as_str()).to_owned(),
            Term::Literal(own) => own.value().to_owned(),
            other => other.to_string(),
        }
    }
}
