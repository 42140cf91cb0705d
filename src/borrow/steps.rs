//! The paper's sequence of enlargements.

/// One source of further examples.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, serde::Deserialize, serde::Serialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Enlargement {
    /// The user's likes of a disjoint aspect, as negatives for an aspect's pinterest clauses.
    Aspects,
    /// Documents that others labelled, as a model of everyone's taste judges them.
    Crowd,
    /// The likes of similar users.
    SimilarLikes,
    /// Their dislikes.
    SimilarDislikes,
    /// The dislikes of users with the opposite taste, as likes.
    OppositeDislikes,
    /// Their likes, as dislikes.
    OppositeLikes,
    /// In a large population, the clauses of the user's group in place of similar users' labels.
    Group,
}

impl Enlargement {
    /// All of them.
    pub const ALL: [Self; 7] = [
        Self::Aspects,
        Self::Crowd,
        Self::SimilarLikes,
        Self::SimilarDislikes,
        Self::OppositeDislikes,
        Self::OppositeLikes,
        Self::Group,
    ];

    /// Those that borrow the labels of similar and of opposite users.
    pub(crate) const NEIGHBOURS: [Self; 4] =
        [Self::SimilarLikes, Self::SimilarDislikes, Self::OppositeDislikes, Self::OppositeLikes];

    /// Whose examples they are.
    pub fn source(self) -> &'static str {
        match self {
            Self::Aspects => "other aspects",
            Self::Crowd => "the crowd",
            Self::SimilarLikes | Self::SimilarDislikes => "similar users",
            Self::OppositeDislikes | Self::OppositeLikes => "opposite users",
            Self::Group => "groups",
        }
    }
}

/// Whether other users' examples are used.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Deserialize,
    serde::Serialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Borrow {
    /// Where held-out training labels show a gain.
    #[default]
    Auto,
    /// Always.
    On,
    /// Never.
    Off,
}
