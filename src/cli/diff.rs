//! `oyster diff`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use itertools::{Itertools, chain};

use super::input::{Data, Labels, Users};
use super::output::Cell::{self, Empty, Text};
use super::output::{Format, say};
use crate::coverage::Index;
use crate::model::{Change, Clause, Policy, UserModel};
use crate::prolog::Notation;
use crate::text::count;

/// Show how the clauses of two models differ, and how many verdicts that changes
///
/// A change is added, removed, generalized, specialized, reweighted, marked (another aspect or
/// pin) or bias.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster learn fixtures/library --from model.pl -o new.pl
  oyster diff model.pl new.pl fixtures/library")]
pub struct Diff {
    /// The earlier model
    old: PathBuf,
    /// The later model
    new: PathBuf,
    #[command(flatten)]
    users: Users,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    data: Data,
}

impl Diff {
    pub fn run(self) -> Result<()> {
        let dataset = self.data.for_models([&self.old, &self.new])?.read(Labels::Unused)?;
        let (ontology, nobody) = (dataset.ontology(), UserModel::default());
        let models = [
            self.data.read_model(&self.old, &dataset)?,
            self.data.read_model(&self.new, &dataset)?,
        ];
        let users = chain(models[0].users().keys(), models[1].users().keys()).map(String::as_str);
        self.users.verify(users.clone())?;
        let index = Index::of_all(&dataset);

        let mut table =
            self.format.table("user change head old_weight new_weight old_body new_body")?;
        let (mut changed, mut gained, mut lost) = (0, 0, 0);
        for user in users.unique().filter(|user| self.users.includes(user)) {
            let [old, new] =
                models.each_ref().map(|model| model.users().get(user).unwrap_or(&nobody));
            let changes = old.changes(ontology, new);
            if changes.is_empty() && old.bias == new.bias {
                continue;
            }
            if old.bias != new.bias {
                table.row(&[
                    Text(user),
                    Text("bias"),
                    Empty,
                    Cell::Number(old.bias),
                    Cell::Number(new.bias),
                    Empty,
                    Empty,
                ])?;
            }
            for Change { kind, old, new } in changes {
                let body = |side: usize, clause: Option<&Clause>| {
                    clause.map(|c| Notation::new(ontology, &models[side]).body(&c.body))
                };
                let (head, bodies) =
                    (old.or(new).map_or("", |c| c.head.name()), [body(0, old), body(1, new)]);
                let weights = [old, new].map(|clause| clause.map(|c| c.weight).into());
                let bodies = bodies.each_ref().map(|body| body.as_deref().map_or(Empty, Text));
                table.row(&[&[user, kind, head].map(Text)[..], &weights, &bodies].concat())?;
            }
            changed += 1;
            for (before, after) in old.judge_all(&index).into_iter().zip(new.judge_all(&index)) {
                let [before, after] = [before, after].map(|own| own.verdict(Policy::default()));
                (gained, lost) =
                    (gained + usize::from(after && !before), lost + usize::from(before && !after));
            }
        }
        table.finish()?;
        say!(
            "{} changed: {} became + and {lost} became -.",
            count(changed, "user"),
            count(gained, "verdict")
        );
        Ok(())
    }
}
