//! An experiment's report as one page that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

use super::exhibit::{Figure, Table};
use super::spec::Spec;

pub fn page(spec: &Spec, figures: &[Figure], tables: &[Table], record: &Value) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (spec.title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (spec.title) }
                p { (spec.description) }
                @for (number, Figure { caption, svg, .. }) in (1..).zip(figures) {
                    figure { (PreEscaped(svg)) figcaption { b { "Figure " (number) ". " } (caption) } }
                }
                @for (number, own) in (1..).zip(tables) { (table(number, own)) }
                h2 { "Method" }
                p {
                    "Each condition ran with " (crate::text::count(spec.seeds.len(), "seed")) " on oyster "
                    (record["oyster"].as_str().unwrap_or_default()) ". The unit is a user. A real user's \
                    runs are averaged, and each seed of a generated world makes new users. Intervals \
                    and tests use Student's t; Holm's correction covers the rows of one table."
                }
                details { summary { "Settings and input hashes" } pre { (format!("{record:#}")) } }
            }
        }
    };
    page.into_string()
}

fn table(number: usize, Table { caption, header, names, rows }: &Table) -> Markup {
    html! {
        table {
            caption { b { "Table " (number) ". " } (caption) }
            thead { tr { @for (i, cell) in header.iter().enumerate() { th.name[i < *names] { (cell) } } } }
            tbody {
                @for row in rows {
                    tr.first[!row[0].is_empty()] {
                        @for (i, cell) in row.iter().enumerate() { td.name[i < *names] { (cell) } }
                    }
                }
            }
        }
    }
}
