//! The docs, and the model format.

use std::fs;

use itertools::Itertools;
use oyster::formats::{model_text, parse_model};
use oyster::model::Head;

use crate::support::{Run, Scratch, assert_has, dataset, files, root};

fn pages() -> impl Iterator<Item = String> {
    let pages = files("docs", "md").into_iter().chain([root().join("README.md")]);
    pages.map(|page| fs::read_to_string(page).unwrap())
}

/// The contents of a page's code blocks in one language.
fn blocks(page: &str, language: &str) -> String {
    page.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Runs the commands whose inputs are all fixtures or earlier outputs. Returns how many.
fn run_examples(scratch: &Scratch, text: &str) -> usize {
    let text = text.replace("\\\n", "");
    let lines = text.lines().filter_map(|line| line.trim().strip_prefix("oyster "));
    let lines = lines.map(|line| line.split(['#', '>']).next().unwrap().replace('\'', "\""));
    let runnable = lines.filter(|line| {
        let is_missing = |(before, word): (&str, &str)| {
            word.contains('.')
                && !word.starts_with("fixtures/")
                && word.parse::<f64>().is_err()
                && before != "-o"
                && !scratch.path(word).exists()
        };
        line.contains("fixtures/")
            && !line.contains("http")
            && !line.starts_with("edit")
            && !line.split(' ').tuple_windows().any(is_missing)
    });
    runnable.inspect(|line| _ = scratch.ok(line)).count()
}

#[test]
fn the_commands_in_the_docs_run() {
    let commands = pages().map(|page| blocks(&page, "sh")).join("");
    assert_eq!(run_examples(&Scratch::new(), &commands.replace("cargo run --", "oyster")), 4);
}

/// Each page is one shell session, in which `...` stands for any lines.
#[test]
#[cfg(unix)]
fn the_outputs_in_the_docs_are_real() {
    let oyster = format!("oyster() {{ '{}' \"$@\"; }}\n", env!("CARGO_BIN_EXE_oyster"));
    let mut commands = 0;
    for page in pages() {
        let scratch = Scratch::new();
        std::os::unix::fs::symlink(root().join("fixtures"), scratch.path("fixtures")).unwrap();
        for step in format!("\n{}", blocks(&page, "console")).split("\n$ ").skip(1) {
            let (command, output): (Vec<_>, Vec<_>) =
                step.lines().enumerate().partition(|(n, line)| *n == 0 || line.starts_with("> "));
            let command = command.iter().map(|own| own.1.trim_start_matches("> ")).join("\n");
            let run = Run::of(scratch.program("sh").args(["-c", &(oyster.clone() + &command)]));
            assert_eq!(run.status, Some(0), "{command}\n{}", run.err);
            snapbox::assert_data_eq!(
                run.out,
                output.iter().map(|own| format!("{}\n", own.1)).join("")
            );
            commands += 1;
        }
    }
    assert!(commands >= 30);
}

#[test]
fn the_theory_in_the_readme_is_real() {
    let theory = blocks(&pages().last().unwrap(), "prolog");
    assert_has(&Scratch::new().ok("learn fixtures/trains/trains.b").out, &["has_car", &theory]);
    assert!(!theory.is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn the_scorecard_in_the_readme_is_real() {
    let (scratch, data) = (Scratch::new(), "../shared/data/movielens-small");
    scratch.ok(&format!("learn {data} --user u427 --borrow off --size 4 -o m.pl"));
    let listed = scratch.ok(&format!("clauses m.pl {data}")).out;
    let cells =
        |line: &str| [2, 3, 4, 5, 7].map(|own| line.split('\t').nth(own).unwrap()).join(" ");
    let shown = blocks(&pages().last().unwrap(), "text");
    itertools::assert_equal(
        listed.lines().map(cells),
        shown.lines().map(|own| own.split_whitespace().join(" ")),
    );
}

#[test]
fn the_examples_in_the_help_run() {
    let scratch = Scratch::new();
    let help = scratch.ok("--help").out;
    let listed = help.lines().take_while(|line| *line != "Options:");
    let commands = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let model = scratch.ok("learn fixtures/library").out;
    let examples = commands.map(|command| {
        let help = scratch.ok(&format!("{command} --help")).out;
        run_examples(
            Scratch::new().write("model.pl", &model),
            help.split_once("Examples:").unwrap().1,
        )
    });
    assert!(examples.sum::<usize>() >= 30);
    assert_has(&scratch.ok("completions bash").out, &["--positive-from"]);
}

#[test]
fn the_starter_dataset_is_the_fixture() {
    let scratch = Scratch::new();
    scratch.ok("example new/library");
    assert_eq!(scratch.ok("learn new/library").out, scratch.ok("learn fixtures/library").out);
}

#[test]
fn a_model_of_format_1_is_read_whole() {
    let library = dataset("fixtures/library");
    let (ontology, model) =
        (library.ontology(), parse_model(include_str!("format_1.pl"), library.ontology()).unwrap());
    assert_eq!((model.background.as_deref(), model.rejected.len()), (Some("rules.pl"), 1));
    assert_eq!(model.definitions().keys().collect_vec(), ["education", "ml4um"]);
    let clauses = model.users().values().flat_map(|own| &own.clauses);
    assert_eq!(
        clauses
            .map(|c| (c.head, &*c.aspect, c.body.len(), c.weight, c.pinned, c.borrowed))
            .collect_vec(),
        [
            (Head::Pinterest, "research", 3, 2.3, true, false),
            (Head::Ninterest, "2", 1, -4.0, false, true),
            (Head::Pinterest, "1", 2, 2.0, false, false),
        ]
    );
    let d002 = library.document(library.find("d002").unwrap()).facts;
    assert_eq!(model.user("Ann O'Neil").unwrap().judge(ontology, d002).log_odds, -1.4 + 2.3);
    assert_eq!(parse_model(&model_text(&model, &library), ontology).unwrap(), model);
}
