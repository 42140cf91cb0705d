//! The generality order on bodies, and coverage of documents.

use super::{Body, Fact, Ontology};

/// Whether `general` covers every possible document that `specific` covers.
///
/// It does when each of its literals is at or above some literal of `specific`.
pub fn subsumes(ontology: &Ontology, general: &Body, specific: &Body) -> bool {
    (general.literals().iter())
        .all(|high| (specific.literals().iter()).any(|low| low.implies(ontology, high)))
}

/// Whether each literal is proved by some classification of the document.
pub fn covers(ontology: &Ontology, body: &Body, document: &[Fact]) -> bool {
    (body.literals().iter())
        .all(|literal| document.iter().any(|&fact| literal.holds(ontology, fact)))
}
