//! Learning on from a model: pins, names, rejections and `diff`.

use itertools::Itertools;

use crate::support::{Scratch, assert_has};

const INVENTED: &str = "\"cognitive science or tutoring systems\"";
const RELEARN: &str = "learn fixtures/library --from m.pl -o m.pl";

#[test]
fn a_pinned_clause_stays_whatever_the_labels_say() {
    let scratch = Scratch::new();
    let old = "ninterest(ben, mine, D) :- a_CxT(D, slides$_), pinned, weight(-0.125).\n\
        pinterest(ben, 1, D) :- a_CxT(D, _$chess).\n\
        pinterest(ben, 1, D) :- a_CxT(D, lecture$ranking).\n\
        pinterest(absent, 1, D) :- a_CxT(D, _$chess).";
    scratch.write("m.pl", old).write("old.pl", old).ok(&format!("{RELEARN} --user ben"));
    assert_has(
        &scratch.read("m.pl"),
        &["ninterest(ben, mine, D)", "pinned, weight(-0.125)", "pinterest(absent"],
    );
    let diff = scratch.ok("diff old.pl m.pl fixtures/library");
    let changes = diff.rows().iter().map(|row| (row["change"], row["old_body"])).collect_vec();
    assert_eq!(changes, [("bias", ""), ("generalized", "lecture$ranking"), ("removed", "_$chess")]);
    scratch.refuses("learn fixtures/library -o m.pl", &["has pins", "--from"]);
}

#[test]
fn a_name_and_a_rejection_survive_relearning() {
    let scratch = Scratch::new();
    scratch.ok("learn fixtures/library -o m.pl");
    scratch.ok(&format!("inventions m.pl fixtures/library --name {INVENTED} education"));
    scratch.ok(RELEARN);
    assert_has(&scratch.ok("clauses m.pl fixtures/library").out, &["education"]);

    let verdicts =
        || scratch.ok("predict m.pl fixtures/library").rows().iter().map(|r| r["verdict"]).join("");
    let before = verdicts();
    assert!(scratch.ok("inventions m.pl fixtures/library --reject education").rows().is_empty());
    assert_eq!(verdicts(), before);
    scratch.ok(RELEARN);
    let (model, members) = (scratch.read("m.pl"), "any(['cognitive science', 'tutoring systems'])");
    assert!(model.matches(members).count() == 1 && model.contains(&format!("rejected({members}")));
}

#[test]
fn a_rejection_changes_no_score() {
    let scratch = Scratch::new();
    scratch.write("d/documents.tsv", "document\tcategory\nboth\tgo|chess\none\tgo\nnone\ttax\n");
    let model = "invented(games, any([go, chess])).\npinterest(u, 1, D) :- a_CxT(D, _$games).";
    let before = scratch.write("m.pl", model).ok("predict m.pl d").out;
    scratch.ok("inventions m.pl d --reject games");
    assert!(!scratch.read("m.pl").contains("games"));
    assert_eq!(scratch.ok("predict m.pl d").out, before);
    scratch.ok("check m.pl d");
}

#[test]
fn a_pinned_veto_is_not_cancelled_or_overwritten() {
    let scratch = Scratch::new();
    scratch
        .write("m.pl", "ninterest(ann, 1, D) :- a_CxT(D, _$diving), pinned, weight(-9.0).")
        .ok(RELEARN);
    let clauses = scratch.ok("clauses m.pl fixtures/library --user ann");
    assert_eq!(clauses.rows().iter().filter(|row| row["body"] == "_$diving").count(), 1);
    scratch
        .write("other.pl", "bias(ann, 0.0).")
        .refuses("learn fixtures/library --from other.pl -o m.pl", &["has pins"]);
    scratch.refuses("groups other.pl fixtures/library -o m.pl", &["has pins"]);
}

#[test]
fn a_limit_that_the_model_fits_changes_nothing() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok("learn fixtures/library --max-clauses 3").out,
        scratch.ok("learn fixtures/library").out
    );
}
