//! Collects edges in any order and numbers the concepts.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Concept, TOP, Taxonomy, order::Node};

/// Concepts that lie above themselves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the is-a edges form a cycle: {}{}", .ids.iter().take(12).join(" < "), if .ids.len() > 12 { " < ..." } else { "" })]
pub struct Cycle {
    /// Each is a child of the next, and the last is the first again.
    pub ids: Vec<String>,
}

/// Builds a [`Taxonomy`]. Naming a concept in any call creates it.
#[derive(Clone, Debug)]
pub struct TaxonomyBuilder {
    drafts: IndexMap<String, Draft, FxBuildHasher>,
}

#[derive(Clone, Debug, Default)]
struct Draft {
    label: Option<String>,
    keywords: Vec<String>,
    aliases: Vec<String>,
    parents: SmallVec<usize, 2>,
}

impl Default for TaxonomyBuilder {
    fn default() -> Self {
        let drafts = IndexMap::from_iter([(TOP.to_owned(), Draft::default())]);
        Self { drafts }
    }
}

impl TaxonomyBuilder {
    /// Puts `child` below `parent`. A concept with no parent is below the top, `_`.
    pub fn edge(&mut self, child: &str, parent: &str) -> &mut Self {
        let (child, parent) = (self.intern(child), self.intern(parent));
        if parent != 0 {
            self.drafts[child].parents.push(parent);
        }
        self
    }

    /// Gives a concept its label, unless it has one.
    pub fn label(&mut self, id: &str, label: &str) -> &mut Self {
        let concept = self.intern(id);
        if concept != 0 && !label.is_empty() {
            let slot = &mut self.drafts[concept].label;
            slot.get_or_insert_with(|| label.to_owned());
        }
        self
    }

    /// Attaches a keyword to a concept.
    pub fn keyword(&mut self, id: &str, keyword: &str) -> &mut Self {
        let concept = self.intern(id);
        self.drafts[concept].keywords.push(keyword.to_owned());
        self
    }

    /// Lets a further name find a concept, such as an id that it once had.
    pub fn alias(&mut self, id: &str, alias: &str) -> &mut Self {
        let concept = self.intern(id);
        self.drafts[concept].aliases.push(alias.to_owned());
        self
    }

    /// Finishes the taxonomy. The order of the calls before has no effect on its ids.
    pub fn build<C: Concept>(mut self) -> Result<Taxonomy<C>, Cycle> {
        for draft in self.drafts.values_mut().skip(1) {
            draft.parents.sort_unstable();
            draft.parents.dedup();
            if draft.parents.is_empty() {
                draft.parents.push(0);
            }
        }
        let order = self.depth_first()?;
        let mut concept_of = vec![C::TOP; order.len()];
        for (index, &draft) in order.iter().enumerate() {
            concept_of[draft] = C::from_index(index);
        }

        let mut drafts = self.drafts.into_iter().zip(&concept_of).collect_vec();
        drafts.sort_unstable_by_key(|&(_, concept)| concept);
        let mut taxonomy = Taxonomy {
            ids: IndexSet::default(),
            by_label: FxHashMap::default(),
            aliases: FxHashMap::default(),
            nodes: Vec::with_capacity(drafts.len()),
        };
        for ((id, draft), &concept) in drafts {
            let parents = draft.parents.iter().map(|&parent| concept_of[parent]);
            let parents: SmallVec<C, 4> = parents.sorted_unstable().collect();
            for parent in &parents {
                taxonomy.nodes[parent.index()].children.push(concept);
            }
            if let Some(label) = &draft.label {
                (taxonomy.by_label.entry(label.clone()))
                    .and_modify(|shared| *shared = None)
                    .or_insert(Some(concept));
            }
            taxonomy.aliases.extend(draft.aliases.into_iter().map(|own| (own, concept)));
            taxonomy.ids.insert(id);
            taxonomy.nodes.push(Node {
                label: draft.label,
                keywords: draft.keywords.into_iter().unique().collect(),
                parents,
                children: SmallVec::new(),
                last_certain: concept,
                last_possible: concept,
                below: Default::default(),
            });
        }
        bound_descendants(&mut taxonomy.nodes);
        Ok(taxonomy)
    }

    fn intern(&mut self, id: &str) -> usize {
        (self.drafts.get_index_of(id))
            .unwrap_or_else(|| self.drafts.insert_full(id.to_owned(), Draft::default()).0)
    }

    /// The drafts in depth-first order, each entered from the last of its parents.
    fn depth_first(&self) -> Result<Vec<usize>, Cycle> {
        let mut waiting = self.drafts.values().map(|d| d.parents.len()).collect_vec();
        let mut children = vec![SmallVec::<usize, 2>::new(); waiting.len()];
        let by_id = self.drafts.iter().enumerate();
        for (child, (_, draft)) in by_id.sorted_unstable_by_key(|&(_, (id, _))| id).rev() {
            draft.parents.iter().for_each(|&p| children[p].push(child));
        }
        let mut order = Vec::with_capacity(waiting.len());
        let mut open = Vec::from_iter((waiting[0] == 0).then_some(0));
        while let Some(next) = open.pop() {
            order.push(next);
            for &child in &children[next] {
                waiting[child] -= 1;
                open.extend((waiting[child] == 0).then_some(child));
            }
        }
        match waiting.iter().position(|&parents| parents > 0) {
            None => Ok(order),
            Some(stuck) => Err(self.cycle_above(stuck, &waiting)),
        }
    }

    /// A draft that is still waiting has a parent that is too, so the walk up must repeat itself.
    fn cycle_above(&self, mut draft: usize, waiting: &[usize]) -> Cycle {
        let mut path = IndexSet::new();
        while path.insert(draft) {
            let mut parents = self.drafts[draft].parents.iter().copied();
            draft = parents.find(|&parent| waiting[parent] > 0).unwrap_or(draft);
        }
        let members = path.into_iter().skip_while(|&step| step != draft);
        let members = members.chain([draft]).map(|d| self.drafts.keys()[d].clone());
        Cycle { ids: members.collect() }
    }
}

impl<C: Concept> Default for Taxonomy<C> {
    /// Only the top.
    fn default() -> Self {
        Self::flat([TOP])
    }
}

impl<C: Concept> Taxonomy<C> {
    /// Builds a taxonomy from `(child, parent)` pairs of ids. The parent `_` is the top.
    pub fn from_edges<S: AsRef<str>>(
        edges: impl IntoIterator<Item = (S, S)>,
    ) -> Result<Self, Cycle> {
        let mut builder = TaxonomyBuilder::default();
        for (child, parent) in edges {
            builder.edge(child.as_ref(), parent.as_ref());
        }
        builder.build()
    }

    /// A taxonomy in which each of `ids` is directly under the top.
    pub fn flat<S: AsRef<str>>(ids: impl IntoIterator<Item = S>) -> Self {
        let mut builder = TaxonomyBuilder::default();
        for id in ids {
            builder.edge(id.as_ref(), TOP);
        }
        builder.build().expect("edges to the top form no cycle")
    }
}

/// In depth-first order, what was entered from a concept directly follows it.
fn bound_descendants<C: Concept>(nodes: &mut [Node<C>]) {
    for index in (1..nodes.len()).rev() {
        let (above, below) = nodes.split_at_mut(index);
        let node = &below[0];
        for parent in &node.parents {
            let parent = &mut above[parent.index()];
            parent.last_possible = parent.last_possible.max(node.last_possible);
        }
        if let Some(entered_from) = node.parents.last() {
            let parent = &mut above[entered_from.index()];
            parent.last_certain = parent.last_certain.max(node.last_certain);
        }
    }
}
