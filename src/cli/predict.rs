//! `oyster predict`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use indexmap::IndexMap;

use super::input::{Labels, ModelAndData, Users};
use super::output::Cell::{Count, Number, Text};
use super::output::Format;
use super::verdicts::Verdicts;
use crate::coverage::Index;
use crate::dataset::{Dataset, Document, Schema};
use crate::formats::{read_pairs, sign};
use crate::model::{Decision, Judgement, UserModel};
use crate::taxonomy::Unknown;

/// Score documents for users
///
/// Columns: user, document, score (the probability of a like), verdict (+ or -), and how many
/// pinterest and ninterest clauses cover the document.
///
/// For the rows of a table, unless --user names a class: row, class (the most likely), and the
/// probability p_CLASS of each.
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
    #[command(flatten)]
    verdicts: Verdicts,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let decision = self.verdicts.decision()?;
        let (model, dataset) = self.input.read(Labels::for_verdicts(decision))?;
        let users = self.of_aspect(self.users.of(&model)?)?;
        if let Some(schema) = model.schema.as_ref().filter(|_| {
            dataset.schema.is_some() && self.pairs.is_none() && self.users.names.is_empty()
        }) {
            ensure!(
                decision == Decision::default(),
                "the most likely class has no policy or threshold; name a class with --user"
            );
            return self.classify(schema, &dataset, &users);
        }
        let policies =
            Vec::from_iter(users.keys().map(|user| decision.policy(dataset.labels(user))));
        let chosen = |user: &str| match self.users.includes(user) {
            true => model.user(user).map(|_| users.get_index_of(user)),
            false => Ok(None),
        };
        let pairs = self
            .pairs
            .as_ref()
            .map(|path| read_pairs(path, &dataset, &self.input.data.reading.get(), chosen))
            .transpose()?;

        let mut table = self.format.table("user document score verdict pinterest ninterest")?;
        let mut row = |number: usize, document: Document, judgement: Judgement| {
            table.row(&[
                Text(users.keys()[number]),
                Text(document.name),
                Number(judgement.score()),
                Text(sign(judgement.verdict(policies[number]))),
                Count(judgement.pinterest),
                Count(judgement.ninterest),
            ])
        };
        if let Some(pairs) = pairs {
            for (number, id) in pairs {
                let document = dataset.document(id);
                row(number, document, users[number].judge_in(&dataset, id))?;
            }
        } else {
            let index = Index::of_all(&dataset);
            for (number, model) in users.values().enumerate() {
                let mut judged = dataset.documents().zip(model.judge_all(&index));
                judged.try_for_each(|(document, judgement)| row(number, document, judgement))?;
            }
        }
        table.finish()
    }

    fn classify(
        &self,
        schema: &Schema,
        dataset: &Dataset,
        classes: &IndexMap<&str, UserModel>,
    ) -> Result<()> {
        let index = Index::of_all(dataset);
        let judged: IndexMap<_, _> = classes
            .iter()
            .map(|(&class, own)| (class, Vec::from_iter(own.judge_all(&index))))
            .collect();
        let columns = schema.classes.iter().map(|class| format!("p_{class}"));
        let mut table = self.format.table_with("row class", columns)?;
        for Document { id, name, .. } in dataset.documents() {
            let distribution = Vec::from_iter(Schema::distribution(
                schema.classes.iter().map(|class| Some(judged.get(&**class)?[id.index()].score())),
            ));
            let class = &schema.classes[Schema::most_likely(&distribution)];
            table.row(&Vec::from_iter(
                [Text(name), Text(class)].into_iter().chain(distribution.into_iter().map(Number)),
            ))?;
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
