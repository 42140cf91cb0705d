//! What first-order clauses say things about: relations between documents and other objects.

use std::{collections::BTreeMap, fmt};

use itertools::Itertools;

use super::DocumentId;
use crate::logic::Body;
use crate::logic::relational::{
    Bindings, Component, Condition, Database, Language, Query, Symbol, Value,
};

/// The relation between a document and the crowd's share of likes for it.
pub const SHARE: &str = "share_of_likes";

/// Its facts, by the document's name.
pub type Shares = BTreeMap<String, f64>;

/// The predicate that a task asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Its name, which is also that of the task's one user.
    pub name: Symbol,
    /// How many arguments it has.
    pub arity: usize,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.name, self.arity)
    }
}

/// A dataset's background knowledge.
#[derive(Clone, Debug)]
pub struct Relations {
    /// The facts, with the answers that rules gave.
    pub database: Database,
    /// The clauses that may be learned.
    pub language: Language,
    /// The arguments of each document. Unless it is an example of a task, it is its own one argument.
    pub arguments: Vec<Vec<Value>>,
    /// What the documents are examples of, if they are a task's.
    pub target: Option<Target>,
    /// The relations that rules define. They have answers only for the inputs that the modes reach.
    pub derived: Vec<usize>,
    /// Those rules, as an exported program has them.
    pub rules: String,
}

/// Why clauses cannot be proved over a dataset.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// A clause names a relation that is not there.
    #[error("a clause needs {0}/{1}, of which the data has neither facts nor a mode")]
    Relation(Symbol, usize),
    /// A clause calls a rule otherwise than the rule was run.
    #[error("a clause calls {0}/{1}, which rules define, without the inputs that its modes name")]
    Mode(Symbol, usize),
    /// The clauses are about something else.
    #[error("the model is about {0}, but the data is about {1}")]
    Target(String, String),
}

impl Relations {
    /// A proof of a component for a document.
    pub fn prove(&self, component: &Component, document: DocumentId) -> Option<Bindings> {
        let query = Query::new(&self.database, component.conditions());
        query.prove(self.arguments.get(document.index())?, usize::MAX).ok()?
    }

    /// Fails unless proofs here say of the body what Prolog would.
    pub(super) fn verify(relations: Option<&Self>, body: &Body) -> Result<(), Mismatch> {
        let conditions = body.conditions().collect_vec();
        let runnable =
            relations.map(|own| own.language.well_moded(&own.database, conditions.clone()));
        for condition in &conditions {
            let Condition::Relation(name, arguments) = condition else { continue };
            let found =
                relations.and_then(|own| Some((own, own.database.find(name, arguments.len())?)));
            let (own, relation) =
                found.ok_or_else(|| Mismatch::Relation(name.clone(), arguments.len()))?;
            if own.derived.contains(&relation) && !runnable.iter().flatten().contains(condition) {
                return Err(Mismatch::Mode(name.clone(), arguments.len()));
            }
        }
        Ok(())
    }
}
