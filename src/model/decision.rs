//! How verdicts are reached for a user.

use super::Policy;
use crate::dataset::Label;

/// A [`Policy`], or a way to get one from a user's labels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// The same for all users.
    By(Policy),
    /// The score is at or above the user's [`base_rate`], which favours balanced accuracy.
    AtBaseRate,
}

impl Default for Decision {
    fn default() -> Self {
        Self::By(Policy::default())
    }
}

impl Decision {
    /// The policy for a user with these labels.
    pub fn policy(self, labels: &[Label]) -> Policy {
        match self {
            Self::By(policy) => policy,
            Self::AtBaseRate => Policy::Score(base_rate(labels)),
        }
    }
}

/// The share of likes, with half a label of either class added so that it is never 0 or 1.
pub fn base_rate(labels: &[Label]) -> f64 {
    let likes = labels.iter().filter(|label| label.liked).count();
    (likes as f64 + 0.5) / (labels.len() as f64 + 1.0)
}
