//! The knowledge metric, over a taxonomy and over WordNet.

use std::io::Write;

use flate2::write::GzEncoder;
use itertools::Itertools;
use oyster::formats::{find_wordnet, read_wordnet};
use oyster::knowledge::{Metric, Network, Senses};

use crate::support::{Run, Scratch, assert_has, dataset};

const OVER_LIBRARY: &str = "knowledge --categories fixtures/library/categories.tsv";

fn scores(run: &Run) -> Vec<f64> {
    run.rows().iter().map(|row| row["knowledge"].parse().unwrap()).collect()
}

fn entries(network: &Network, query: &str) -> Vec<String> {
    let synsets = network.activated_by(query).into_iter();
    synsets.flat_map(|synset| network.synsets()[synset as usize].words.clone()).collect()
}

#[test]
fn table_1_comes_out() {
    let metric = Metric::default();
    let users = [[0, 1, 1, 1, 1, 1], [1; 6], [0, 3, 3, 3, 3, 3], [1, 3, 4, 4, 4, 5]];
    let scores = users.map(|activated| metric.knowledge(&activated));
    assert_eq!(scores.map(|k| format!("{k:.2}")), ["0.48", "0.98", "0.85", "1.38"]);
    assert_eq!(scores.map(|k| metric.is_knowledgeable(k)), [false, true, false, true]);
    assert_eq!(metric.histogram(scores), [0, 0, 1, 0, 2, 0, 1, 0, 0, 0]);
}

#[test]
fn several_kinds_of_a_topic_outrank_its_parent_and_the_top_is_no_way() {
    let scratch = Scratch::new();
    let log = "user\tquery\nkinds\tdecision tree\nkinds\tPerceptrons\nkinds\tILP\n\
        parent\tartificial intelligence\nfar\tworking memory\n";
    let line = format!("{OVER_LIBRARY} --queries log.tsv --topic \"machine learning\"");
    assert_eq!(scores(&scratch.write("log.tsv", log).ok(&line)), [0.84765625, 0.484375, 0.0]);
}

#[test]
fn phrases_match_whole_and_in_either_number() {
    let network = Network::from_taxonomy(&dataset("fixtures/library").ontology().categories);
    assert!(entries(&network, "a neural network").contains(&"neural networks".into()));
    assert!(entries(&network, "Horn clauses").contains(&"prolog".into()));
    assert!(entries(&network, "neural computer networks").is_empty());
}

#[test]
fn aol_logs_plain_logs_and_folders_agree() {
    let scratch = Scratch::new();
    let header = "AnonID\tQuery\tQueryTime\tItemRank\tClickURL\n";
    let first = "7\t\"cave diving\t2006-03-01\t1\thttp://a\n7\t\"cave diving\t2006-03-01\t2\thttp://b\n\
        7\t-\t2006-03-02\n7\tcoral\"\t2006-03-02\t\t\n";
    let mut zipped = GzEncoder::new(Vec::new(), Default::default());
    writeln!(zipped, "{header}7\tscuba\t2006-04-01\t\t").unwrap();
    scratch.write("a.txt", [header, first].concat()).write("b.txt.gz", zipped.finish().unwrap());
    scratch.write("plain.csv", "Query,User\ncave diving,7\ncoral,7\nscuba,7\n");
    scratch.write("7/notes.txt", "Cave\ndiving. Wreck\n\ndiving");
    scratch.write("7/trip/page.html", "<p>co<b>ral</b></p><script>apnea</script>scuba");
    let outputs = ["a.txt b.txt.gz", "plain.csv", "7"]
        .map(|logs| scratch.ok(&format!("{OVER_LIBRARY} --topic diving --queries {logs}")).out);
    assert_has(&outputs[0], &["7\tdiving\t1.34765625\ttrue"]);
    assert!(outputs.iter().all_equal(), "{outputs:?}");
}

#[test]
fn topics_combine_for_those_who_know_each() {
    let scratch = Scratch::new();
    let run = scratch.ok("knowledge fixtures/library --topic diving ILP --combine --svg k.svg");
    let rows = run.rows();
    let combined = rows.iter().positions(|row| row["topic"] == "diving and ILP").collect_vec();
    assert_eq!((combined, rows[2]["user"]), (vec![2], "ann"));
    assert_eq!(scores(&run)[2], (scores(&run)[0] + scores(&run)[1]) / 2.0);
    assert_has(&run.err, &["diving: 1 of 2 users knowledgeable", "0.0-0.2       1 #"]);
    assert_has(&scratch.read("k.svg"), &["<svg", "diving and ILP: 1 of 2"]);
}

#[test]
fn the_terms_of_an_explanation_add_up_to_the_score() {
    let (scratch, line) = (Scratch::new(), "knowledge fixtures/library --topic diving --user ann");
    let steps = scratch.ok(&format!("{line} --explain"));
    let sum: f64 = steps.rows().iter().map(|row| row["term"].parse::<f64>().unwrap()).sum();
    assert_eq!([sum], *scores(&scratch.ok(line)));
    assert_has(steps.rows()[1]["queries"], &["shipwreck depth chart | coral bleaching map"]);
}

#[test]
fn the_most_active_are_those_with_the_most_distinct_queries() {
    let scratch = Scratch::new();
    scratch.write("log.tsv", "user\tquery\na\tx\na\ty\na\tx\na\ty\nb\tx\nb\ty\nb\tz\n");
    let run =
        scratch.ok(&format!("{OVER_LIBRARY} --queries log.tsv --topic sea --most-active 0.5"));
    assert_eq!(run.rows().iter().map(|row| row["user"]).collect_vec(), ["b"]);
}

#[test]
fn an_unknown_topic_or_wordnet_is_an_error() {
    let scratch = Scratch::new();
    scratch.refuses("knowledge fixtures/library --topic divng", &["topic 'divng'", "'diving'"]);
    scratch.refuses("knowledge --wordnet . --topic sea --growth", &["data.noun"]);
}

#[test]
#[ignore = "needs WordNet 3.0"]
fn wordnet_gives_the_papers_neighbourhoods() {
    let wordnet = read_wordnet(&find_wordnet().unwrap()).unwrap();
    assert_eq!(wordnet.synsets().len(), 117_659);
    let sizes = |metric: Metric, topic| metric.topic(&wordnet, topic).unwrap().sizes().to_vec();
    let metric = Metric::default();
    assert_eq!(sizes(metric, "vacation"), [2, 4, 6, 8, 10, 12]);
    assert_eq!(sizes(metric, "malonylurea"), [1, 2, 3, 5, 218, 331]);
    assert_eq!(sizes(metric, "school"), [7, 19, 64, 161, 455, 1848]);
    assert_eq!(sizes(Metric { senses: Senses::All, ..metric }, "vacation")[0], 3);
    assert_eq!(sizes(metric, "abdicate")[0], 1);

    for (query, entry) in [
        ("geese", "goose"),
        ("ran", "run"),
        ("churches", "church"),
        ("vacationing", "holiday"),
        ("boxesful", "boxful"),
        ("two attorneys general", "attorney general"),
        ("courts martial", "court-martial"),
        ("looked up", "look up"),
    ] {
        assert!(entries(&wordnet, query).contains(&entry.into()), "{query}");
    }
    assert!(!entries(&wordnet, "boss").contains(&"genus Bos".into()));
}
