//! `oyster evaluate`

use std::collections::{BTreeMap, HashSet};
use std::{path::PathBuf, sync::Arc, time::Instant};

use anyhow::Result;
use clap::Args;
use indexmap::IndexMap;
use itertools::{Itertools, chain, iproduct, izip};
use rayon::prelude::*;

use super::destination::{Overwriting, write};
use super::input::{Data, Labels, Users};
use super::output::Cell::{self, Count, Text};
use super::output::{Format, say};
use super::{contender::Contender, progress::Meter, protocol::Splitting};
use crate::dataset::{Dataset, Schema};
use crate::experiment::{Predictor, Tested, confusion, macro_f1};
use crate::formats::{sign, tsv};
use crate::model::Decision;
use crate::random::stream;
use crate::text::count;
use crate::validation::{Estimate, Measure, Measures, Protocol, Split};

const BASELINES: [(&str, Predictor); 2] =
    [("majority", Predictor::Majority), ("trivial", Predictor::Trivial)];

/// Measure the learner, a saved model or another tool on labels that it has not seen
///
/// A row for each user, and a last row `all` with the means. After the measures come their 95%
/// confidence intervals, and the measures of the majority class and of one clause a like. The last
/// column counts the tested labels that a saved model may have been learned from.
///
/// For a table each user is a class. Accuracy is that over all classes, the mean F1 is macro-F1, and the
/// columns `predicted_CLASS` are the confusion matrix.
#[derive(Args)]
#[command(after_help = "Examples:
  oyster evaluate fixtures/library --folds 10
  oyster evaluate fixtures/library --holdout 0.3 --without hierarchy
  oyster evaluate fixtures/library --model model.pl --test new.tsv
  oyster evaluate fixtures/library --predictions scores.tsv")]
pub struct Evaluate {
    /// Test this saved model: on the labels of --test, or else on all of the dataset's
    #[arg(long, value_name = "FILE", conflicts_with_all = ["predictions", "baseline", "without", "levels", "folds", "holdout", "labels"])]
    model: Option<PathBuf>,
    /// Also write each test label's prediction to this table
    #[arg(long, value_name = "FILE")]
    save_predictions: Option<PathBuf>,
    #[command(flatten)]
    overwriting: Overwriting,
    #[command(flatten)]
    users: Users,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    splitting: Splitting,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    contender: Contender,
}

/// One row of the table.
struct Summary {
    labels: usize,
    /// How many of them a saved model may have been learned from.
    seen: usize,
    measures: Measures,
    intervals: BTreeMap<Measure, [f64; 2]>,
    baselines: [Measures; 2],
}

impl Evaluate {
    pub fn run(mut self) -> Result<()> {
        let start = Instant::now();
        self.data = self.data.for_models(&self.model)?;
        let test = self.splitting.test.as_deref();
        if let Some(path) = &self.save_predictions {
            let named = [&self.model, &self.contender.predictions].into_iter().flatten().cloned();
            self.overwriting
                .verify_file(path, chain(self.data.paths_with(test)?, named).collect())?;
        }
        let is_saved = self.model.is_some() && self.splitting.test.is_some();
        let dataset = self
            .data
            .read_for_test(if is_saved { Labels::Optional } else { Labels::Needed }, test)?;
        let dataset = self.contender.view(&dataset);
        let (predictor, mut splits) = self.prepare(&dataset, start)?;
        self.users.verify(splits.iter().flat_map(|split| split.test.keys().map(String::as_str)))?;
        splits.iter_mut().for_each(|split| split.test.retain(|user, _| self.users.includes(user)));

        let tested = predictor.evaluate(&dataset, &splits, self.contender.verdicts.decision()?)?;
        drop(predictor);
        if let Some(path) = &self.save_predictions {
            write(Some(path), &predictions_table(&dataset, &tested))?;
        }
        // A baseline needs training labels, which the user of a saved model may not have.
        splits.iter_mut().for_each(|s| s.test.retain(|user, _| s.training.contains_key(user)));
        let baselines = BASELINES.map(|(_, baseline)| {
            baseline.evaluate(&dataset, &splits, Decision::default()).unwrap_or_default()
        });
        let summaries = Vec::from_iter(&tested).into_par_iter().map(|(user, own)| Summary {
            labels: own.predictions.len(),
            seen: self.seen(&dataset, user, own),
            measures: own.measures(),
            intervals: own.intervals(&mut stream(self.contender.settings.seed, user)),
            baselines: baselines
                .each_ref()
                .map(|b| b.get(user).map(Tested::measures).unwrap_or_default()),
        });
        self.print(&tested, summaries.collect(), dataset.schema.as_ref())
    }

