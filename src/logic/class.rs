//! Categories as literals name them: given by the taxonomy, or invented.

use smallvec::SmallVec;

use crate::taxonomy::{Category, Taxonomy};

/// A category of the taxonomy, or an invented one: the disjunction of incomparable categories.
///
/// An invented category is exactly its members, never their common ancestor.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class {
    /// Not empty, sorted, and none below another: equal meanings are equal values.
    members: SmallVec<Category, 4>,
}

impl Class {
    /// The disjunction of `members`, less those that lie below another. `None` if there are none.
    pub fn any(
        categories: &Taxonomy<Category>,
        members: impl IntoIterator<Item = Category>,
    ) -> Option<Self> {
        let mut sorted = Vec::from_iter(members);
        sorted.sort_unstable();
        let mut members = SmallVec::new();
        for next in sorted {
            if !members.iter().any(|&kept| categories.is_a(next, kept)) {
                members.push(next);
            }
        }
        (!members.is_empty()).then_some(Self { members })
    }

    /// The alternatives: one for a category of the taxonomy, several for an invented one.
    pub fn members(&self) -> &[Category] {
        &self.members
    }

    /// Whether it has several members.
    pub fn is_invented(&self) -> bool {
        self.members.len() > 1
    }

    /// Whether `category` is at or below a member.
    pub fn contains(&self, categories: &Taxonomy<Category>, category: Category) -> bool {
        (self.members.iter()).any(|&member| categories.is_a(category, member))
    }

    /// Whether each member is at or below a member of `other`.
    pub fn is_a(&self, categories: &Taxonomy<Category>, other: &Self) -> bool {
        (self.members.iter()).all(|&member| other.contains(categories, member))
    }

    /// The lowest categories of the taxonomy that are at or above every member.
    pub fn minimal_upper_bounds(&self, categories: &Taxonomy<Category>) -> Vec<Category> {
        let above_all = |&high: &Category| self.members.iter().all(|&m| categories.is_a(m, high));
        let above_first = categories.ancestors(self.members[0]);
        categories.minimal(above_first.filter(above_all).collect())
    }
}

impl From<Category> for Class {
    fn from(category: Category) -> Self {
        let members = SmallVec::inline([category]);
        Self { members }
    }
}
