//! The arguments that settle how files are read.

use clap::Args;

use super::input::share;
use crate::formats::{ROLES, Reading};

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading")]
pub struct ReadingFlags {
    /// The column that plays a role, such as user=userId; can be repeated. ROLE= says that none does
    #[arg(long = "column", value_name = "ROLE=NAME", value_parser = column)]
    columns: Vec<(String, String)>,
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
        .filter(|(role, _)| ROLES.contains(&role.as_str()))
        .ok_or_else(|| format!("it must be ROLE=NAME, with one of the roles {}", ROLES.join(", ")))
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it must be a number")
}
