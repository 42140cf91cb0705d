//! Learning on from an existing model.

use super::evidence::Evidence;
use crate::logic::covers;
use crate::model::{Clause, Head, Model};

/// A model to start from. Its pinned clauses, its chosen names and its rejections stay, and so do
/// the users who are not learned again.
#[derive(Clone, Debug)]
pub struct Start {
    /// The model.
    pub model: Model,
    /// One of its users, such as a group, from whom those start that it lacks.
    pub template: Option<String>,
}

impl Start {
    /// A newcomer has too few labels to earn the template's clauses. They are pinned for the
    /// search, unless the labels speak against them, and marked as borrowed.
    pub(super) fn clauses(&self, evidence: &Evidence) -> Vec<Clause> {
        if let Some(own) = self.model.users().get(evidence.user) {
            return own.clauses.clone();
        }
        let dataset = evidence.dataset;
        let is_unopposed = |clause: &&Clause| {
            let labels = evidence.labels.iter();
            let covered = labels.filter(|l| {
                covers(dataset.ontology(), &clause.body, dataset.document(l.document).facts)
            });
            covered.map(|l| l.weight * Head::of(l.liked).sign() * clause.head.sign()).sum::<f64>()
                >= 0.0
        };
        let template = self.template.as_ref().and_then(|name| self.model.users().get(name));
        let clauses = template.iter().flat_map(|model| &model.clauses).filter(is_unopposed);
        clauses.map(|clause| Clause { pinned: true, borrowed: true, ..clause.clone() }).collect()
    }
}
