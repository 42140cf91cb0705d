//! A dataset's size, and what may be wrong with it.

use itertools::Itertools;

use super::Dataset;
use crate::taxonomy::{Concept, Taxonomy};

const EXAMPLES: usize = 5;

/// One kind of problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// What it is.
    pub what: &'static str,
    /// How often it occurs.
    pub count: usize,
    /// The first few cases.
    pub examples: Vec<String>,
}

impl Dataset {
    /// How many there are of each thing.
    pub fn sizes(&self) -> [(&'static str, usize); 10] {
        let (ontology, labels) = (self.ontology(), self.feedback.values().flatten());
        [
            ("documents", self.documents().len()),
            ("classifications", self.documents().map(|document| document.facts.len()).sum()),
            ("categories", ontology.categories.concepts().len() - 1),
            ("levels of categories", ontology.categories.depth()),
            ("types", ontology.types.concepts().len() - 1),
            ("users", self.feedback.len()),
            ("likes", labels.clone().filter(|label| label.liked).count()),
            ("dislikes", labels.filter(|label| !label.liked).count()),
            ("aspects", self.aspects.len()),
            (
                "users with queries",
                self.queries.users().filter(|user| self.queries.has(user)).count(),
            ),
        ]
    }

    /// The problems that occur. None of them stops learning.
    pub fn problems(&self) -> Vec<Problem> {
        let (mut contradictory, mut repeated, mut inseparable) =
            (Vec::new(), Vec::new(), Vec::new());
        for (user, labels) in &self.feedback {
            let sorted = labels
                .iter()
                .map(|l| (self.document(l.document).facts, l.document, l.liked))
                .sorted_unstable();
            for alike in sorted.collect_vec().chunk_by(|a, b| a.0 == b.0) {
                let case =
                    |labels: &[(_, _, _)]| format!("{user}: {}", self.document(labels[0].1).name);
                for same in alike.chunk_by(|a, b| a.1 == b.1).filter(|same| same.len() > 1) {
                    (if same[0].2 == same[same.len() - 1].2 {
                        &mut repeated
                    } else {
                        &mut contradictory
                    })
                    .push(case(same));
                }
                if alike[0].1 != alike[alike.len() - 1].1
                    && !alike.iter().map(|own| own.2).all_equal()
                {
                    inseparable.push(case(alike));
                }
            }
        }
        let facts = self.documents().flat_map(|document| document.facts);
        let one_class =
            self.feedback.iter().filter(|(_, labels)| labels.iter().map(|l| l.liked).all_equal());
        let silent = self.queries.users().filter(|user| !self.feedback.contains_key(*user));
        let unclassified = self.documents().filter(|document| document.facts.is_empty());
        let ontology = self.ontology();
        let problems = [
            problem("documents that a user both likes and dislikes", contradictory),
            problem("labels that are repeated, and so count more", repeated),
            problem("classifications that a user's like and dislike share in full", inseparable),
            problem("users with labels of one class only", one_class.map(|(user, _)| user)),
            problem("users with queries but no labels", silent),
            problem("documents with no classification", unclassified.map(|document| document.name)),
            problem(
                "categories with no document at or below them",
                unused(&ontology.categories, facts.clone().map(|f| f.category)),
            ),
            problem(
                "types with no document at or below them",
                unused(&ontology.types, facts.map(|f| f.ty)),
            ),
            problem(
                "users whose names differ only in case or punctuation",
                twins(self.feedback.keys().map(String::as_str)),
            ),
            problem(
                "categories whose ids differ only so",
                twins(ontology.categories.concepts().map(|c| ontology.categories.id(c))),
            ),
        ];
        problems.into_iter().filter(|problem| problem.count > 0).collect()
    }
}

fn problem(what: &'static str, cases: impl IntoIterator<Item = impl ToString>) -> Problem {
    let mut cases = cases.into_iter();
    let examples = cases.by_ref().take(EXAMPLES).map(|case| case.to_string()).collect_vec();
    Problem { what, count: examples.len() + cases.count(), examples }
}

fn unused<C: Concept>(
    taxonomy: &Taxonomy<C>,
    named: impl Iterator<Item = C>,
) -> impl Iterator<Item = &str> {
    let mut is_used = vec![false; taxonomy.concepts().len()];
    named.for_each(|concept| is_used[concept.index()] = true);
    for concept in (0..is_used.len()).rev().map(C::from_index) {
        taxonomy
            .parents(concept)
            .iter()
            .for_each(|parent| is_used[parent.index()] |= is_used[concept.index()]);
    }
    taxonomy
        .concepts()
        .skip(1)
        .filter(move |concept| !is_used[concept.index()])
        .map(|concept| taxonomy.name(concept))
}

fn twins<'a>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    names.duplicates_by(|name| crate::text::words(name).join(" "))
}
