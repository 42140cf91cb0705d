//! Writes an experiment's results as tables, figures and a page.

use std::path::Path;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::{Itertools, chain, iproduct};
use serde_json::Value;

use super::exhibit::{Figure, Table};
use super::{html, latex, spec::Spec};
use crate::experiment::{Comparison, Condition, Results};
use crate::formats::{replace_file, tsv};
use crate::plot::{self, Chart, Line, Point};
use crate::text::count;
use crate::validation::{Estimate, Measure};

pub fn write(spec: &Spec, results: &Results, record: &Value, folder: &Path) -> Result<()> {
    let figures: Vec<_> =
        spec.measures.iter().map(|&m| figures(spec, results, m)).flatten_ok().try_collect()?;
    let tested = spec.measures.iter().filter(|measure| measure.is_of_predictions());
    let tables = chain([means(spec, results)], tested.map(|&m| tests(spec, results, m)));
    let tables = tables.filter(|table| !table.rows.is_empty()).collect_vec();
    // Times differ from run to run, so they stand apart.
    let (untimed, timed) = (Measure::UNTIMED, &[Measure::Seconds][..]);
    let files = [
        // First, since it shows that the others are ours.
        ("record.json", format!("{record:#}\n")),
        ("results.tsv", tidy_rows(results, untimed)),
        ("times.tsv", tidy_rows(results, timed)),
        ("summary.tsv", tidy_means(results, untimed)),
        ("tests.tsv", tidy_tests(results, untimed)),
        ("tables.tex", tables.iter().map(latex::table).join("\n")),
        ("report.html", html::page(spec, &figures, &tables, record)),
    ];
    let plots = figures.iter().map(|figure| (figure.name.as_str(), figure.svg.clone()));
    chain(files, plots)
        .try_for_each(|(name, text)| Ok(replace_file(&folder.join(name), text.as_bytes())?))
}

/// Whether a report could have a file of this name.
pub fn may_write(name: &str) -> bool {
    [".tsv", ".json", ".tex", ".html", ".svg"].iter().any(|end| name.ends_with(end))
}

/// Learning curves if there are several sample sizes, and otherwise a row for each condition.
fn figures(spec: &Spec, results: &Results, measure: Measure) -> Result<Vec<Figure>> {
    let is_split = spec.learners.len() > 1;
    let mut panels = IndexMap::<&str, IndexMap<&str, Vec<Point>>>::new();
    for condition @ Condition { dataset, learner, .. } in results.0.keys() {
        if let Some(estimate @ Estimate { mean, .. }) = results.estimate(condition, measure) {
            let (panel, line) = if is_split { (dataset.as_str(), learner) } else { ("", dataset) };
            let range = estimate.interval(measure.bounds()).unwrap_or([mean; 2]);
            let point = Point { x: results.training(condition), y: mean, range };
            panels.entry(panel).or_default().entry(line).or_default().push(point);
        }
    }
    let figures = (1..).zip(panels).map(|(number, (dataset, lines))| {
        let lines = lines.into_iter().map(|(name, points)| Line {
            name: name.to_owned(),
            points: points.into_iter().sorted_by(|a, b| a.x.total_cmp(&b.x)).collect(),
        });
        let axes = ["Mean training labels a user", measure.title()].map(str::to_owned);
        let svg = match spec.labels.len() {
            0 | 1 => plot::intervals(&lines.collect_vec(), measure.title())?,
            _ => Chart { axes, logarithmic: [true, false], lines: lines.collect() }.svg()?,
        };
        let (suffix, place) = if is_split {
            (format!("-{number}"), format!(" on {dataset}"))
        } else {
            Default::default()
        };
        let caption = format!("{}{place}: means with 95% confidence intervals.", measure.title());
        Ok(Figure { name: format!("{}{suffix}.svg", measure.name()), caption, svg })
    });
    figures.collect()
}

fn means(spec: &Spec, results: &Results) -> Table {
    let rows = results.0.keys().map(|condition| {
        let estimates =
            spec.measures.iter().map(|&measure| (measure, results.estimate(condition, measure)));
        let users = estimates.clone().filter_map(|(_, e)| Some(e?.count)).fold(0, usize::max);
        let cells = estimates.map(|(measure, estimate)| match estimate {
            Some(own) if own.count == users => with_interval(measure, own, measure.bounds()),
            Some(own) => {
                format!(
                    "{}, {}",
                    with_interval(measure, own, measure.bounds()),
                    count(own.count, "user")
                )
            }
            None => "–".into(),
        });
        (
            condition,
            chain([format!("{:.0}", results.training(condition)), users.to_string()], cells)
                .collect(),
        )
    });
    let header =
        chain(["Mean labels", "Users"], spec.measures.iter().map(|measure| measure.title()));
    table(spec, "Means over users, with 95% confidence intervals.".into(), header, rows)
}

