//! `learn`, `predict`, `explain`, `clauses` and `check` as a user runs them.

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Run, Scratch, assert_has};

fn learned() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("learn fixtures/library -o model.pl --check off");
    scratch
}

#[test]
fn learn_prints_the_model_and_sums_up_beside_it() {
    let run = Scratch::new().ok("learn fixtures/library");
    assert!(run.out.starts_with("oyster_model(1).\n"));
    assert_has(
        &run.err,
        &["invented('cognitive science or tutoring systems'", "Prolog checked all", "and agrees"],
    );
    assert_eq!(run.out, learned().read("model.pl"));
}

#[test]
fn the_trace_leads_from_examples_to_the_clause() {
    let run = Scratch::new().ok("learn fixtures/paper --trace --check off");
    assert_has(&run.err, &["% example clause1", "% intra-construction", ": t$c"]);
}

#[test]
fn the_summary_tells_of_the_time_limit_and_of_missing_clauses() {
    let run = Scratch::new().ok("learn fixtures/library --time-limit 0");
    assert_has(&run.err, &["The time limit stopped", "no clauses, because the time limit"]);
}

#[test]
fn predict_follows_the_policy_the_aspect_and_the_pairs() {
    let scratch = Scratch::new();
    scratch.write("pairs.csv", "document,user\nnear_miss,u\nclause3,u\nclause4,u\nclause1,u\n");
    let verdicts = |options: &str| {
        let line = "predict fixtures/paper/figure3.pl fixtures/paper --pairs pairs.csv";
        scratch.ok(&format!("{line} {options}")).rows().iter().map(|row| row["verdict"]).join("")
    };
    assert_eq!(verdicts(""), "-+-+");
    assert_eq!(verdicts("--policy weak"), "++-+");
    assert_eq!(verdicts("--threshold 0.9"), "----");
    assert_eq!(verdicts("--policy strong --aspect 02"), "-+--");
}

#[test]
fn an_edited_model_is_used_as_edited() {
    let scratch = Scratch::new();
    let model = "bias(ann, 0). pinterest(ann, sea, D) :- a_CxT(D, _$diving), weight(1).";
    let run = scratch.write("model.pl", model).ok("predict model.pl fixtures/library --json");
    let rows: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(rows[0]["document"], "d001");
    assert_eq!(rows[0]["score"], 1.0 / (1.0 + (-1f64).exp()));
    assert_eq!(rows[1]["score"], 0.5);
    assert_has(
        &scratch.ok("check model.pl fixtures/library").err,
        &["of 1 clause in", "and agrees"],
    );
}

#[test]
fn clauses_counts_a_join_as_its_parts() {
    let run = Scratch::new().ok("clauses fixtures/paper/figure3.pl fixtures/paper");
    let columns = ["aspect", "head", "weight", "likes", "dislikes", "literals"];
    assert_eq!(columns.map(|c| run.rows()[0][c]), ["1", "pinterest", "2", "1", "0", "3"]);
    let run = learned().ok("clauses model.pl fixtures/library --user ann");
    let join = run.rows().into_iter().find(|row| row["body"].contains(" or ")).unwrap();
    assert_eq!(join["literals"], "3", "{}", join["body"]);
}

#[test]
fn explain_shows_chains_or_examples() {
    let scratch = learned();
    let run = scratch.ok("explain model.pl fixtures/library --user ann --document d007");
    assert_has(&run.out, &["verdict +", "reinforcement learning < machine learning"]);
    let run = scratch.ok("explain model.pl fixtures/library --user ann");
    assert_has(&run.out, &["+ d001  My page about cave diving", "- d004"]);
}

#[test]
fn a_failed_run_leaves_the_old_model_whole() {
    let scratch = learned();
    let before = scratch.read("model.pl");
    scratch.refuses("learn fixtures/library --user an -o model.pl", &["nearest known is 'ann'"]);
    scratch.refuses("export model.pl fixtures/library -o model.pl", &["would replace an input"]);
    assert_eq!(scratch.read("model.pl"), before);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn bad_usage_exits_with_2_and_each_help_has_examples() {
    let scratch = Scratch::new();
    for line in ["", "learn", "learn fixtures/paper --max-clauses 0"] {
        assert_eq!(Run::of(&mut scratch.command(line)).status, Some(2));
    }
    let help = scratch.ok("--help").out;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands = listed.take_while(|line| !line.starts_with("  help"));
    let commands = commands.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for command in commands.filter(|command| !command.is_empty()) {
        assert_has(&scratch.ok(&format!("{command} --help")).out, &["Examples:\n  oyster "]);
    }
}

#[test]
fn every_command_with_verdicts_takes_a_policy_and_a_threshold() {
    let scratch = Scratch::new();
    // Every score is 0.45, and ann likes a smaller share of her documents than that.
    scratch.write("m.pl", "bias(ann, -0.2).");
    for (flags, verdict, recall) in [
        ("", "-", "0"),
        ("--threshold 0.4", "+", "1"),
        ("--threshold base-rate", "+", "1"),
        ("--policy strong", "-", "0"),
        ("--policy weak", "+", "1"),
    ] {
        let run =
            |command: &str| scratch.ok(&format!("{command} fixtures/library --user ann {flags}"));
        assert_eq!(run("predict m.pl").rows()[0]["verdict"], verdict);
        assert_eq!(run("search --query diving m.pl").rows()[0]["verdict"], verdict);
        assert_has(&run("explain --document d001 m.pl").out, &[&format!("verdict {verdict}")]);
        assert_eq!(run("evaluate --model m.pl").rows()[0]["recall"], recall);
    }
    scratch.refuses(
        "predict m.pl fixtures/library --policy weak --threshold 0.3",
        &["--policy score"],
    );
}

#[test]
fn a_sample_size_that_users_do_not_reach_is_noted() {
    let scratch = Scratch::new();
    assert_has(
        &scratch.ok("evaluate fixtures/library --labels 50").err,
        &["under 50 training labels"],
    );
    scratch.write(
        "e.toml",
        "labels = [20, 60]\ndatasets.w.generate = { labels = 40, test_labels = 20 }",
    );
    let notes = scratch.ok("experiment e.toml -o out").err;
    assert!(notes.contains("under 60 training labels") && !notes.contains("under 20"), "{notes}");
}

#[test]
fn a_saved_models_training_labels_are_called_that() {
    let scratch = learned();
    let run = scratch.ok("evaluate fixtures/library --model model.pl");
    assert!(run.rows().iter().all(|row| row["training_labels"] == row["labels"]));
    assert_has(&run.err, &["fit to training labels"]);
    let run = scratch.ok("evaluate fixtures/library --baseline trivial");
    assert!(
        run.rows().iter().all(|row| row["training_labels"] == "0") && !run.err.contains("fit to")
    );
}

#[test]
fn users_who_differ_only_in_letter_case_are_pointed_out() {
    let scratch = Scratch::new();
    scratch.write("f.tsv", "user\tdocument\tlabel\nann\td001\t+\nben\td001\t+\nANN\td002\t-\n");
    assert_has(
        &scratch.ok("learn fixtures/library --feedback f.tsv").err,
        &["letter case", "'ann' and 'ANN'"],
    );
}
