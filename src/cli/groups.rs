//! `oyster groups`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::input::{Labels, ModelAndData, share};
use super::output::Cell::{Number, Text};
use super::output::{Format, say, verify_output, verify_replaceable};
use super::settings::Settings;
use crate::community::{Group, SIMILAR, groups};
use crate::formats::{model_text, replace_file};
use crate::text::count;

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
        self.output.iter().try_for_each(|path| verify_output(path, self.input.paths()?))?;
        let (model, dataset) = self.input.read(Labels::Needed)?;
        self.output
            .iter()
            .try_for_each(|path| verify_replaceable(path, dataset.ontology()).map(drop))?;
        let mut grouping = groups(&dataset, &model, &self.settings.learner()?, self.similar)?;
        grouping.model.background.clone_from(&model.background);
        if let Some(path) = &self.output {
            replace_file(path, model_text(&grouping.model, &dataset).as_bytes())?;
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
