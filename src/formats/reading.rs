//! The settings that settle what a file leaves open.

/// The parts that a table's columns play, and that [`Reading::columns`] can assign.
#[rustfmt::skip]
pub const ROLES: [&str; 18] = [
    "document", "category", "type", "title", "probability", "text", "user", "label", "weight", "aspect",
    "query", "score", "verdict", "fold", "id", "parent", "name", "keywords",
];

/// How to read tables and taxonomies.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// Roles, with the names of the columns that play them. An empty name says that none does.
    pub columns: Vec<(String, String)>,
    /// Labels are ratings, and those from this on are likes.
    pub positive_from: Option<f64>,
    /// What stands between several categories in one cell; empty if nothing does.
    pub separator: Option<String>,
    /// The language of the labels that are taken from RDF.
    pub language: String,
    /// Classifications with a lower probability are left out.
    pub min_probability: f64,
    /// Whether a classification under an unknown concept is left out, and not an error.
    pub skip_unknown: bool,
}

impl Default for Reading {
    fn default() -> Self {
        let (columns, positive_from, separator, skip_unknown) = Default::default();
        Self {
            columns,
            positive_from,
            separator,
            language: "en".into(),
            min_probability: 0.5,
            skip_unknown,
        }
    }
}

impl Reading {
    pub(super) fn column(&self, role: &str) -> Option<&str> {
        self.columns.iter().rfind(|(own, _)| own == role).map(|(_, name)| name.as_str())
    }
}
