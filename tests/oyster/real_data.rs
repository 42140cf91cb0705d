//! The three real datasets.

use itertools::Itertools;
use oyster::formats::read_model;

use crate::export::Case;
use crate::support::{Scratch, assert_has, dataset, root};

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

/// The feedback table's test labels, or the others. The salt picks the split.
fn labels(folder: &str, salt: &str, are_tested: bool) -> String {
    let feedback = std::fs::read_to_string(root().join(folder).join("feedback.tsv")).unwrap();
    let rows = feedback.lines().enumerate().filter(|&(number, row)| {
        let mut crc = flate2::Crc::new();
        crc.update((row.split('\t').take(2).join("\t") + salt).as_bytes());
        number == 0 || (crc.sum() % 10 < 3) == are_tested
    });
    rows.map(|(_, row)| row).join("\n")
}

#[test]
#[ignore = "needs ../shared"]
fn a_population_favours_one_kind_of_model_whichever_labels_it_is_given() {
    let (scratch, folder) = (Scratch::new(), "../shared/data/debian-blends");
    for split in [2, 3, 9] {
        scratch.write("f.tsv", labels(folder, &format!("\t{split}"), false));
        let run = scratch.ok(&format!("learn {folder} --feedback f.tsv --check off"));
        assert_has(&run.err, &["favour a distilled scorecard"]);
    }
}

/// The floors are 0.005 below what the first release reached on this split.
#[test]
#[ignore = "needs ../shared"]
fn ranking_holds_on_each_dataset() {
    let floors = [("cohen-mesh", 0.7993), ("debian-blends", 0.8568), ("movielens-small", 0.6399)];
    for (name, floor) in floors {
        let folder = format!("../shared/data/{name}");
        let scratch = Scratch::new();
        scratch.write("test.tsv", labels(&folder, "", true));
        let run = scratch.ok(&format!("evaluate {folder} --test test.tsv"));
        let auc: f64 = run.rows().last().unwrap()["auc"].parse().unwrap();
        assert!(auc >= floor, "{name}: {auc}");
    }
}
