//! `oyster clauses`

use anyhow::Result;
use clap::Args;

use super::input::{Labels, ModelAndData, Users};
use super::output::Cell::{Count, Number, Text};
use super::output::Format;
use crate::prolog::Notation;

/// List a model's clauses, with the likes and dislikes that each covers
#[derive(Args)]
#[command(after_help = "Examples:
  oyster clauses model.pl fixtures/library
  oyster clauses model.pl fixtures/library --user ann --json")]
pub struct Clauses {
    #[command(flatten)]
    users: Users,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
}

impl Clauses {
    pub fn run(self) -> Result<()> {
        let (model, dataset) = self.input.read(Labels::Optional)?;
        let notation = Notation::new(dataset.ontology(), &model);
        let users = self.users.of(&model)?;
        let mut table =
            self.format.table("user aspect head weight likes dislikes literals body")?;
        for (user, user_model) in users {
            for clause in &user_model.clauses {
                let (likes, dislikes) = dataset.covered(user, &clause.body);
                table.row(&[
                    Text(user),
                    Text(&clause.aspect),
                    Text(clause.head.name()),
                    Number(clause.weight),
                    Count(likes.len()),
                    Count(dislikes.len()),
                    Count(clause.body.len()),
                    Text(&notation.body(&clause.body)),
                ])?;
            }
        }
        table.finish()
    }
}
