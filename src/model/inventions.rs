//! Naming and rejecting invented categories.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Clause, Definition, Model, ModelError, UserModel};
use crate::logic::{Body, Class, Literal, Ontology};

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
        let mut renamed = self.rebuilt(ontology, |own| own != definition, |_| None)?;
        renamed.define(ontology, name, definition.clone())?;
        self.users()
            .iter()
            .try_for_each(|(user, model)| renamed.insert(ontology, user, model.clone()))?;
        Ok(renamed)
    }

    /// The model in which an invented category is rejected. A clause that used it becomes one for
    /// each member.
    pub fn rejecting(&self, ontology: &Ontology, class: &Class) -> Result<Self, ModelError> {
        let unfolded = |clause: &Clause| {
            let choices =
                clause.body.literals().iter().map(|literal| match literal.class == *class {
                    true => literal.facts().map(Literal::from).collect(),
                    false => vec![literal.clone()],
                });
            let bodies =
                choices.multi_cartesian_product().map(|literals| Body::new(ontology, literals));
            bodies.unique().map(|body| Clause { body, ..clause.clone() }).collect_vec()
        };
        let is_kept = |definition: &Definition| match definition {
            Definition::Any(own) => own != class,
            Definition::All(parts) => !parts.contains(class),
        };
        let mut model = self.rebuilt(ontology, is_kept, |model| {
            Some(UserModel { clauses: model.clauses.iter().flat_map(unfolded).collect(), ..*model })
        })?;
        model.rejected.insert(class.clone());
        Ok(model)
    }

    fn rebuilt(
        &self,
        ontology: &Ontology,
        is_kept: impl Fn(&Definition) -> bool,
        user_model: impl Fn(&UserModel) -> Option<UserModel>,
    ) -> Result<Self, ModelError> {
        let mut model = Self::default();
        (model.background, model.rejected) = (self.background.clone(), self.rejected.clone());
        for (name, definition) in self.definitions().iter().filter(|(_, own)| is_kept(own)) {
            model.define(ontology, name, definition.clone())?;
        }
        for (user, own) in
            self.users().iter().filter_map(|(user, own)| Some((user, user_model(own)?)))
        {
            model.insert(ontology, user, own)?;
        }
        Ok(model)
    }
}
