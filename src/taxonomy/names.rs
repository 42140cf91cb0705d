//! Ids, labels and keywords of concepts, and look-up by name.

use super::{Concept, Taxonomy};

/// A name that stands for nothing, or for more than one thing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unknown {
    /// Nothing has this name.
    #[error("unknown {kind} '{name}'{}", .nearest.as_ref().map(|n| format!("; the nearest known is '{n}'")).unwrap_or_default())]
    Name {
        /// What was looked for, such as "category".
        kind: &'static str,
        /// The name as given.
        name: String,
        /// The known name that is spelled most like it.
        nearest: Option<String>,
    },
    /// Several concepts have this label.
    #[error("the {kind} label '{label}' is ambiguous; write one of the ids {}", .ids.join(", "))]
    Ambiguous {
        /// "type" or "category".
        kind: &'static str,
        /// The shared label.
        label: String,
        /// The concepts that have it.
        ids: Vec<String>,
    },
}

impl Unknown {
    /// Reports `name` as none of `known`, and finds the nearest of them.
    pub fn among<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        // Edit distance is quadratic, and the start of a name tells enough.
        let start = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
        let wanted = start(name);
        let nearest = (known.into_iter()).min_by_key(|k| strsim::osa_distance(&wanted, &start(k)));
        Self::Name { kind, name: name.to_owned(), nearest: nearest.map(str::to_owned) }
    }
}

impl<C: Concept> Taxonomy<C> {
    /// The concept's unique id.
    pub fn id(&self, concept: C) -> &str {
        &self.ids[concept.index()]
    }

    /// The concept's label, or its id if it has none.
    pub fn label(&self, concept: C) -> &str {
        let label = self.nodes[concept.index()].label.as_deref();
        label.unwrap_or(self.id(concept))
    }

    /// Further words for the concept.
    pub fn keywords(&self, concept: C) -> &[String] {
        &self.nodes[concept.index()].keywords
    }

    /// How a model writes the concept: by its label if that finds it again, otherwise by its id.
    pub fn name(&self, concept: C) -> &str {
        match self.label(concept) {
            label if self.get(label) == Some(concept) => label,
            _ => self.id(concept),
        }
    }

    /// The concept with this id or, failing that, the only one with this label, or one that once had this name.
    pub fn get(&self, name: &str) -> Option<C> {
        let by_id = self.ids.get_index_of(name).map(C::from_index);
        by_id.or_else(|| *self.by_label.get(name)?).or_else(|| self.aliases.get(name).copied())
    }

    /// Like [`Taxonomy::get`], with an error that suggests what was meant.
    pub fn find(&self, name: &str) -> Result<C, Unknown> {
        self.get(name).ok_or_else(|| {
            if self.is_ambiguous(name) {
                let bearers = self.concepts().filter(|&c| self.label(c) == name);
                return Unknown::Ambiguous {
                    kind: C::KIND,
                    label: name.to_owned(),
                    ids: bearers.map(|c| self.id(c).to_owned()).collect(),
                };
            }
            Unknown::among(C::KIND, name, self.names())
        })
    }

    /// Whether several concepts have this label.
    pub(crate) fn is_ambiguous(&self, label: &str) -> bool {
        self.by_label.get(label) == Some(&None)
    }

    /// Every name that [`Taxonomy::get`] finds, except the top's.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        (self.concepts().skip(1)).flat_map(|c| [self.name(c), self.id(c)])
    }
}
