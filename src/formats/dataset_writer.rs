//! Writes the tables of a dataset.

use itertools::Itertools;

use super::tsv_cell;
use crate::dataset::{Dataset, Feedback};
use crate::taxonomy::{Concept, Taxonomy};

/// The name and the text of each file of the dataset's folder.
pub fn dataset_tables(dataset: &Dataset) -> Vec<(String, String)> {
    let queries = dataset
        .queries
        .users()
        .flat_map(|user| dataset.queries.queries(user).map(move |query| tsv_row([user, &query])));
    let tables = [
        ("categories", taxonomy_table(&dataset.ontology().categories)),
        ("types", taxonomy_table(&dataset.ontology().types)),
        ("documents", documents_table(dataset)),
        ("feedback", feedback_table(dataset, &dataset.feedback)),
        ("relations", super::relations::relations_table(dataset)),
        ("queries", [tsv_row(["user", "query"])].into_iter().chain(queries).collect()),
    ];
    let filled = tables.into_iter().filter(|(_, text)| text.lines().nth(1).is_some());
    filled.map(|(name, text)| (format!("{name}.tsv"), text)).collect()
}

/// A row for each edge. A concept's first row has its label and keywords.
fn taxonomy_table<C: Concept>(taxonomy: &Taxonomy<C>) -> String {
    let mut text = tsv_row([C::KIND, "parent", "label", "keywords"]);
    for concept in taxonomy.concepts() {
        let (id, mut keywords) = (taxonomy.id(concept), taxonomy.keywords(concept).join("|"));
        let mut label = Some(taxonomy.label(concept)).filter(|&label| label != id);
        for &parent in taxonomy.parents(concept) {
            let (label, keywords) =
                (label.take().unwrap_or_default(), std::mem::take(&mut keywords));
            text += &tsv_row([id, concept_cell(taxonomy, parent), label, &keywords]);
        }
    }
    text
}

fn documents_table(dataset: &Dataset) -> String {
    let ontology = dataset.ontology();
    let mut text = tsv_row(["document", "type", "category", "title"]);
    for document in dataset.documents() {
        let facts = document.facts.iter();
        let cells = facts.map(|f| {
            (concept_cell(&ontology.types, f.ty), concept_cell(&ontology.categories, f.category))
        });
        for (row, (ty, category)) in cells.pad_using(1, |_| ("", "")).enumerate() {
            text +=
                &tsv_row([document.name, ty, category, if row == 0 { document.title } else { "" }]);
        }
    }
    text
}

/// A feedback table. It has only the columns that it needs.
pub fn feedback_table(dataset: &Dataset, feedback: &Feedback) -> String {
    let is_weighted = feedback.values().flatten().any(|label| label.weight != 1.0);
    let is_needed = [true, true, true, is_weighted, !dataset.aspects.is_empty()];
    let row = |cells: [&str; 5]| {
        tsv_row(
            cells
                .into_iter()
                .zip(is_needed)
                .filter_map(|(cell, is_needed)| is_needed.then_some(cell)),
        )
    };
    let mut text = row(["user", "document", "label", "weight", "aspect"]);
    for (user, labels) in feedback {
        for label in labels {
            let (document, weight) =
                (dataset.document(label.document).name, label.weight.to_string());
            text += &row([
                user,
                document,
                sign(label.liked),
                &weight,
                dataset.aspect(label).unwrap_or_default(),
            ]);
        }
    }
    text
}

/// How tables write a label or a verdict.
pub fn sign(liked: bool) -> &'static str {
    if liked { "+" } else { "-" }
}

/// A line of a TSV file.
pub fn tsv_row<S: AsRef<str>>(cells: impl IntoIterator<Item = S>) -> String {
    let cells = cells.into_iter().format_with("\t", |cell, f| f(&tsv_cell(cell.as_ref())));
    format!("{cells}\n")
}

/// How tables write a concept: by its id, and the top as an empty cell.
pub(crate) fn concept_cell<C: Concept>(taxonomy: &Taxonomy<C>, concept: C) -> &str {
    if concept == C::TOP { "" } else { taxonomy.id(concept) }
}
