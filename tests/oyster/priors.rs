//! Knowledge as a prior on examples, and `ask`.

use std::num::NonZeroUsize;

use itertools::Itertools;
use oyster::experiment::{World, WorldSpec};
use oyster::knowledge::Knowledge;
use oyster::learn::{Learner, Priors};

use crate::support::{Scratch, assert_has, dataset, test_error, unchecked};

fn world(label_noise: f64, ignorance_noise: f64) -> World {
    let spec =
        WorldSpec { users: 12, groups: 12, labels: 2_000, queries: 187, ..Default::default() };
    WorldSpec { label_noise, ignorance_noise, ..spec }.generate().unwrap()
}

fn on_budget(priors: Priors) -> Learner {
    Learner { priors, budget: NonZeroUsize::new(500), ..unchecked() }
}

#[test]
fn no_prior_is_zero_and_known_documents_get_more() {
    let mut library = dataset("fixtures/library");
    library.classify("unclassified", []);
    let documents = library.documents().map(|document| document.id).collect_vec();
    Knowledge::default().measure(&library, |expertise| {
        let knowledge = expertise.knowledge("ben", &documents).unwrap();
        let priors = expertise.priors("ben", &documents);
        assert!(knowledge.contains(&0.0) && priors.iter().all(|&prior| prior > 0.0));
        let best = |values: &[f64]| values.iter().position_max_by(|a, b| a.total_cmp(b));
        assert_eq!(best(&knowledge), best(&priors));
        assert!(expertise.priors("cleo", &documents).iter().all(|&prior| prior == 1.0));
    });
}

#[test]
fn a_user_without_queries_gets_exactly_the_uniform_result() {
    let mut dataset = world(0.0, 0.5).dataset;
    dataset.feedback.insert("silent".into(), dataset.feedback["u1"].clone());
    let [known, uniform] = [Priors::default(), Priors::Uniform]
        .map(|priors| on_budget(priors).learn(&dataset).unwrap());
    assert_eq!(known.model.user("silent"), uniform.model.user("silent"));
    assert_ne!(known.model.user("u1"), uniform.model.user("u1"));
    assert!(known.reports.iter().all(|r| r.likes + r.dislikes == 500 && r.left_out == 1_500));
}

#[test]
fn the_prior_helps_where_users_mislabel_what_they_do_not_know() {
    let world = world(0.0, 0.5);
    let [known, uniform] = [Priors::default(), Priors::Uniform]
        .map(|priors| test_error(&on_budget(priors).learn(&world.dataset).unwrap().model, &world));
    assert!(known < 0.75 * uniform, "{known} against {uniform}");
}

#[test]
fn labels_are_weighted_only_where_knowledge_predicts_their_noise() {
    let trusting = |world: World| {
        let reports = unchecked().learn(&world.dataset).unwrap().reports;
        reports.iter().filter(|report| report.setting.trusts_prior).count()
    };
    let [predicted, unrelated] = [world(0.0, 0.5), world(0.25, 0.0)].map(trusting);
    assert!(predicted >= 6 && unrelated <= 2, "{predicted} and {unrelated} of 12");
}

#[test]
fn explain_shows_the_prior() {
    let scratch = Scratch::new();
    let summary = scratch.ok("learn fixtures/library --check off -o m.pl").err;
    assert_has(&summary, &["knowledge prior"]);
    assert_has(&scratch.ok("explain m.pl fixtures/library --user ann").out, &[", prior "]);
    let uniform = scratch.ok("learn fixtures/library --check off --prior uniform").err;
    assert!(!uniform.contains("prior"));
}

#[test]
fn ask_prefers_the_doubtful_and_known_and_skips_duplicates() {
    let scratch = Scratch::new();
    scratch.write("m.pl", "bias(u, 0.0).\npinterest(u, 1, D) :- a_CxT(D, _$sure), weight(6.0).");
    scratch.write("d/feedback.tsv", "user\tdocument\tlabel\nu\tseen\t+\n");
    scratch.write("d/queries.tsv", "user\tquery\nu\tsure known old\n");
    let documents = "document\tcategory\nseen\told\nlike seen\told\nsure\tsure\n\
        foreign\tforeign\nknown\tknown\ntwin\tknown\n";
    let run = scratch.write("d/documents.tsv", documents).ok("ask m.pl d --user u");
    let asked = run.rows().iter().map(|row| row["document"]).collect_vec();
    assert_eq!(asked, ["known", "foreign", "sure"]);
}