    fn seen(&self, dataset: &Dataset, user: &str, tested: &Tested) -> usize {
        let labels = dataset.labels(user).iter().filter(|_| self.model.is_some());
        let labelled = HashSet::<_>::from_iter(labels.map(|label| label.document));
        tested.predictions.iter().filter(|(document, _)| labelled.contains(document)).count()
    }

    fn prepare(&self, dataset: &Dataset, start: Instant) -> Result<(Predictor, Vec<Split>)> {
        let seed = self.contender.settings.seed;
        let Some(path) = &self.model else {
            let mut predictor =
                self.contender.predictor(dataset, self.contender.predictions.as_deref(), seed)?;
            if let Predictor::Learner(learner) = &mut predictor {
                let meter = Meter::new();
                learner.progress = Arc::new(move |progress| meter.show(progress));
                learner.time_limit =
                    learner.time_limit.map(|own| own.saturating_sub(start.elapsed()));
            }
            return Ok((predictor, self.splitting.splits(&self.data, dataset, seed)?));
        };
        let model = self.data.read_model(path, dataset)?;
        let (training, mut test) = match self.splitting.protocol(&self.data, dataset)? {
            Protocol::Given(test) => (
                Protocol::Given(test.clone()).split(&dataset.feedback, seed).remove(0).training,
                test,
            ),
            _ => (Default::default(), dataset.feedback.clone()),
        };
        let users = test.len();
        test.retain(|user, _| model.users().contains_key(user));
        if test.len() < users {
            say!("note: left out {} that the model lacks", count(users - test.len(), "user"));
        }
        Ok((Predictor::Model(model.into()), vec![Split { training, test }]))
    }

    fn print(
        &self,
        tested: &IndexMap<String, Tested>,
        summaries: Vec<Summary>,
        schema: Option<&Schema>,
    ) -> Result<()> {
        let (classes, matrix) =
            schema.map(|own| (&own.classes[..], confusion(own, tested))).unwrap_or_default();
        let uncertain = Measure::ALL.into_iter().filter(|measure| measure.is_of_predictions());
        let untimed = Measure::UNTIMED;
        let mut columns = chain!(
            Measure::ALL.map(|measure| measure.name().to_owned()),
            uncertain.clone().map(|measure| format!("{0}_low {0}_high", measure.name())),
            iproduct!(BASELINES.map(|(name, _)| name), untimed)
                .map(|(name, m)| format!("{name}_{}", m.name())),
        );
        let mut table = self.format.table_with(
            &format!("user labels {} training_labels", columns.join(" ")),
            classes.iter().map(|own| format!("predicted_{own}")),
        )?;
        let mut overall = Summary::of_all(&summaries);
        if let Some(first) = summaries.first().filter(|_| schema.is_some()) {
            // Classes are no sample of users: they share their rows, and the accuracy over all of them.
            (overall.labels, overall.seen) = (first.labels, first.seen);
            overall.intervals = first.intervals.clone();
            overall.intervals.retain(|&own, _| own == Measure::Accuracy || summaries.len() == 1);
        }
        for (user, row) in
            tested.keys().map(String::as_str).zip(&summaries).chain([("all", &overall)])
        {
            let counts = classes.iter().position(|own| own == user).map(|own| &matrix[own]);
            let counts = (0..classes.len())
                .map(|own| counts.map_or(Cell::Empty, |counts| Count(counts[own])));
            let values = chain!(
                Measure::ALL.map(|measure| row.measures.get(&measure).copied()),
                iproduct!(uncertain.clone(), 0..2)
                    .map(|(m, end)| Some(row.intervals.get(&m)?[end])),
                iproduct!(&row.baselines, untimed).map(|(baseline, m)| baseline.get(m).copied()),
            );
            table.row(
                &chain!(
                    [Text(user), Count(row.labels)],
                    values.map(Cell::from),
                    [Count(row.seen)],
                    counts
                )
                .collect_vec(),
            )?;
        }
        table.finish()?;
        overall.say(summaries.len());
        if schema.is_some() {
            say_confusion(classes, &matrix);
        }
        Ok(())
    }
}

