//! Taxonomies made from other taxonomies.

use itertools::Itertools;

use super::{Concept, TOP, Taxonomy, TaxonomyBuilder};

impl<C: Concept> Taxonomy<C> {
    /// A builder that holds this taxonomy, to add to.
    pub fn to_builder(&self) -> TaxonomyBuilder {
        self.builder_with(|concept| Some(self.parents(concept).to_vec()))
    }

    /// The order among the concepts that `keep` accepts.
    pub fn restricted(&self, keep: impl Fn(C) -> bool) -> Self {
        let nearest = self.nearest(&keep);
        self.rearranged(|concept| {
            let parents = self.parents(concept).iter().flat_map(|p| &nearest[p.index()]);
            keep(concept).then(|| parents.copied().collect())
        })
    }

    /// For each concept, its namesake in `other`, or else those of its nearest ancestors with one.
    pub(crate) fn images(&self, other: &Self) -> Vec<Vec<C>> {
        let namesake = |concept| other.ids.get_index_of(self.id(concept)).map(C::from_index);
        let nearest = self.nearest(|concept| namesake(concept).is_some()).into_iter();
        nearest.map(|concepts| concepts.into_iter().filter_map(namesake).collect()).collect()
    }

    /// The concepts for which `parents` gives a list, which must be of their ancestors.
    pub(crate) fn rearranged(&self, parents: impl Fn(C) -> Option<Vec<C>>) -> Self {
        self.builder_with(parents).build().expect("edges to ancestors form no cycle")
    }

    fn builder_with(&self, parents: impl Fn(C) -> Option<Vec<C>>) -> TaxonomyBuilder {
        let mut builder = TaxonomyBuilder::default();
        for (concept, parents) in self.concepts().skip(1).filter_map(|c| Some((c, parents(c)?))) {
            let (id, node) = (self.id(concept), &self.nodes[concept.index()]);
            builder.edge(id, TOP).label(id, node.label.as_deref().unwrap_or_default());
            parents.iter().for_each(|&parent| _ = builder.edge(id, self.id(parent)));
            node.keywords.iter().for_each(|keyword| _ = builder.keyword(id, keyword));
        }
        for (alias, &concept) in self.aliases.iter().filter(|own| parents(*own.1).is_some()) {
            builder.alias(self.id(concept), alias);
        }
        builder
    }

    /// For each concept, the first kept ones on the ways up from it. The top is always kept.
    pub(crate) fn nearest(&self, keep: impl Fn(C) -> bool) -> Vec<Vec<C>> {
        let mut nearest = vec![vec![C::TOP]];
        for concept in self.concepts().skip(1) {
            let above = self.parents(concept).iter().flat_map(|p| &nearest[p.index()]);
            let mut found =
                if keep(concept) { vec![concept] } else { above.copied().unique().collect() };
            if found.len() > 1 {
                found.retain(|&concept| concept != C::TOP);
            }
            nearest.push(found);
        }
        nearest
    }
}
