//! The settings that settle what a file leaves open.

use encoding_rs::Encoding;

/// The parts that a table's columns play, and that [`Reading::columns`] can assign.
#[rustfmt::skip]
pub const ROLES: [&str; 22] = [
    "document", "category", "type", "title", "probability", "qualifier", "text", "user", "label", "weight",
    "aspect", "query", "score", "verdict", "fold", "id", "parent", "name", "keywords", "relation", "from", "to",
];

/// The tables of a dataset. `TABLE.` before a role or a filter's column limits it to that one.
pub const TABLES: [&str; 7] =
    ["documents", "feedback", "categories", "types", "attributes", "relations", "queries"];

/// How to read tables and taxonomies.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// Roles, with the names of the columns that play them. An empty name says that none does, and a
    /// number counts columns from 1.
    pub columns: Vec<(String, String)>,
    /// Which rows are read.
    pub filters: Vec<Filter>,
    /// That of files without a byte order mark, each for one table or, with an empty name, for all.
    pub encodings: Vec<(String, &'static Encoding)>,
    /// Labels are ratings, and those from this on are likes.
    pub positive_from: Option<f64>,
    /// The ratings that mean "not rated", once that has been settled.
    pub unrated: Option<Vec<f64>>,
    /// What stands between several categories in one cell; empty if nothing does.
    pub separator: Option<String>,
    /// The language of the labels that are taken from RDF.
    pub language: String,
    /// Whether an ontology's `part_of` counts as is-a.
    pub part_of: bool,
    /// Classifications with a lower probability are left out.
    pub min_probability: f64,
    /// Whether a classification under an unknown concept is left out, and not an error.
    pub skip_unknown: bool,
}

/// A condition on a table's rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    /// The column that is tested.
    pub column: String,
    /// It must have one of these, or none of them.
    pub values: Vec<String>,
    /// Which of the two.
    pub is_wanted: bool,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            columns: Vec::new(),
            filters: Vec::new(),
            encodings: Vec::new(),
            positive_from: None,
            unrated: None,
            separator: None,
            language: "en".into(),
            part_of: false,
            min_probability: 0.5,
            skip_unknown: false,
        }
    }
}

impl Reading {
    /// What of it applies to one table. A filter that names no table is for an attribute table, `""`.
    pub(super) fn of(&self, table: &str) -> Self {
        let own = self
            .columns
            .iter()
            .filter_map(|(role, name)| Some((within(table, role)?.to_owned(), name.clone())));
        let own = Vec::from_iter(own);
        let shared =
            self.columns.iter().filter(|(role, _)| own.iter().all(|other| other.0 != *role));
        let shared = shared.filter(|(role, _)| within("", role).is_some());
        let filters = self.filters.iter().filter_map(|filter| {
            Some(Filter { column: within(table, &filter.column)?.to_owned(), ..filter.clone() })
        });
        let encodings = ["", table]
            .into_iter()
            .flat_map(|name| self.encodings.iter().filter(move |own| own.0 == name));
        Self {
            columns: shared.chain(&own).cloned().collect(),
            filters: filters.collect(),
            encodings: encodings.map(|own| (String::new(), own.1)).collect(),
            ..self.clone()
        }
    }

    /// The first filter that names none of a dataset's tables.
    pub(super) fn stray_filter(&self) -> Option<&Filter> {
        self.filters.iter().find(|own| within("", &own.column).is_some())
    }

    pub(super) fn encoding(&self) -> Option<&'static Encoding> {
        self.encodings.iter().rfind(|own| own.0.is_empty()).map(|own| own.1)
    }

    pub(super) fn column(&self, role: &str) -> Option<&str> {
        self.columns.iter().rfind(|(own, _)| own == role).map(|(_, name)| name.as_str())
    }
}

/// What follows `TABLE.` if that is this table. A name without one is of the table `""`.
fn within<'a>(table: &str, name: &'a str) -> Option<&'a str> {
    let (own, rest) =
        name.split_once('.').filter(|own| TABLES.contains(&own.0)).unwrap_or(("", name));
    (own == table).then_some(rest)
}
