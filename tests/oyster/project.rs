//! The docs, the layout and the model format.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
use oyster::formats::{model_text, parse_model};
use oyster::model::Head;

use crate::support::{Scratch, assert_has, dataset, root};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(root().join(folder))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).sorted().collect()
}

/// The contents of the docs' code blocks in one language.
fn blocks(language: &str) -> Vec<String> {
    let pages = files("docs", "md").into_iter().chain([root().join("README.md")]);
    let text = pages.map(|page| fs::read_to_string(page).unwrap()).join("");
    text.split("```")
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map_into()
        .collect()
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
    let commands = blocks("sh").concat().replace("cargo run --release --", "oyster");
    assert!(run_examples(&Scratch::new(), &commands) >= 5);
}

#[test]
fn the_outputs_in_the_docs_are_real() {
    let scratch = Scratch::new();
    for block in blocks("console") {
        for (command, output) in block.split("$ oyster ").filter_map(|part| part.split_once('\n')) {
            assert_eq!(scratch.ok(command).out, output);
        }
    }
    let learned = scratch.ok("learn fixtures/library").out;
    assert_has(&learned, &blocks("prolog").last().unwrap().split("\n\n").collect_vec());
}

#[test]
fn the_examples_in_the_help_run() {
    let scratch = Scratch::new();
    let help = scratch.ok("--help").out;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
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
fn imports_run_one_way() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows =
        page.split("\n\n").find(|part| part.starts_with("| `src/`")).unwrap().lines().skip(2);
    let order = rows
        .flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2))
        .collect_vec();
    for (rank, module) in order.iter().enumerate() {
        let own = files("src", "rs")
            .into_iter()
            .filter(|path| path.with_extension("").starts_with(root().join("src").join(module)));
        let text = own.map(|path| fs::read_to_string(path).unwrap()).join("");
        let code = text.lines().filter(|line| !line.trim().starts_with("//")).join("\n");
        assert!(!code.is_empty(), "there is no module {module}");
        for later in &order[rank + 1..] {
            assert!(
                ![";", "::"].iter().any(|end| code.contains(&format!("crate::{later}{end}"))),
                "{module} imports {later}"
            );
        }
    }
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
