//! Finds users with similar and with opposite profiles, in time linear in the users.

use rustc_hash::FxHashMap;

use super::profile::{Key, Profile};

/// The users who are listed for their high value of a concept, and for their low one.
const LISTED: usize = 256;

/// An inverted index over profiles.
#[derive(Debug)]
pub(super) struct Cosines {
    lists: FxHashMap<Key, Vec<(u32, f32)>>,
}

impl Cosines {
    pub fn new(profiles: Vec<Profile>) -> Self {
        let mut lists = FxHashMap::<Key, Vec<_>>::default();
        for (user, profile) in (0..).zip(profiles) {
            for (key, value) in profile {
                lists.entry(key).or_default().push((user, value as f32));
            }
        }
        for list in lists.values_mut().filter(|list| list.len() > 2 * LISTED) {
            list.sort_by(|a, b| a.1.total_cmp(&b.1));
            list.drain(LISTED..list.len() - LISTED);
        }
        Self { lists }
    }

    /// The cosines between a profile and those of the users, in no order.
    /// In a large population only the most outspoken users are found, with smaller cosines.
    pub fn with(&self, profile: &Profile) -> impl Iterator<Item = (usize, f64)> + use<> {
        let mut cosines = FxHashMap::<u32, f64>::default();
        for (key, own) in profile {
            for &(user, theirs) in self.lists.get(key).into_iter().flatten() {
                *cosines.entry(user).or_default() += own * f64::from(theirs);
            }
        }
        cosines.into_iter().map(|(user, cosine)| (user as usize, cosine))
    }
}
