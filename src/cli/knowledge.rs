//! `oyster knowledge`

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::{Itertools, iproduct};

use super::destination::{Overwriting, write};
use super::input::{Users, noting};
use super::output::Cell::{Count, Flag, Number, Text};
use super::output::{Format, say};
use super::reading::ReadingFlags;
use crate::dataset::QueryLog;
use crate::formats::{DatasetFiles, read_queries, read_taxonomy};
use crate::knowledge::{BINS, Knowledge, KnowledgeModel, Metric, Network, Topic};
use crate::learn::MetricSettings;
use crate::plot::{self, Chart, Histogram, Line, Point};
use crate::text::count;
use crate::text::non_negative;
use crate::text::share;

/// Score what users know of topics, by what they searched for
///
/// Columns: user, topic, knowledge (k_N) and knowledgeable. The number of knowledgeable users and a
/// histogram for each topic go to standard error.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster knowledge fixtures/library --topic 'machine learning' diving
  oyster knowledge fixtures/library --topic diving --user ann --explain
  oyster knowledge --queries log*.txt.gz --wordnet --topic university school --combine --svg k.svg
  oyster knowledge --wordnet --topic vacation school --growth")]
pub struct KnowledgeCommand {
    /// Folder with queries.tsv and categories.tsv
    #[arg(value_name = "DATA")]
    folder: Option<PathBuf>,
    /// Query logs of user and query, or in the AOL layout, or folders of one user's text files
    /// that bear their name
    #[arg(long, value_name = "FILE", num_args = 1..)]
    queries: Vec<PathBuf>,
    /// The taxonomy that serves as the semantic network
    #[arg(long, value_name = "FILE", conflicts_with = "wordnet")]
    categories: Option<PathBuf>,
    /// Words, phrases, or ids of categories or synsets
    #[arg(long = "topic", value_name = "T", num_args = 1.., required = true)]
    topics: Vec<String>,
    /// Also score the topics together: the mean, for the users knowledgeable on each
    #[arg(long, conflicts_with_all = ["explain", "growth"])]
    combine: bool,
    /// Above this a user is knowledgeable
    #[arg(long, value_name = "K", default_value_t = Metric::default().threshold, value_parser = non_negative)]
    threshold: f64,
    /// Keep only this share of the users, those with the most distinct queries; the paper keeps 0.05
    #[arg(long, value_name = "SHARE", value_parser = share)]
    most_active: Option<f64>,
    #[command(flatten)]
    users: Users,
    /// Show each step's activated synsets, its term of the score, and the queries behind it
    #[arg(long, conflicts_with_all = ["growth", "svg"])]
    explain: bool,
    /// Show how many synsets lie within each number of steps; needs no queries
    #[arg(long)]
    growth: bool,
    /// Draw the histograms, or the growth
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    overwriting: Overwriting,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    metric: MetricSettings,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl KnowledgeCommand {
    pub fn run(self) -> Result<()> {
        let files = self.files()?;
        if let Some(svg) = &self.svg {
            self.overwriting.verify_file(svg, files.clone().paths().collect())?;
        }
        let Knowledge { metric, network } = self.metric.knowledge()?;
        let metric = Metric { threshold: self.threshold, ..metric };
        let network = network.map_or_else(|| taxonomy_network(&files), Ok)?;
        let topics = self.topics.iter().map(|name| metric.topic(&network, name));
        let topics: Vec<Topic> = topics.try_collect()?;
        if self.growth {
            return self.show_growth(&topics);
        }

        let log = self.read_log(&files)?;
        let users = log.users().filter(|user| self.users.includes(user)).collect_vec();
        let model = KnowledgeModel::new(&network, &log);
        match self.explain {
            true => self.show_steps(&metric, &model, &users, &topics),
            false => self.show_scores(&metric, &users, model.scores(&metric, &users, &topics)),
        }
    }

    fn files(&self) -> Result<DatasetFiles> {
        let found = self.folder.as_deref().map(DatasetFiles::in_folder).transpose()?;
        let mut files = DatasetFiles { reading: self.reading.get(), ..found.unwrap_or_default() };
        files.categories = self.categories.clone().or(files.categories);
        if !self.queries.is_empty() {
            files.queries.clone_from(&self.queries);
        }
        Ok(files)
    }

    fn read_log(&self, files: &DatasetFiles) -> Result<QueryLog> {
        ensure!(!files.queries.is_empty(), "there is no query log; name one with --queries FILE");
        let mut log = QueryLog::default();
        noting(|notes| {
            files.queries.iter().try_for_each(|f| read_queries(f, &files.reading, &mut log, notes))
        })?;
        self.users.verify(log.users())?;
        if let Some(share) = self.most_active {
            let all = count(log.users().len(), "user");
            log.keep_most_active(share);
            say!("Kept the {} most active of {all}.", log.users().len());
        }
        Ok(log)
    }

    fn show_scores(&self, metric: &Metric, users: &[&str], scores: Vec<Vec<f64>>) -> Result<()> {
        let combined = self.combine.then(|| self.topics.join(" and "));
        let names = self.topics.iter().chain(&combined).collect_vec();
        let score = |user: usize, topic: usize| {
            scores[user].get(topic).copied().or_else(|| metric.combine(&scores[user]))
        };
        let histograms = names.iter().enumerate().map(|(topic, name)| {
            let scores = (0..users.len()).filter_map(|user| score(user, topic));
            let knowing = scores.clone().filter(|&k| metric.is_knowledgeable(k)).count();
            let title =
                format!("{name}: {knowing} of {} knowledgeable", count(users.len(), "user"));
            Histogram { title, bins: metric.histogram(scores).into(), end: metric.ceiling() }
        });
        let histograms = histograms.collect_vec();
        self.draw(|| plot::histograms(&histograms, ["knowledge", "users"], metric.threshold))?;

        let mut table = self.format.table("user topic knowledge knowledgeable")?;
        for (user, (topic, name)) in iproduct!(0..users.len(), names.iter().enumerate()) {
            if let Some(k) = score(user, topic) {
                let knows = Flag(metric.is_knowledgeable(k));
                table.row(&[Text(users[user]), Text(name), Number(k), knows])?;
            }
        }
        table.finish()?;
        histograms.iter().for_each(show_bars);
        Ok(())
    }

    fn show_steps(
        &self,
        metric: &Metric,
        model: &KnowledgeModel,
        users: &[&str],
        topics: &[Topic],
    ) -> Result<()> {
        let mut table = self.format.table("user topic steps synsets activated term queries")?;
        for (user, (name, topic)) in iproduct!(users, self.topics.iter().zip(topics)) {
            let activated = topic.activated(&model.activation(user));
            for (n, ring) in topic.rings().enumerate() {
                table.row(&[
                    Text(user),
                    Text(name),
                    Count(n),
                    Count(topic.sizes()[n]),
                    Count(activated[n]),
                    Number(metric.term(n, activated[n])),
                    Text(&model.queries_on(user, ring).join(" | ")),
                ])?;
            }
        }
        table.finish()
    }

    fn show_growth(&self, topics: &[Topic]) -> Result<()> {
        let sizes = self.topics.iter().zip(topics.iter().map(Topic::sizes));
        let lines = sizes.clone().map(|(name, sizes)| {
            let points = (0..).zip(sizes).map(|(n, &size)| Point::at(n.into(), size as f64));
            Line { name: name.clone(), points: points.collect() }
        });
        let axes = ["steps", "synsets"].map(str::to_owned);
        self.draw(|| Chart { axes, logarithmic: [false, true], lines: lines.collect() }.svg())?;

        let mut table = self.format.table("topic steps synsets")?;
        for (name, sizes) in sizes {
            for (n, &size) in sizes.iter().enumerate() {
                table.row(&[Text(name), Count(n), Count(size)])?;
            }
        }
        table.finish()
    }

    fn draw(&self, svg: impl FnOnce() -> Result<String, plot::Error>) -> Result<()> {
        self.svg.as_ref().map_or(Ok(()), |path| write(Some(path), &svg()?))
    }
}

fn taxonomy_network(files: &DatasetFiles) -> Result<Arc<Network>> {
    let missing = "there is no semantic network; use --wordnet, or --categories FILE";
    let path = files.categories.as_ref().context(missing)?;
    Ok(Arc::new(Network::from_taxonomy(&noting(|notes| {
        read_taxonomy(path, &files.reading, notes)
    })?)))
}

fn show_bars(Histogram { title, bins, end }: &Histogram) {
    const WIDTH: usize = 40;
    let tallest = bins.iter().copied().fold(1, usize::max);
    say!("{title}");
    for (bin, &users) in bins.iter().enumerate() {
        let [from, to] = [bin, bin + 1].map(|edge| edge as f64 * end / BINS as f64);
        let bar = "#".repeat((users * WIDTH).div_ceil(tallest));
        say!("{}", format!("  {from:.1}-{to:.1} {users:>7} {bar}").trim_end());
    }
}
