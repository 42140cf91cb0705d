//! The two taxonomies that clauses are written over.

use super::Fact;
use crate::taxonomy::{Category, Taxonomy, Type, Unknown};

/// The paper's T and C.
#[derive(Clone, Debug)]
pub struct Ontology {
    /// Kinds of document, which serve as sorts.
    pub types: Taxonomy<Type>,
    /// Subjects of documents.
    pub categories: Taxonomy<Category>,
}

impl Ontology {
    /// The fact `ty$category`, from ids or labels; `_` is the top.
    pub fn fact(&self, ty: &str, category: &str) -> Result<Fact, Unknown> {
        Ok(Fact { ty: self.types.find(ty)?, category: self.categories.find(category)? })
    }

    /// The facts one step above: with the type, or the category, lifted to a parent.
    pub fn parents(&self, fact: Fact) -> impl Iterator<Item = Fact> {
        let types = self.types.parents(fact.ty).iter();
        let categories = self.categories.parents(fact.category).iter();
        (types.map(move |&ty| Fact { ty, ..fact }))
            .chain(categories.map(move |&category| Fact { category, ..fact }))
    }
}
