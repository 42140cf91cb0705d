//! What the bitsets claim, and how Prolog can fail to confirm it.

use super::engine::EngineError;
use crate::coverage::{Cover, Index};
use crate::dataset::{Dataset, DocumentId};
use crate::model::{Clause, ModelError, UserModel};

/// Which of some documents each of a user's clauses is said to cover.
#[derive(Clone, Debug)]
pub struct Claim {
    /// Whose clauses they are.
    pub user: String,
    /// The documents in question.
    pub documents: Vec<DocumentId>,
    /// Each clause with the positions in `documents` that it covers.
    pub covers: Vec<(Clause, Cover)>,
}

impl Claim {
    /// What `index` says, whose first entries are `documents`.
    pub fn new(user: &str, model: &UserModel, documents: Vec<DocumentId>, index: &Index) -> Self {
        let covers = model.clauses.iter().map(|c| (c.clone(), index.cover(&c.body)));
        Self { user: user.to_owned(), documents, covers: covers.collect() }
    }

    /// Says anew what the first-order clauses cover, over a dataset with other relations.
    pub fn renew(&mut self, dataset: &Dataset) {
        let index = Index::of(dataset, self.documents.iter().copied());
        let relational = self.covers.iter_mut().filter(|own| own.0.body.is_relational());
        relational.for_each(|(clause, cover)| *cover = index.cover(&clause.body));
    }
}

/// Why a check failed.
#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    /// Prolog contradicts a claim.
    #[error("Prolog finds that clause {clause} of user '{user}' {} document '{document}', but the opposite was claimed", if *claimed { "does not cover" } else { "covers" })]
    Disagreement {
        /// Whose clause it is.
        user: String,
        /// Its position among that user's clauses, from 1.
        clause: usize,
        /// The document's name.
        document: String,
        /// Whether the claim was that it covers the document.
        claimed: bool,
    },
    /// A clause is not valid.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// Prolog gave no answer.
    #[error(transparent)]
    Engine(#[from] EngineError),
}