fn tests(spec: &Spec, results: &Results, measure: Measure) -> Table {
    let comparisons = results.comparisons(measure);
    let rows = comparisons.iter().map(|Comparison { condition, test, holm, .. }| {
        let difference = with_interval(measure, test.difference, differences(measure));
        let counts =
            [test.difference.count, test.higher, test.lower].map(|count| count.to_string());
        let p =
            [test.p, *holm].map(|p| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") });
        (*condition, chain!([difference], counts, p).collect())
    });
    let reference = comparisons.first().map_or("", |comparison| comparison.reference);
    let caption =
        format!("{}, less that of {reference}: paired t-tests over users.", measure.title());
    table(
        spec,
        caption,
        ["Difference", "Users", "Higher", "Lower", "p", "p (Holm)"].into_iter(),
        rows,
    )
}

/// Puts the conditions before the cells, and leaves a name out where it only repeats the one above.
fn table<'a>(
    spec: &Spec,
    caption: String,
    header: impl Iterator<Item = &'a str>,
    rows: impl Iterator<Item = (&'a Condition, Vec<String>)>,
) -> Table {
    let is_shown = [true, !spec.labels.is_empty(), spec.learners.len() > 1];
    let shown = |names: [String; 3]| {
        names.into_iter().zip(is_shown).filter_map(|(n, shown)| shown.then_some(n))
    };
    let mut above = Vec::new();
    let rows = rows.map(|(condition, cells)| {
        let names = shown(names(condition)).collect_vec();
        let repeated = names.iter().zip(&above).take_while(|(own, other)| own == other).count();
        above.clone_from(&names);
        chain!(vec![String::new(); repeated], names.into_iter().skip(repeated), cells).collect()
    });
    let names = shown(["Dataset", "Most labels", "Learner"].map(str::to_owned)).collect_vec();
    Table {
        caption,
        names: names.len(),
        header: chain(names, header.map_into()).collect(),
        rows: rows.collect(),
    }
}

fn with_interval(measure: Measure, estimate: Estimate, bounds: [f64; 2]) -> String {
    let digits = if matches!(measure, Measure::Clauses | Measure::Literals) { 1 } else { 3 };
    let ends = estimate
        .interval(bounds)
        .map(|[low, high]| format!(" ({low:.digits$} to {high:.digits$})"));
    format!("{:.digits$}{}", estimate.mean, ends.unwrap_or_default()).replace('-', "−")
}

/// The least and the greatest difference of two values of a measure.
fn differences(measure: Measure) -> [f64; 2] {
    let [least, greatest] = measure.bounds();
    [least - greatest, greatest - least]
}

fn names(Condition { dataset, labels, learner }: &Condition) -> [String; 3] {
    [dataset.clone(), labels.map_or("all".into(), |labels| labels.to_string()), learner.clone()]
}

fn tidy_rows(results: &Results, measures: &[Measure]) -> String {
    let rows = results.0.iter().flat_map(|(condition, rows)| {
        rows.iter().map(move |row| {
            let values = measures.iter().map(|measure| row.measures.get(measure).copied());
            tidy_row(condition, [&row.seed.to_string(), &row.user], values)
        })
    });
    tidy(&format!("seed user {}", measures.iter().map(|m| m.name()).join(" ")), rows)
}

fn tidy_means(results: &Results, measures: &[Measure]) -> String {
    let rows = iproduct!(results.0.keys(), measures).filter_map(|(condition, &measure)| {
        let estimate = results.estimate(condition, measure)?;
        Some(tidy_row(condition, [measure.name()], spread(estimate, measure.bounds())))
    });
    tidy("measure users mean low high", rows)
}

fn tidy_tests(results: &Results, measures: &[Measure]) -> String {
    let rows = measures.iter().flat_map(|&measure| {
        results.comparisons(measure).into_iter().map(
            move |Comparison { condition, reference, test, holm }| {
                let rest = [test.higher as f64, test.lower as f64, test.p, holm].map(Some);
                let values = chain(spread(test.difference, differences(measure)), rest);
                tidy_row(condition, [reference, measure.name()], values)
            },
        )
    });
    tidy("reference measure users difference low high higher lower p p_holm", rows)
}

fn spread(estimate: Estimate, bounds: [f64; 2]) -> [Option<f64>; 4] {
    let (low, high) = estimate.interval(bounds).map(Into::into).unzip();
    [Some(estimate.count as f64), Some(estimate.mean), low, high]
}

fn tidy(columns: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let header = chain(["dataset", "labels", "learner"], columns.split(' ')).map(String::from);
    tsv(chain([header.collect()], rows))
}

/// These tables go to spreadsheets, which would run a name such as `=cmd` as a formula.
fn tidy_row<const N: usize>(
    condition: &Condition,
    texts: [&str; N],
    values: impl IntoIterator<Item = Option<f64>>,
) -> Vec<String> {
    let inert = |text: String| {
        if text.starts_with(['=', '+', '-', '@', '\t', '\r', '"']) {
            format!("'{text}")
        } else {
            text
        }
    };
    let values = values.into_iter().map(|value| value.map(|v| v.to_string()).unwrap_or_default());
    chain(chain(names(condition), texts.map(str::to_owned)).map(inert), values).collect()
}
