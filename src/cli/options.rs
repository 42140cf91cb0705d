//! The command line's options, given as named values by a spec or by Python.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::{Args, Command};
use itertools::Itertools;
use serde_json::Value;

use super::input::{Data, Labels};
use crate::dataset::{Dataset, Schema};
use crate::formats::Note;

/// Reads an object as a command line: `max_clauses: 3` is `--max-clauses 3`, and `path` is DATA.
pub fn parse_options<T: Args>(options: &Value) -> Result<T> {
    let mut words = Vec::new();
    for (key, value) in options.as_object().context("it must be a table of options")? {
        let flag = format!("--{}", key.replace('_', "-"));
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            match (flag.as_str(), value) {
                (_, Value::Null) => {}
                ("--path", _) => words.push(Path::new(".").join(text).display().to_string()),
                (_, Value::Bool(is_set)) => words.extend(is_set.then(|| flag.clone())),
                _ => words.push(format!("{flag}={text}")),
            }
        }
    }
    let command = T::augment_args(Command::new("").no_binary_name(true).disable_help_flag(true));
    let parsed =
        command.try_get_matches_from(words).and_then(|matches| T::from_arg_matches(&matches));
    parsed.map_err(|error| {
        let message = error.to_string();
        let message =
            message.split("Usage:").next().unwrap_or_default().trim_start_matches("error:");
        anyhow!("{}", message.split_whitespace().join(" "))
    })
}

/// The dataset that these options name. A table is read by the `schema` of a model, if there is one.
pub fn read_data(
    options: &Value,
    schema: Option<Schema>,
    notes: &mut Vec<Note>,
) -> Result<Dataset> {
    let data = parse_options::<Data>(options)?.with_schema(schema);
    data.read_files(data.files()?, Labels::Optional, notes)
}
