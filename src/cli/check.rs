//! `oyster check`

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use rayon::prelude::*;

use super::input::{Labels, ModelAndData, Users};
use super::output::Cell::{Count, Text};
use super::output::Format;
use super::{progress::Meter, summary};
use crate::coverage::Index;
use crate::learn::Progress;
use crate::prolog::{Claim, Extent, Notation, check};

/// Have the embedded Prolog confirm which documents each clause covers
///
/// A clause is tried on its user's labelled documents, or on all if the user has no labels.
/// Any disagreement with oyster's own coverage is an error.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster check model.pl fixtures/library
  oyster check fixtures/paper/figure3.pl fixtures/paper --all-documents")]
pub struct Check {
    #[command(flatten)]
    users: Users,
    /// Try the clauses on unlabelled documents too
    #[arg(long)]
    all_documents: bool,
    /// Check only a sample of about this many (clause, document) pairs
    #[arg(long, value_name = "PAIRS")]
    sample: Option<usize>,
    /// Decides the sample
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let (model, dataset) = self.input.read(Labels::Optional)?;
        let claims = self.users.of(&model)?.into_par_iter().map(|(user, user_model)| {
            let mut documents =
                dataset.labels(user).iter().map(|l| l.document).unique().collect_vec();
            if self.all_documents || documents.is_empty() {
                documents = dataset.documents().map(|document| document.id).collect();
            }
            let index = Index::of(&dataset, documents.iter().copied());
            Claim::new(user, user_model, documents, &index)
        });
        let claims: Vec<Claim> = claims.collect();
        let (meter, extent) = (Meter::new(), self.sample.map_or(Extent::All, Extent::UpTo));
        let checked =
            check(&dataset, &claims, extent, self.seed, Default::default(), move |done, total| {
                meter.show(Progress { stage: "checking coverage in Prolog", done, total });
            })?;

        let notation = Notation::new(dataset.ontology(), &model);
        let mut table = self.format.table("user aspect head documents covered body")?;
        for Claim { user, documents, covers } in &claims {
            for (clause, cover) in covers {
                table.row(&[
                    Text(user),
                    Text(&clause.aspect),
                    Text(clause.head.name()),
                    Count(documents.len()),
                    Count(cover.count_ones(..)),
                    Text(&notation.body(&clause.body)),
                ])?;
            }
        }
        table.finish()?;
        summary::checked(&checked);
        Ok(())
    }
}
