//! Naming and rejecting invented categories.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Definition, Model, ModelError};
use crate::logic::{Class, Ontology};

impl Model {
    /// Each invented category that a clause uses, with the users whose clauses do.
    pub fn inventions(&self) -> IndexMap<&Class, Vec<&str>> {
        let mut inventions = IndexMap::<_, Vec<_>>::new();
        for (user, model) in self.users() {
            for class in model.clauses.iter().flat_map(|clause| clause.body.inventions()).unique() {
                inventions.entry(class).or_default().push(user.as_str());
            }
        }
        inventions
    }

    /// The invented categories whose names a person chose.
    pub fn named_inventions(&self, ontology: &Ontology) -> impl Iterator<Item = &Class> {
        self.chosen_names(ontology).filter_map(|(_, definition)| match definition {
            Definition::Any(class) => Some(class).filter(|class| class.is_invented()),
            Definition::All(_) => None,
        })
    }

    /// The model in which a definition has this name, and no other.
    pub fn renamed(
        &self,
        ontology: &Ontology,
        definition: &Definition,
        name: &str,
    ) -> Result<Self, ModelError> {
        let mut renamed = self.keeping(ontology, |own| own != definition)?;
        renamed.define(ontology, name, definition.clone())?;
        renamed.with_users_of(ontology, self)
    }

    /// The model in which an invented category has no name, and is not learned again.
    ///
    /// The clauses that used it list its members instead, so that no score changes. One clause for
    /// each member would count a document of several members several times.
    pub fn rejecting(&self, ontology: &Ontology, class: &Class) -> Result<Self, ModelError> {
        let mut model = self.keeping(ontology, |definition| match definition {
            Definition::Any(own) => own != class,
            Definition::All(parts) => !parts.contains(class),
        })?;
        model.rejected.insert(class.clone());
        model.with_users_of(ontology, self)
    }

    /// The model without the automatic names that no clause uses any more.
    pub fn without_unused_names(&self, ontology: &Ontology) -> Result<Self, ModelError> {
        let (used, chosen) = (self.inventions(), self.choices(ontology));
        let is_kept = |definition: &Definition| match definition {
            Definition::Any(class) if used.contains_key(class) => true,
            _ => chosen.name(definition).is_some(),
        };
        self.keeping(ontology, is_kept)?.with_users_of(ontology, self)
    }

    /// A model without users, and with only some of the definitions.
    fn keeping(
        &self,
        ontology: &Ontology,
        is_kept: impl Fn(&Definition) -> bool,
    ) -> Result<Self, ModelError> {
        let mut model = Self::default();
        (model.background, model.rejected) = (self.background.clone(), self.rejected.clone());
        model.target.clone_from(&self.target);
        for (name, definition) in self.definitions().iter().filter(|(_, own)| is_kept(own)) {
            model.define(ontology, name, definition.clone())?;
        }
        Ok(model)
    }

    fn with_users_of(mut self, ontology: &Ontology, other: &Self) -> Result<Self, ModelError> {
        for (user, model) in other.users() {
            self.insert(ontology, user, model.clone())?;
        }
        Ok(self)
    }
}
