//! `oyster predict`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use indexmap::IndexMap;

use super::input::{Labels, ModelAndData, Users, share};
use super::output::Cell::{Count, Number, Text};
use super::output::Format;
use crate::coverage::Index;
use crate::dataset::Document;
use crate::formats::{read_pairs, sign};
use crate::model::{Judgement, Policy, UserModel};
use crate::taxonomy::Unknown;

/// Score documents for users
///
/// Columns: user, document, score (the probability of a like), verdict (+ or -), and how many
/// pinterest and ninterest clauses cover the document.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster predict model.pl fixtures/library --user ann
  oyster predict model.pl fixtures/library --pairs fixtures/library/feedback.tsv --policy strong")]
pub struct Predict {
    /// Only the pairs in this table of user and document, in its order [default: every pair]
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    users: Users,
    /// Only the clauses of this aspect
    #[arg(long)]
    aspect: Option<String>,
    /// What makes a verdict +
    #[arg(long, value_enum, default_value_t = PolicyName::Score)]
    policy: PolicyName,
    /// The lowest score that counts as a like
    #[arg(long, value_name = "P", default_value_t = 0.5, value_parser = share)]
    threshold: f64,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
}

#[derive(Clone, Copy, ValueEnum)]
enum PolicyName {
    /// The score reaches the threshold
    Score,
    /// A pinterest clause covers the document
    Strong,
    /// No ninterest clause covers the document
    Weak,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let (model, dataset) = self.input.read(Labels::Unused)?;
        let users = self.of_aspect(self.users.of(&model)?)?;
        let policy = match self.policy {
            PolicyName::Score => Policy::Score(self.threshold),
            PolicyName::Strong => Policy::Strong,
            PolicyName::Weak => Policy::Weak,
        };
        let chosen = |user: &str| match self.users.includes(user) {
            true => model.user(user).map(|_| users.get_key_value(user)),
            false => Ok(None),
        };
        let pairs = self
            .pairs
            .as_ref()
            .map(|path| read_pairs(path, &dataset, &self.input.data.reading.get(), chosen))
            .transpose()?;

        let mut table = self.format.table("user document score verdict pinterest ninterest")?;
        let mut row = |user: &str, document: Document, judgement: Judgement| {
            table.row(&[
                Text(user),
                Text(document.name),
                Number(judgement.score()),
                Text(sign(judgement.verdict(policy))),
                Count(judgement.pinterest),
                Count(judgement.ninterest),
            ])
        };
        if let Some(pairs) = pairs {
            for ((user, model), id) in pairs {
                let document = dataset.document(id);
                row(user, document, model.judge(dataset.ontology(), document.facts))?;
            }
        } else {
            let index = Index::new(dataset.ontology(), dataset.documents().map(|d| d.facts));
            for (user, model) in &users {
                let mut judged = dataset.documents().zip(model.judge_all(&index));
                judged.try_for_each(|(document, judgement)| row(user, document, judgement))?;
            }
        }
        table.finish()
    }

    fn of_aspect<'a>(
        &self,
        users: Vec<(&'a str, &UserModel)>,
    ) -> Result<IndexMap<&'a str, UserModel>> {
        let mut chosen: IndexMap<_, _> =
            users.iter().map(|&(user, model)| (user, model.clone())).collect();
        if let Some(aspect) = &self.aspect {
            let known =
                users.iter().flat_map(|(_, model)| &model.clauses).map(|c| c.aspect.as_str());
            // The paper writes aspect 1 as 01.
            let number = aspect.parse::<u64>().ok().map(|number| number.to_string());
            let spellings = [Some(aspect.as_str()), number.as_deref()];
            let found = spellings.into_iter().flatten().find(|&a| known.clone().any(|k| k == a));
            let found = found.ok_or_else(|| Unknown::among("aspect", aspect, known))?;
            chosen.values_mut().for_each(|model| model.clauses.retain(|c| c.aspect == found));
        }
        Ok(chosen)
    }
}
