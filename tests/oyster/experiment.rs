//! `oyster experiment`.

use std::process::Stdio;

use crate::support::{Run, Scratch, assert_has, root, rows};

const SPEC: &str = r#"
seeds = [1, 2, 3]
labels = [100, 400]
[datasets]
"=a_b & <i>".generate = { users = 2, groups = 2, test_labels = 300 }
[learners]
oyster = {}
flat = { without = ["hierarchy", "types"], max_clauses = 5 }
"#;

fn outputs(scratch: &Scratch, folder: &str) -> [String; 5] {
    ["results.tsv", "tests.tsv", "tables.tex", "accuracy-1.svg", "report.html"]
        .map(|name| scratch.read(&format!("{folder}/{name}")))
}

#[test]
fn a_killed_experiment_resumes_with_the_same_results() {
    let scratch = Scratch::new();
    scratch.write("e.toml", SPEC).ok("experiment e.toml -o whole");
    let mut child = scratch
        .command("experiment e.toml -o cut --threads 1")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let is_run = |entry: std::fs::DirEntry| entry.path().extension().is_some();
    while !scratch.path("cut/runs").read_dir().is_ok_and(|runs| runs.flatten().any(is_run)) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!scratch.ok("experiment e.toml -o cut").err.contains("Did 12"));
    assert_eq!(outputs(&scratch, "cut"), outputs(&scratch, "whole"));

    scratch.write("e.toml", SPEC.replace("max_clauses = 5", "max_clauses = 4"));
    assert_has(&scratch.ok("experiment e.toml -o cut").err, &["Did 6 of 12 runs"]);
}

#[test]
fn the_report_finds_a_difference_and_keeps_names_as_text() {
    let scratch = Scratch::new();
    scratch.write("e.toml", SPEC).ok("experiment e.toml");
    let [results, tests, latex, _, html] = outputs(&scratch, "e-results");
    assert_eq!((rows(&results).len(), rows(&results)[0]["dataset"]), (24, "'=a_b & <i>"));
    let test = &rows(&tests)[1];
    assert_eq!([test["labels"], test["learner"], test["lower"]], ["400", "flat", "6"]);
    assert!(test["p_holm"].parse::<f64>().unwrap() < 0.05);
    assert_has(&latex, &[r"=a\_b \& $<$i$>$"]);
    assert!(html.contains("&lt;i&gt;") && !html.contains("<i>") && !html.contains(" src="));
}

#[test]
fn outside_predictions_are_tested_and_inputs_hashed() {
    let scratch = Scratch::new();
    scratch.ok("evaluate fixtures/library --seed 4 --baseline trivial --save-predictions p-4.tsv");
    let spec = format!(
        "seeds = [4]\ndatasets.library.path = '{}'\n[learners]\n\
         trivial.baseline = 'trivial'\nother.predictions = 'p-{{seed}}.tsv'",
        root().join("fixtures/library").display()
    );
    scratch.write("e.toml", spec).ok("experiment e.toml -o r");
    assert_eq!(rows(&scratch.read("r/tests.tsv"))[0]["difference"], "0");
    assert_has(&scratch.read("r/record.json"), &["sha256", "feedback.tsv", "p-4.tsv"]);
}

#[test]
fn a_bad_spec_is_refused_before_any_run() {
    let scratch = Scratch::new();
    for (spec, cause) in [
        ("seed = [1]\ndatasets.d.generate = {}", "unknown field `seed`"),
        ("datasets.d.generate = { user = 2 }", "unknown field `user`"),
        ("datasets.d.generate = {}\nlearners.l.max_clause = 2", "--max-clauses"),
        ("datasets.d = { path = '.', background = 'x.pl' }", "may not run"),
    ] {
        scratch.write("e.toml", spec).refuses("experiment e.toml", &["e.toml", cause]);
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_merge_into_the_same_results() {
    let scratch = Scratch::new();
    scratch.write("e.toml", SPEC).ok("experiment e.toml -o whole");
    let job = "experiment e.toml -o part{} --shard {}/3 ::: 1 2 3".split(' ');
    let run =
        Run::of(scratch.program("parallel").args(["-q", env!("CARGO_BIN_EXE_oyster")]).args(job));
    assert_eq!(run.status, Some(0), "{run:?}");
    scratch.refuses("experiment e.toml -o part1 --merge part2", &["no result for 4 of 12"]);
    scratch.ok("experiment e.toml -o part1 --merge part3");
    assert_eq!(outputs(&scratch, "part1"), outputs(&scratch, "whole"));
}

#[test]
fn the_report_shows_the_labels_that_there_were_and_possible_intervals() {
    let scratch = Scratch::new();
    let world = "datasets.w.generate = { users = 2, groups = 2, labels = 90, test_labels = 20 }";
    scratch
        .write("e.toml", format!("labels = [60, 70, 5000]\n{world}"))
        .ok("experiment e.toml -o r");
    let plot = scratch.read("r/accuracy.svg");
    assert!(plot.contains("\n70\n") && plot.contains("\n90\n") && !plot.contains("5000"), "{plot}");
    let table = scratch.read("r/tables.tex");
    assert!(table.contains("5000 & 90 & 2") && table.contains("to 1.000)"), "{table}");
}

#[test]
#[ignore = "needs pdflatex"]
fn the_tables_compile_whatever_the_names() {
    let scratch = Scratch::new();
    let names = r#""λ=1" = {}
        "Erdős ≤ ça þ 中 🦪" = { baseline = "trivial" }
        '[\input{x} #$%^~' = { baseline = "majority" }"#;
    let world = "datasets.w.generate = { users = 2, groups = 2, labels = 30, test_labels = 20 }";
    scratch.write("e.toml", format!("{world}\n[learners]\n{names}")).ok("experiment e.toml -o r");
    assert_has(&scratch.read("r/tables.tex"), &[r"$\lambda$=1", r"Erd\H{o}s"]);
    let paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{r/tables}\end{document}";
    let run =
        Run::of(scratch.write("p.tex", paper).program("pdflatex").args(["-halt-on-error", "p"]));
    assert_eq!(run.status, Some(0), "{}", run.out);
}
