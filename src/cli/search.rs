//! `oyster search`

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use itertools::Itertools;

use super::input::{Labels, ModelAndData, noting};
use super::output::Cell::{Count, Number, Text};
use super::output::{Format, say};
use super::verdicts::Verdicts;
use crate::formats::{read_texts, sign};
use crate::prolog::Notation;
use crate::retrieval::{
    Collection, Engine, Hit, Query, Ranked, TextClassifier, gather, rank, refine,
};
use crate::web::Searx;

/// Refine a query for a user, ask search engines, and rank the results
///
/// Columns: rank, score, verdict, document, title, the engines that found it, and the reason.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster search model.pl fixtures/library --user ann --query gear
  oyster search model.pl fixtures/library --user ann --query jaguar --print-queries
  oyster search model.pl fixtures/library --user ann --query wreck --engine http://localhost:8888
  oyster search model.pl fixtures/library --user ann --results results.json --filter")]
pub struct Search {
    /// Who is searching
    #[arg(long)]
    user: String,
    /// What they search for
    #[arg(long, value_name = "TEXT", required_unless_present = "results")]
    query: Option<String>,
    /// The address of a SearXNG instance, or local for the dataset; can be repeated
    #[arg(long = "engine", value_name = "URL", default_value = "local")]
    engines: Vec<String>,
    /// How many seconds to wait for an engine
    #[arg(long, value_name = "S", default_value_t = 10)]
    timeout: u16,
    /// Print the refined queries, and send none
    #[arg(long)]
    print_queries: bool,
    /// Rank this answer of SearXNG, table of url, title and content, or folder, and ask no engine
    #[arg(long, value_name = "FILE", conflicts_with_all = ["query", "engines", "print_queries"])]
    results: Option<PathBuf>,
    /// Keep only the results with the verdict +
    #[arg(long)]
    filter: bool,
    /// The most results to list [default: all]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    #[command(flatten)]
    verdicts: Verdicts,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    input: ModelAndData,
}

impl Search {
    pub fn run(self) -> Result<()> {
        let decision = self.verdicts.decision()?;
        let (model, dataset) = self.input.read(Labels::for_verdicts(decision))?;
        let policy = decision.policy(dataset.labels(&self.user));
        let (own, reading) = (model.user(&self.user)?, self.input.data.reading.get());
        let lists = if let Some(path) = &self.results {
            vec![("file".to_owned(), noting(|notes| read_texts(path, &reading, notes))?)]
        } else {
            let (collection, text) =
                (Collection::new(&dataset), self.query.as_deref().unwrap_or_default());
            ensure!(text.contains(char::is_alphanumeric), "the query has no words");
            let mut queries = refine(&collection, own, text);
            if self.engines.iter().any(|engine| engine != "local") {
                queries.truncate(Searx::QUERIES);
            }
            if self.print_queries {
                return self.print(&queries);
            }
            self.ask(&collection, &queries)?
        };

        let ranked =
            rank(lists, &dataset, own, (|| TextClassifier::of(&dataset), reading.min_probability));
        let kept = ranked.iter().filter(|own| !self.filter || own.judgement.verdict(policy));
        let notation = Notation::new(dataset.ontology(), &model);
        let mut table = self.format.table("rank score verdict document title engines reason")?;
        for (rank, Ranked { hit, engines, judgement, reasons }) in
            (1..).zip(kept).take(self.count.unwrap_or(usize::MAX))
        {
            let verdict = Text(sign(judgement.verdict(policy)));
            let [name, title, engines, reason] =
                [&hit.name, &hit.title, &engines.join(" "), &notation.reasons(reasons)]
                    .map(|own| own.replace(char::is_control, " "));
            table.row(&[
                Count(rank),
                Number(judgement.score()),
                verdict,
                Text(&name),
                Text(&title),
                Text(&engines),
                Text(&reason),
            ])?;
        }
        table.finish()
    }

    fn print(&self, queries: &[Query]) -> Result<()> {
        let mut table = self.format.table("aspect query")?;
        queries
            .iter()
            .try_for_each(|query| table.row(&[Text(&query.aspect), Text(&query.to_string())]))?;
        table.finish()
    }

    /// If the refined queries find nothing, the plain one is sent.
    fn ask(&self, collection: &Collection, queries: &[Query]) -> Result<Vec<(String, Vec<Hit>)>> {
        let (local, remote): (Vec<_>, Vec<_>) =
            self.engines.iter().unique().partition(|name| *name == "local");
        let remote = remote
            .iter()
            .map(|address| Searx::new(address, Duration::from_secs(self.timeout.into())));
        let remote: Vec<_> = remote.try_collect().map_err(|message| anyhow!("{message}"))?;
        let engines = remote
            .iter()
            .map(|own| own as &dyn Engine)
            .chain(local.iter().map(|_| collection as &dyn Engine));
        let engines = engines.collect_vec();
        let (mut lists, mut failures) = gather(&engines, queries);
        if !lists.is_empty()
            && lists.iter().all(|(_, hits)| hits.is_empty())
            && queries.iter().all(|own| !own.added.is_empty())
        {
            let answering =
                engines.into_iter().filter(|own| lists.iter().any(|(name, _)| *name == own.name()));
            let (plain, more) =
                gather(&answering.collect_vec(), &[Query::plain(&queries[0].words)]);
            lists.extend(plain);
            failures.extend(more);
        }
        failures
            .iter()
            .unique()
            .for_each(|(engine, reason)| say!("note: {engine} failed: {reason}"));
        for (engine, failed) in remote.iter().map(|own| (own.name(), own.unresponsive())) {
            if !failed.is_empty() {
                say!("note: {engine} got no results from {}", failed.iter().format(", "));
            }
        }
        ensure!(!lists.is_empty(), "no engine answered");
        Ok(lists)
    }
}
