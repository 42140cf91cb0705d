//! `oyster groups`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::destination::{Overwriting, write};
use super::input::{Labels, ModelAndData};
use super::output::Cell::{Number, Text};
use super::output::{Format, say};
use crate::community::{Group, SIMILAR, groups};
use crate::formats::{model_text, with_checksum};
use crate::learn::Settings;
use crate::text::count;
use crate::text::share;

/// Find groups of users with equivalent aspects, and learn a model for each
///
/// Columns: group, user, the similarity of the user's model to the group's, and those of the user's
/// aspects that are equivalent to one of the group's.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster groups model.pl fixtures/library -o groups.pl
  oyster learn DATA --user newcomer --from groups.pl --start-as group1")]
pub struct Groups {
    /// Write the groups' models to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwriting: Overwriting,
    /// Models are similar, and aspects equivalent, from this correlation on
    #[arg(long, value_name = "PHI", default_value_t = SIMILAR, value_parser = share)]
    similar: f64,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
    #[command(flatten)]
    settings: Settings,
}

impl Groups {
    pub fn run(self) -> Result<()> {
        let (model, dataset) = self.input.read(Labels::Needed)?;
        if let Some(path) = &self.output {
            let is_group = |name: &str| {
                name.strip_prefix("group").is_some_and(|number| number.parse::<usize>().is_ok())
            };
            self.overwriting.verify_model(
                path,
                self.input.paths()?,
                dataset.ontology(),
                is_group,
            )?;
        }
        let mut grouping = groups(&dataset, &model, &self.settings.learner()?, self.similar)?;
        grouping.model.background.clone_from(&model.background);
        if let Some(path) = &self.output {
            write(Some(path), &with_checksum(model_text(&grouping.model, &dataset)))?;
        }
        let mut table = self.format.table("group user similarity aspects")?;
        for Group { name, members } in &grouping.groups {
            for (user, similarity, aspects) in members {
                table.row(&[
                    Text(name),
                    Text(user),
                    Number(*similarity),
                    Text(&aspects.join(", ")),
                ])?;
            }
        }
        table.finish()?;
        let members: usize = grouping.groups.iter().map(|group| group.members.len()).sum();
        say!(
            "{members} of {} are in {}.",
            count(model.users().len(), "user"),
            count(grouping.groups.len(), "group")
        );
        Ok(())
    }
}
