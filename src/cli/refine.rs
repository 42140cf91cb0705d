//! `oyster refine`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use itertools::Itertools;

use super::destination::Overwriting;
use super::input::{Labels, ModelAndData};
use super::output::Cell::{Count, Empty, Number, Text};
use super::output::{Format, say};
use crate::community::{
    Accepted, Crowded, Heterogeneity, SIMILAR, accepted, crowded, groups, pairs, refined,
};
use crate::formats::{dataset_tables, write_folder};
use crate::learn::Learner;
use crate::prolog::Notation;
use crate::text::count;
use crate::text::share;

/// Report where the taxonomy is too coarse, and write a refined dataset
///
/// A row's finding is `accepted` (an invention that has a name, or that several users share and
/// that joins siblings or shortens their clauses), `crowded` (a category with far more than its
/// share of documents), or `disjoint` or `conflicting` (two users with equivalent aspects over such
/// samples; a row for each of them).
#[derive(Args)]
#[command(after_help = "Examples:
  oyster refine model.pl fixtures/library -o refined
  oyster learn refined")]
pub struct Refine {
    /// Write the refined dataset to this new folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwriting: Overwriting,
    /// Aspects are equivalent from this correlation on
    #[arg(long, value_name = "PHI", default_value_t = SIMILAR, value_parser = share)]
    similar: f64,
    /// The most crowded categories, and pairs of users, to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    count: usize,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
}

impl Refine {
    pub fn run(self) -> Result<()> {
        self.output.iter().try_for_each(|path| self.overwriting.verify_new_folder(path))?;
        let (model, dataset) = self.input.read_with_queries(Labels::Needed)?;
        let (ontology, notation) = (dataset.ontology(), Notation::new(dataset.ontology(), &model));
        let grouping =
            groups(&dataset, &model, &Learner { check: None, ..Learner::default() }, self.similar)?;
        let accepted = accepted(ontology, &model, &grouping);
        if let Some(folder) = &self.output {
            write_folder(folder, &dataset_tables(&refined(&dataset, &accepted)?))?;
        }
        let (crowded, pairs) = (crowded(&dataset), pairs(&dataset, &model, self.similar));

        let mut table =
            self.format.table("finding concept definition size statistic user aspect other ask")?;
        for &Accepted { name, definition, users } in &accepted {
            let definition = Text(&notation.meaning(definition));
            table.row(&[
                Text("accepted"),
                Text(name),
                definition,
                Count(users),
                Empty,
                Empty,
                Empty,
                Empty,
                Empty,
            ])?;
        }
        for &Crowded { category, documents, factor } in crowded.iter().take(self.count) {
            let name = Text(ontology.categories.name(category));
            table.row(&[
                Text("crowded"),
                name,
                Empty,
                Count(documents),
                Number(factor),
                Empty,
                Empty,
                Empty,
                Empty,
            ])?;
        }
        for (pair, side) in pairs.iter().take(self.count).cartesian_product(0..2) {
            let finding =
                if pair.sign == Heterogeneity::Disjoint { "disjoint" } else { "conflicting" };
            let concept = pair.concepts[side].as_ref().map(|body| notation.body(body));
            let ask = pair.questions[side].iter().map(|&id| dataset.document(id).name).join(" ");
            let ((user, aspect), (other, _)) = (pair.aspects[side], pair.aspects[1 - side]);
            let finding = [
                Text(finding),
                Empty,
                concept.as_deref().map_or(Empty, Text),
                Empty,
                Number(pair.similarity),
            ];
            table.row(&[&finding[..], &[user, aspect, other, &ask].map(Text)].concat())?;
        }
        table.finish()?;
        let (accepted, pairs) =
            (count(accepted.len(), "invention"), count(pairs.len(), "heterogeneous pair"));
        say!("Accepted {accepted}. Found {} and {pairs}.", count(crowded.len(), "crowded concept"));
        Ok(())
    }
}
