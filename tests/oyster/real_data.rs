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
