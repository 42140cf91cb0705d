//! What an output may replace, and where it goes.

use std::fs::{self, File};

use crate::support::{Run, Scratch, assert_has};

const LEARN: &str = "learn d --check off";

/// The starter dataset in `d`, and its model.
fn learned() -> (Scratch, String) {
    let scratch = Scratch::new();
    scratch.ok("example d");
    scratch.ok(&format!("{LEARN} -o learned.pl"));
    let model = scratch.read("learned.pl");
    (scratch, model)
}

#[test]
fn a_persons_own_work_is_replaced_only_by_force() {
    let (scratch, model) = learned();
    for own in [
        model.replace("    weight(2.0)", "    pinned,\n    weight(2.0)"),
        model.replace("weight(2.0)", "weight(3.0)"),
        model.clone() + "pinterest(ann, 9, D) :- a_CxT(D, _$chess).\n",
        "pinterest(ann, 1, D) :- a_CxT(D, _$chesss), pinned.".into(),
        "pinterest(ann, 1, D) :- a_CxT(D, _$chess) pinned.".into(),
        "Notes for the paper".into(),
    ] {
        assert_ne!(own, model);
        for command in [
            "learn d --check off -o",
            "export learned.pl d -o",
            "groups learned.pl d -o",
            "evaluate d --baseline trivial --save-predictions",
            "knowledge d --topic diving --svg",
        ] {
            scratch.write("own", &own).refuses(&format!("{command} own"), &["own: ", "--force"]);
            assert_eq!(scratch.read("own"), own);
        }
    }
    scratch.ok(&format!("{LEARN} -o own --force"));
    assert_eq!(scratch.read("own"), model);
}

#[test]
fn an_earlier_result_is_replaced() {
    let (scratch, model) = learned();
    for command in [
        "export learned.pl d -o",
        "export learned.pl d --to json -o",
        "evaluate d --baseline trivial --save-predictions",
        "knowledge d --topic diving --svg",
        "groups learned.pl d -o",
    ] {
        _ = [(); 2].map(|()| scratch.ok(&format!("{command} out")));
    }
    let without_checksum = model.trim_end().rsplit_once("\n\n").unwrap().0.to_owned() + "\n";
    for earlier in [model.replace('\n', "\r\n"), without_checksum] {
        scratch.write("m.pl", earlier).ok(&format!("{LEARN} -o m.pl"));
    }
}

#[test]
fn other_users_and_the_datasets_files_stay() {
    let (scratch, _) = learned();
    scratch.refuses(&format!("{LEARN} --user ann -o learned.pl"), &["other users", "--from"]);
    scratch.write("other.tsv", scratch.read("d/feedback.tsv"));
    for table in ["d/feedback.tsv", "other.tsv"] {
        scratch.refuses(&format!("{LEARN} --feedback other.tsv -o {table}"), &["--force"]);
    }
    scratch.ok(&format!("{LEARN} --user ann --from learned.pl -o learned.pl"));
    assert_has(&scratch.read("learned.pl"), &["pinterest(ben"]);
}

#[test]
fn names_and_comments_survive_relearning() {
    let (scratch, model) = learned();
    let (old, new) =
        ("cognitive science or tutoring systems", "cognitive science or tutoring systems, broadly");
    scratch.write("m.pl", model.replace("bias(ben", "% Ask him.\nbias(ben"));
    scratch.ok(&format!("inventions m.pl d --name \"{old}\" \"{new}\""));
    scratch.ok(&format!("{LEARN} --from m.pl -o m.pl"));
    assert_has(&scratch.read("m.pl"), &[&format!("invented('{new}'"), "% Ask him.\nbias(ben"]);
}

#[test]
fn a_pin_against_the_labels_holds_and_moves_nothing_else() {
    let (scratch, model) = learned();
    scratch.write(
        "m.pl",
        model.clone() + "ninterest(ann, 9, D) :- a_CxT(D, _$diving), pinned, weight(-20.0).",
    );
    let run = scratch.ok(&format!("{LEARN} --from m.pl"));
    assert_has(&run.err, &["ann: set aside 18 labels"]);
    assert_has(&run.out, &[model.lines().find(|line| line.starts_with("bias(ann")).unwrap()]);
    assert_eq!(run.out.matches("diving").count(), 1, "{}", run.out);
}

#[test]
fn an_experiment_takes_no_folder_but_its_own() {
    let scratch = Scratch::new();
    scratch.write("e.toml", "datasets.w.generate = { labels = 20, test_labels = 20 }");
    scratch.write("theirs/runs/1.log", "").write("theirs/results.tsv", "mine");
    scratch.refuses("experiment e.toml -o theirs", &["--force"]);
    assert_eq!(scratch.read("theirs/results.tsv"), "mine");
}

#[test]
#[cfg(unix)]
fn standard_output_is_appended_to() {
    let scratch = Scratch::new();
    for name in ["-", "/dev/stdout", "/dev/stderr", "/dev/fd/1"] {
        let log =
            File::options().append(true).open(scratch.write("log", "kept\n").path("log")).unwrap();
        let mut command = scratch.command(&format!("learn fixtures/paper --check off -o {name}"));
        assert_eq!(Run::of(command.stdout(log.try_clone().unwrap()).stderr(log)).status, Some(0));
        assert!(scratch.read("log").starts_with("kept\noyster_model(1)."), "{name}");
    }
    assert_eq!(scratch.path(".").read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn an_empty_folder_stays_the_same_folder() {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};

    let scratch = Scratch::new();
    fs::DirBuilder::new().mode(0o700).create(scratch.path("private")).unwrap();
    symlink("private", scratch.path("link")).unwrap();
    let identity =
        || scratch.path("private").metadata().map(|own| (own.ino(), own.mode())).unwrap();
    let before = identity();
    scratch.ok("example link");
    assert_eq!((identity(), scratch.path("private").read_dir().unwrap().count()), (before, 5));
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_no_temporary_file() {
    let scratch = Scratch::new();
    let mut child = scratch.command("generate -o w --labels 20000").spawn().unwrap();
    while scratch.path(".").read_dir().unwrap().next().is_none() {
        assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
    }
    Run::of(scratch.program("sh").args(["-c", &format!("kill -INT {}", child.id())]));
    child.wait().unwrap();
    let names = scratch.path(".").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(Vec::from_iter(names), ["w"]);
    scratch.ok("inspect w");
}
