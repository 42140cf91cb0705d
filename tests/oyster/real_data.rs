//! The three real datasets.

use oyster::formats::read_model;

use crate::export::Case;
use crate::support::{Scratch, assert_has, dataset};

#[test]
#[ignore = "needs ../shared and SWI-Prolog"]
fn review_teams_get_checked_models_that_swi_prolog_agrees_with() {
    let scratch = Scratch::new();
    let run = scratch.ok("learn ../shared/data/cohen-mesh -o model.pl");
    assert_has(&run.err, &["for 13 users", "Prolog checked all"]);
    let cohen = dataset("../shared/data/cohen-mesh");
    let model = read_model(&scratch.path("model.pl"), cohen.ontology()).unwrap();
    assert!(model.users().values().all(|model| !model.clauses.is_empty()));
    Case::new(&cohen, &model).holds_in_swi("C.UTF-8");
}

#[test]
#[ignore = "needs ../shared"]
fn users_with_few_likes_get_no_wild_scores() {
    let run = Scratch::new().ok("evaluate ../shared/data/debian-blends");
    for row in run.rows() {
        let [own, majority] =
            ["log_loss", "majority_log_loss"].map(|c| row[c].parse::<f64>().unwrap());
        assert!(own < majority + 0.05, "{}: {own} against {majority}", row["user"]);
    }
}
