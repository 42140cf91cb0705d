//! Learning on from an existing model.

use super::evidence::Evidence;
use crate::logic::covers;
use crate::model::{Clause, Head, Model, UserModel};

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
    ///
    /// With `is_plain` the bias will be 1 or -1, so their weights are scaled to keep their verdicts.
    pub(super) fn clauses(&self, evidence: &Evidence, is_plain: bool) -> Vec<Clause> {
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
        let Some(template) = self.template_for(evidence.user) else {
            return Vec::new();
        };
        let scale = if is_plain { template.bias.abs().max(0.01) } else { 1.0 };
        let scaled = |clause: &Clause| Clause {
            pinned: true,
            borrowed: true,
            weight: clause.weight / scale,
            ..clause.clone()
        };
        template.clauses.iter().filter(is_unopposed).map(scaled).collect()
    }

    /// The template, if the user is a newcomer.
    pub(super) fn template_for(&self, user: &str) -> Option<&UserModel> {
        self.model
            .users()
            .get(self.template.as_ref()?)
            .filter(|_| !self.model.users().contains_key(user))
    }
}
