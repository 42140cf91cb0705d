//! Weighted Horn clauses.

use std::fmt;

use crate::logic::Body;

/// The predicate that a clause defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Head {
    /// A reason to like a document: the paper's M+.
    Pinterest,
    /// A reason to dislike it: the paper's M-.
    Ninterest,
}

impl Head {
    /// M+, then M-.
    pub const BOTH: [Self; 2] = [Self::Pinterest, Self::Ninterest];

    /// The head whose clauses should cover a like, or a dislike.
    pub fn of(liked: bool) -> Self {
        Self::BOTH[usize::from(!liked)]
    }

    /// The sign of its clauses' weights.
    pub fn sign(self) -> f64 {
        match self {
            Self::Pinterest => 1.0,
            Self::Ninterest => -1.0,
        }
    }

    /// The weight of a clause that states none. With the default bias these mean "M+ and not M-".
    pub fn default_weight(self) -> f64 {
        match self {
            Self::Pinterest => 2.0,
            Self::Ninterest => -4.0,
        }
    }

    /// The predicate's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pinterest => "pinterest",
            Self::Ninterest => "ninterest",
        }
    }
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// `head(User, aspect, D) :- body`, as a reason for or against D.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// For or against.
    pub head: Head,
    /// Which of the user's interests it belongs to.
    pub aspect: String,
    /// The documents that it applies to.
    pub body: Body,
    /// What it adds to a document's log-odds; of the head's sign.
    pub weight: f64,
    /// Whether relearning must leave it as it is.
    pub pinned: bool,
    /// Whether it is pinned but for its weight, which relearning fits.
    pub forced: bool,
    /// Whether it rests on other users' examples more than on the user's own.
    pub borrowed: bool,
}

impl Clause {
    /// A clause of aspect 1 with the head's default weight.
    pub fn new(head: Head, body: Body) -> Self {
        Self {
            head,
            aspect: "1".to_owned(),
            body,
            weight: head.default_weight(),
            pinned: false,
            forced: false,
            borrowed: false,
        }
    }
}
