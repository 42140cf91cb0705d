//! Learning on from an existing model.

use super::enlarged::Enlarged;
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

/// What one user's search starts from.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    Nothing,
    /// Their own earlier model.
    Own(&'a UserModel),
    /// Someone else's, or a group's.
    Template(&'a UserModel),
}

impl Start {
    pub(super) fn origin(&self, user: &str) -> Origin<'_> {
        let users = self.model.users();
        let template = self.template.as_ref().and_then(|name| users.get(name));
        users
            .get(user)
            .map(Origin::Own)
            .or(template.map(Origin::Template))
            .unwrap_or(Origin::Nothing)
    }
}

impl Origin<'_> {
    /// A user has too few labels to earn a template's clauses. They are pinned for the search,
    /// unless the labels speak against them, and marked as borrowed.
    ///
    /// With `is_plain` the bias will be 1 or -1, so their weights are scaled to keep their verdicts.
    pub fn clauses(
        self,
        Enlarged { evidence, sample, .. }: &Enlarged,
        is_plain: bool,
    ) -> Vec<Clause> {
        let template = match self {
            Self::Nothing => return Vec::new(),
            Self::Own(model) => return model.clauses.clone(),
            Self::Template(model) => model,
        };
        let is_unopposed = |clause: &&Clause| {
            let cover = sample.index().cover(&clause.body);
            let covered = cover.ones().filter_map(|example| evidence.labels.get(example));
            let balance: f64 = covered.map(|l| l.weight * Head::of(l.liked).sign()).sum();
            balance * clause.head.sign() >= 0.0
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
}
