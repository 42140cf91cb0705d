//! Writes the tables of a dataset.

use std::borrow::Cow;

use itertools::{Itertools, chain, izip};

use super::table::{list_cell, tsv};
use crate::dataset::{Dataset, Feedback};
use crate::taxonomy::{Concept, Taxonomy};

/// The name and the text of each file of the dataset's folder.
pub fn dataset_tables(dataset: &Dataset) -> Vec<(String, String)> {
    let log = &dataset.queries;
    let queries =
        log.users().flat_map(|user| log.queries(user).map(move |query| [user.to_owned(), query]));
    let tables = [
        ("categories", taxonomy_table(&dataset.ontology().categories)),
        ("types", taxonomy_table(&dataset.ontology().types)),
        ("documents", documents_table(dataset)),
        ("feedback", feedback_table(dataset, &dataset.feedback)),
        ("relations", super::relations::relations_table(dataset)),
        ("queries", tsv(chain([["user", "query"].map(String::from)], queries))),
    ];
    let filled = tables.into_iter().filter(|(_, text)| text.lines().nth(1).is_some());
    filled.map(|(name, text)| (format!("{name}.tsv"), text)).collect()
}

/// A row for each edge. A concept's first row has its label and keywords.
fn taxonomy_table<C: Concept>(taxonomy: &Taxonomy<C>) -> String {
    let rows = taxonomy.concepts().flat_map(|concept| {
        let (id, mut keywords) = (taxonomy.id(concept), list_cell(taxonomy.keywords(concept)));
        let mut label = Some(taxonomy.label(concept)).filter(|&label| label != id);
        taxonomy.parents(concept).iter().map(move |&parent| {
            let (label, keywords) =
                (label.take().unwrap_or_default(), std::mem::take(&mut keywords));
            [id, concept_cell(taxonomy, parent), label, &keywords].map(String::from)
        })
    });
    tsv(chain([[C::KIND, "parent", "label", "keywords"].map(String::from)], rows))
}

fn documents_table(dataset: &Dataset) -> String {
    let ontology = dataset.ontology();
    let rows = dataset.documents().flat_map(|document| {
        let cells = document.facts.iter().map(|f| {
            (concept_cell(&ontology.types, f.ty), concept_cell(&ontology.categories, f.category))
        });
        let cells = cells.pad_using(1, |_| ("", "")).enumerate();
        cells.map(move |(row, (ty, category))| {
            [document.name, ty, category, if row == 0 { document.title } else { "" }]
        })
    });
    tsv(chain([["document", "type", "category", "title"]], rows))
}

/// A feedback table. It has only the columns that it needs.
pub fn feedback_table(dataset: &Dataset, feedback: &Feedback) -> String {
    let is_weighted = feedback.values().flatten().any(|label| label.weight != 1.0);
    let is_needed = [true, true, true, is_weighted, !dataset.aspects.is_empty()];
    let rows = feedback.iter().flat_map(|(user, labels)| {
        labels.iter().map(|label| {
            let (document, aspect) =
                (dataset.document(label.document).name, dataset.aspect(label).unwrap_or_default());
            [
                user.into(),
                document.into(),
                sign(label.liked).into(),
                label.weight.to_string().into(),
                aspect.into(),
            ]
        })
    });
    let rows = chain([["user", "document", "label", "weight", "aspect"].map(Cow::from)], rows);
    tsv(rows
        .map(|row| izip!(row, is_needed).filter_map(|(cell, is_needed)| is_needed.then_some(cell))))
}

/// How tables write a label or a verdict.
pub fn sign(liked: bool) -> &'static str {
    if liked { "+" } else { "-" }
}

/// How tables write a concept: by its id, and the top as an empty cell.
pub(crate) fn concept_cell<C: Concept>(taxonomy: &Taxonomy<C>, concept: C) -> &str {
    if concept == C::TOP { "" } else { taxonomy.id(concept) }
}
