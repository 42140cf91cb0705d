//! One clause as text, for exploring the operators.

use super::reader::{parse, parse_model};
use crate::dataset::Target;
use crate::formats::{Cause, Error};
use crate::logic::{Body, Ontology};
use crate::model::Model;
use crate::prolog::Notation;

/// A body, with the predicate that it defines unless it is about a document `D`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The predicate of its head.
    pub target: Option<Target>,
    /// Its body.
    pub body: Body,
}

impl Rule {
    /// Reads `head(A, B) :- goals`, or the goals of a clause about `D` alone.
    pub fn parse(text: &str, ontology: &Ontology) -> Result<Self, Error> {
        let text = text.trim().trim_end_matches('.');
        let has_head = parse(&format!("{text} ."))
            .is_ok_and(|own| own.iter().any(|own| !own.goals.is_empty()));
        let head = if has_head { "" } else { "pinterest(u, 1, D) :- " };
        let model = parse_model(&format!("{head}{text} .\noyster_model(2)."), ontology);
        let model = model.map_err(|own| Error {
            path: "clause".into(),
            line: None,
            column: None,
            ..own
        })?;
        match Vec::from_iter(model.bodies())[..] {
            [body] => Ok(Self { target: model.target.clone(), body: body.clone() }),
            _ => Err(Error::new(
                "clause".as_ref(),
                None,
                Cause::unexpected("one clause", "another number"),
            )),
        }
    }

    /// The text that [`Rule::parse`] reads.
    pub fn text(&self, ontology: &Ontology) -> String {
        let mut model = Model::default();
        model.target = self.target.clone();
        Notation::new(ontology, &model).rule(&self.body)
    }
}
