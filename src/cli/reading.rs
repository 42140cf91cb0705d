//! The arguments that settle how files are read.

use clap::Args;
use encoding_rs::Encoding;

use crate::formats::{Filter, ROLES, Reading, TABLES};
use crate::text::share;

/// Under another name, so that clap takes it for one value.
type Ratings = Vec<f64>;

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading")]
pub struct ReadingFlags {
    /// The column that plays a role, such as user=userId; can be repeated, also for several columns of
    /// categories. ROLE= says that none does, feedback.ROLE is for that table alone, and a number is
    /// for a table without a header
    #[arg(long = "column", value_name = "ROLE=NAME", value_parser = column)]
    columns: Vec<(String, String)>,
    /// Read only such rows, as in feedback.split=train or documents.evidence!=IEA,ND; can be repeated
    #[arg(long = "where", value_name = "TABLE.COLUMN=VALUES", value_parser = filter)]
    filters: Vec<Filter>,
    /// The code page of files that are not UTF-8, such as windows-1252 or documents=shift_jis
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Vec<(String, &'static Encoding)>,
    /// The ratings that mean "not rated", such as 0 or -1, or none
    #[arg(long, value_name = "RATINGS", allow_hyphen_values = true, value_parser = ratings, requires = "positive_from")]
    unrated: Option<Ratings>,
    /// Take an ontology's part_of for is-a too
    #[arg(long)]
    part_of: bool,
    /// Labels are ratings, and those from N on are likes
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = finite)]
    positive_from: Option<f64>,
    /// What stands between several categories in one cell, or none [default: | or ;]
    #[arg(long, value_name = "TEXT")]
    separator: Option<String>,
    /// The language of the labels in a SKOS or OWL taxonomy
    #[arg(long, value_name = "TAG", default_value_t = Reading::default().language)]
    language: String,
    /// Leave out classifications with a lower probability
    #[arg(long, value_name = "P", default_value_t = Reading::default().min_probability, value_parser = share)]
    min_probability: f64,
    /// Leave out classifications under concepts that the taxonomy lacks
    #[arg(long)]
    pub skip_unknown: bool,
}

impl ReadingFlags {
    pub fn get(&self) -> Reading {
        let Self { positive_from, min_probability, skip_unknown, .. } = *self;
        let separator =
            self.separator.clone().map(|own| if own == "none" { String::new() } else { own });
        Reading {
            columns: self.columns.clone(),
            filters: self.filters.clone(),
            encodings: self.encoding.clone(),
            unrated: self.unrated.clone(),
            part_of: self.part_of,
            positive_from,
            separator,
            language: self.language.clone(),
            min_probability,
            skip_unknown,
        }
    }
}

fn column(text: &str) -> Result<(String, String), String> {
    let parts = text
        .split_once('=')
        .map(|(role, name)| (role.trim().to_lowercase(), name.trim().to_owned()));
    parts
        .filter(|(role, _)| {
            let (table, role) = role.split_once('.').unwrap_or((TABLES[0], role));
            TABLES.contains(&table) && ROLES.contains(&role)
        })
        .ok_or_else(|| format!("it must be ROLE=NAME, with one of the roles {}", ROLES.join(", ")))
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it must be a number")
}

fn filter(text: &str) -> Result<Filter, &'static str> {
    let (column, values) =
        text.split_once('=').ok_or("it must be COLUMN=VALUES or COLUMN!=VALUES")?;
    Ok(Filter {
        column: column.trim_end_matches('!').trim().to_owned(),
        values: values.split(',').map(|own| own.trim().to_owned()).collect(),
        is_wanted: !column.ends_with('!'),
    })
}

fn encoding(text: &str) -> Result<(String, &'static Encoding), &'static str> {
    let (table, name) =
        text.split_once('=').filter(|own| TABLES.contains(&own.0)).unwrap_or(("", text));
    let known = Encoding::for_label_no_replacement(name.as_bytes());
    Ok((
        table.to_owned(),
        known.ok_or("it must be a code page such as windows-1252, latin2 or shift_jis")?,
    ))
}

fn ratings(text: &str) -> Result<Ratings, &'static str> {
    text.split(',').filter(|&own| own != "none").map(finite).collect()
}
