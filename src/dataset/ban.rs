//! Hiding concepts and relations from a learner.

use itertools::{Itertools, chain, iproduct};

use super::Dataset;
use crate::logic::Fact;
use crate::taxonomy::{Concept, Taxonomy, Unknown};

impl Dataset {
    /// The dataset without these categories, types, columns and relations, or anything below them.
    ///
    /// The taxonomies stay as they are, and every other literal holds of the same documents.
    pub fn without(&self, names: &[String]) -> Result<Self, Unknown> {
        let (types, categories) = (&self.ontology.types, &self.ontology.categories);
        let relations = self.relations.iter().flat_map(|own| own.database.relations());
        let relations = relations.map(|own| &*own.name);
        for name in
            names.iter().filter(|own| types.get(own).is_none() && categories.get(own).is_none())
        {
            if !relations.clone().contains(&**name) {
                let known = chain!(
                    relations,
                    types.concepts().map(|own| types.name(own)),
                    categories.concepts().map(|own| categories.name(own))
                );
                return Err(Unknown::among("concept, column or relation", name, known));
            }
        }
        let (types, categories) = (lifted(types, names), lifted(categories, names));
        let mut rest = self.clone();
        for entry in rest.documents.values_mut() {
            let above = entry.facts.iter().flat_map(|own| {
                iproduct!(&types[own.ty.index()], &categories[own.category.index()])
            });
            let facts = above.map(|(&ty, &category)| Fact { ty, category });
            entry.facts = facts.filter(|&own| own != Fact::TOP).sorted().dedup().collect();
        }
        if let Some(mut own) = rest.take_relations() {
            let is_banned =
                |relation| names.iter().any(|name| **name == *own.database.relation(relation).name);
            own.language.modes.retain(|mode| !is_banned(mode.relation));
            rest.relate(own);
        }
        Ok(rest)
    }
}

/// For each concept, the nearest ones at or above it that lie below none of the named.
fn lifted<C: Concept>(taxonomy: &Taxonomy<C>, names: &[String]) -> Vec<Vec<C>> {
    let banned = names.iter().filter_map(|name| taxonomy.get(name)).collect_vec();
    taxonomy.nearest(|own| !banned.iter().any(|&above| taxonomy.is_a(own, above)))
}
