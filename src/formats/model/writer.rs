//! Writes a model file.

use rayon::prelude::*;

use super::{schema, version};
use crate::dataset::Dataset;
use crate::model::{Clause, Model, UserModel};
use crate::prolog::{Atom, Notation};
use crate::text::count;

/// The text of a model file. Comments say how many of the user's labels each clause covers.
pub fn model_text(model: &Model, dataset: &Dataset) -> String {
    let dataset = &*crate::formats::with_shares(dataset, &model.shares);
    let notation = Notation::new(dataset.ontology(), model);
    let mut text = format!("oyster_model({}).\n", version(model));
    text.extend(notation.target().map(|own| own + "\n"));
    text.extend(model.schema.iter().flat_map(schema::facts).map(|own| own.2 + "\n"));
    if let Some(name) = &model.background {
        text += &format!("background({}).\n", Atom(name));
    }
    if !model.definitions().is_empty() {
        text.push('\n');
    }
    for (name, definition) in model.definitions() {
        text += &(notation.definition(name, definition) + "\n");
    }
    for class in &model.rejected {
        text += &(notation.rejection(class) + "\n");
    }
    let users = Vec::from_iter(model.users()).into_par_iter();
    text.par_extend(users.map(|(user, model)| user_text(notation, dataset, user, model)));
    text.extend((!model.shares.is_empty()).then_some('\n'));
    text.extend(notation.shares().map(|(_, fact)| fact + "\n"));
    text
}

fn user_text(notation: Notation, dataset: &Dataset, user: &str, model: &UserModel) -> String {
    let mut text = format!("\n{}\n", notation.bias(user, model.bias));
    for clause in &model.clauses {
        text.push('\n');
        text.extend(coverage(dataset, user, clause));
        text += &(notation.clause(user, clause) + "\n");
    }
    text
}

/// The line that says how many of the user's labels a clause covers, if they have any.
pub(super) fn coverage(dataset: &Dataset, user: &str, clause: &Clause) -> Option<String> {
    let (likes, dislikes) = dataset.covered(user, &clause.body);
    let (likes, dislikes) = (count(likes.len(), "like"), count(dislikes.len(), "dislike"));
    (!dataset.labels(user).is_empty()).then(|| format!("% covers {likes}, {dislikes}\n"))
}

/// Whether [`coverage`] wrote a line.
pub(super) fn is_coverage(line: &str) -> bool {
    line.trim_end().replace(|c: char| c.is_ascii_digit() || c == 's', "")
        == "% cover  like,  dilike"
}