impl Summary {
    /// The means over users, with intervals from their spread. A single user keeps their own.
    fn of_all(users: &[Self]) -> Self {
        let estimates = |of: &dyn Fn(&Self) -> &Measures| {
            let each = Measure::ALL.map(|m| {
                Some((m, Estimate::of(users.iter().filter_map(|u| of(u).get(&m).copied()))?))
            });
            each.into_iter().flatten()
        };
        let means =
            |of: &dyn Fn(&Self) -> &Measures| estimates(of).map(|(m, e)| (m, e.mean)).collect();
        let intervals = estimates(&|user| &user.measures).filter_map(|(m, estimate)| {
            let own = || users.iter().find_map(|user| user.intervals.get(&m).copied());
            Some((m, estimate.interval(m.bounds()).or_else(own)?))
        });
        Self {
            labels: users.iter().map(|user| user.labels).sum(),
            seen: users.iter().map(|user| user.seen).sum(),
            measures: means(&|user| &user.measures),
            intervals: intervals.collect(),
            baselines: [0, 1].map(|baseline| means(&|user| &user.baselines[baseline])),
        }
    }

    fn say(&self, users: usize) {
        if self.seen > 0 {
            say!(
                "This is the fit to training labels, and no estimate for unseen ones, if the model was \
                 learned from this dataset: its feedback holds {} of the {} tested. Name unseen \
                 labels with --test FILE, or leave out --model to cross-validate.",
                self.seen,
                self.labels
            );
        }
        let title = format!("{}, {}", count(users, "user"), count(self.labels, "label"));
        say!("{title:<26}{:>9}{:>18}{:>10}{:>10}", "mean", "95% interval", "majority", "trivial");
        for measure in self.measures.keys() {
            let [own, majority, trivial] = [&self.measures, &self.baselines[0], &self.baselines[1]]
                .map(|measures| {
                    measures.get(measure).map(|v| format!("{v:.3}")).unwrap_or_default()
                });
            let interval =
                self.intervals.get(measure).map(|[low, high]| format!("{low:.3} to {high:.3}"));
            say!(
                "{:<26}{own:>9}{:>18}{majority:>10}{trivial:>10}",
                measure.title(),
                interval.unwrap_or_default()
            );
        }
    }
}

fn say_confusion(classes: &[String], matrix: &[Vec<usize>]) {
    let width = classes.iter().map(|own| own.chars().count()).fold(8, usize::max).min(40);
    let line = |first: &str, cells: Vec<String>| {
        say!(
            "{first:<width$.width$}{}",
            cells.iter().map(|own| format!(" {own:>width$.width$}")).join("")
        );
    };
    say!("\nThe confusion matrix, with a row for each true class:");
    line("", classes.to_vec());
    izip!(classes, matrix)
        .for_each(|(class, row)| line(class, row.iter().map(usize::to_string).collect()));
    say!("Macro-F1 is {:.3}.", macro_f1(matrix));
}

fn predictions_table(dataset: &Dataset, tested: &IndexMap<String, Tested>) -> String {
    let rows = tested.iter().flat_map(|(user, tested)| {
        tested.predictions.iter().map(move |(document, p)| {
            let (fold, score) = ((p.fold + 1).to_string(), p.score.to_string());
            [user, dataset.document(*document).name, &fold, &score, sign(p.verdict), sign(p.liked)]
                .map(String::from)
        })
    });
    tsv(chain([["user", "document", "fold", "score", "verdict", "label"].map(String::from)], rows))
}
