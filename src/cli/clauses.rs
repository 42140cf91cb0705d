//! `oyster clauses`

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Args;

use super::input::{Labels, ModelAndData, Users};
use super::output::Cell::{Count, Number, Text};
use super::output::Format;
use crate::learn::Settings;
use crate::prolog::Notation;
use crate::{experiment::stability, learn::Learner};

/// List a model's clauses, with the likes and dislikes that each covers
#[derive(Args)]
#[command(after_help = "Examples:
  oyster clauses model.pl fixtures/library
  oyster clauses model.pl fixtures/library --user ann --json")]
pub struct Clauses {
    /// Learn again on this many bootstrap resamples, and add the columns stability (the share in which
    /// the clause or an equivalent is learned), weight_low and weight_high
    #[arg(long, value_name = "N")]
    resamples: Option<NonZeroUsize>,
    #[command(flatten)]
    users: Users,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
    #[command(flatten)]
    settings: Settings,
}

impl Clauses {
    pub fn run(self) -> Result<()> {
        let (model, dataset) = match self.resamples {
            Some(_) => self.input.read_with_queries(Labels::Needed)?,
            None => self.input.read(Labels::Optional)?,
        };
        let notation = Notation::new(dataset.ontology(), &model);
        let users = self.users.of(&model)?;
        let labelled =
            users.iter().map(|own| own.0.to_owned()).filter(|own| !dataset.labels(own).is_empty());
        let learner =
            Learner { users: labelled.collect(), check: None, ..self.settings.learner()? };
        let stabilities = self
            .resamples
            .map(|own| stability(&learner, &model, &dataset, own.get()))
            .transpose()?;
        let more = stabilities.iter().flat_map(|_| ["stability", "weight_low", "weight_high"]);
        let more = Vec::from_iter(more.map(String::from));
        let mut table = self
            .format
            .table_with("user aspect head weight likes dislikes literals body", more.clone())?;
        for (user, user_model) in users {
            for (place, clause) in user_model.clauses.iter().enumerate() {
                let own = stabilities.as_ref().and_then(|all| Some(all.get(user)?[place]));
                let [low, high] = [0, 1].map(|end| Some(own?.weights?[end]));
                let (likes, dislikes) = dataset.covered(user, &clause.body);
                let body = notation.body(&clause.body);
                let cells = [
                    Text(user),
                    Text(&clause.aspect),
                    Text(clause.head.name()),
                    Number(clause.weight),
                    Count(likes.len()),
                    Count(dislikes.len()),
                    Count(clause.body.len()),
                    Text(&body),
                    own.map(|own| own.share).into(),
                    low.into(),
                    high.into(),
                ];
                table.row(&cells[..cells.len() - 3 + more.len()])?;
            }
        }
        table.finish()
    }
}
