//! Groups of users, and a taxonomy that refines itself.

use std::collections::BTreeSet;

use itertools::Itertools;
use oyster::community::{SIMILAR, accepted, groups, pairs, refined};
use oyster::dataset::Dataset;
use oyster::experiment::{World, WorldSpec};
use oyster::model::Definition;
use oyster::taxonomy::Category;

use crate::support::{Scratch, assert_has, clauses, dataset, unchecked};

fn population(users: usize, groups: usize, hidden_categories: usize, seed: u64) -> World {
    let spec = WorldSpec { labels: 500, test_labels: 0, documents: 5_000, ..Default::default() };
    WorldSpec { users, groups, hidden_categories, seed, ..spec }.generate().unwrap()
}

fn leaves(dataset: &Dataset, definition: &Definition) -> BTreeSet<Category> {
    let (Definition::Any(class), categories) = (definition, &dataset.ontology().categories) else {
        panic!("{definition:?} is a join");
    };
    let below = class.members().iter().flat_map(|&member| categories.descendants(member));
    below.filter(|&category| categories.children(category).is_empty()).collect()
}

#[test]
fn known_groups_are_found_and_their_members_are_not_heterogeneous() {
    let world = population(24, 4, 0, 1);
    let model = unchecked().learn(&world.dataset).unwrap().model;
    let found = groups(&world.dataset, &model, &unchecked(), SIMILAR).unwrap();
    assert_eq!(found.groups.len(), 4);
    for group in &found.groups {
        let truth = group
            .members
            .iter()
            .map(|(user, ..)| world.groups[world.dataset.feedback.get_index_of(*user).unwrap()]);
        assert_eq!(truth.dedup_with_count().map(|(count, _)| count).collect_vec(), [6]);
        assert!(group.members.iter().all(|(.., aspects)| aspects.len() >= 3));
    }
    // Of about 280 pairs, each tested at the 1% level.
    assert!(pairs(&world.dataset, &model, SIMILAR).len() <= 5);
}

#[test]
fn a_hidden_category_is_recovered_and_nothing_else_is_shared() {
    for seed in 1..=3 {
        let World { dataset, truth, .. } = population(8, 1, 1, seed);
        let model = unchecked().learn(&dataset).unwrap().model;
        let hidden = leaves(&dataset, &truth.definitions()[0]);
        let grouping = groups(&dataset, &model, &unchecked(), SIMILAR).unwrap();
        let found = accepted(dataset.ontology(), &model, &grouping);
        let jaccards = found.iter().map(|own| leaves(&dataset, own.definition)).map(|own| {
            own.intersection(&hidden).count() as f64 / own.union(&hidden).count() as f64
        });
        let jaccards = jaccards.collect_vec();
        assert!(matches!(jaccards[..], [only] if only >= 0.9), "seed {seed}: {jaccards:?}");
        let refined = refined(&dataset, &found).unwrap();
        assert!(unchecked().learn(&refined).unwrap().model.definitions().len() < 2);

        let plain = population(8, 1, 0, seed).dataset;
        let model = unchecked().learn(&plain).unwrap().model;
        let grouping = groups(&plain, &model, &unchecked(), SIMILAR).unwrap();
        assert_eq!(accepted(plain.ontology(), &model, &grouping), []);
    }
}

#[test]
fn a_shared_invention_is_accepted_unless_it_is_a_coincidence() {
    let is_accepted = |members: [&str; 2], contexts: &[&str]| {
        let name = members.join(" or ");
        let clauses = ["ann", "bob"].iter().cartesian_product(contexts).map(|(user, context)| {
            format!("pinterest({user}, 1, D) :- a_CxT(D, _$({context}+'{name}')).\n")
        });
        let model =
            format!("invented('{name}', any([{}])).\n{}", members.join(", "), clauses.format(""));
        let run = Scratch::new().write("m.pl", model).ok("refine m.pl fixtures/library");
        run.rows().iter().any(|row| row["finding"] == "accepted" && row["concept"] == name)
    };
    assert!(!is_accepted(["compilers", "usability"], &["planning"]));
    assert!(is_accepted(["compilers", "usability"], &["planning+ranking"]));
    assert!(is_accepted(["compilers", "usability"], &["planning", "ranking"]));
    assert!(is_accepted(["datalog", "prolog"], &["planning"]));
}

#[test]
fn two_meanings_of_one_category_are_told_apart() {
    let scratch = Scratch::new();
    let documents = (0..60).map(|i| format!("d{i}\tjaguar\nd{i}\t{}\n", ["cars", "cats"][i % 2]));
    let others = (0..60).map(|i| format!("o{i}\ttopic{}\n", i % 30));
    let likes = (0..40).map(|i| format!("{}\td{i}\t+\n", ["driver", "keeper"][i % 2]));
    scratch.write(
        "d/documents.tsv",
        format!("document\tcategory\n{}", documents.chain(others).format("")),
    );
    let likes = format!("user\tdocument\tlabel\n{}", likes.format(""));
    let model = ["driver", "keeper"]
        .map(|user| format!("pinterest({user}, 1, D) :- a_CxT(D, _$jaguar).\n"));
    let run =
        scratch.write("d/feedback.tsv", &likes).write("m.pl", model.concat()).ok("refine m.pl d");
    let rows = run.rows();
    assert_eq!(
        [rows[0]["finding"], rows[0]["concept"], rows[0]["size"]],
        ["crowded", "jaguar", "60"]
    );
    let driver = rows.iter().find(|row| row["user"] == "driver").unwrap();
    assert_eq!(
        [driver["finding"], driver["definition"], driver["ask"]],
        ["disjoint", "_$cars", "d1 d3 d5 d7 d9"]
    );

    let answers = (0..10).map(|i| format!("{}\td{i}\t-\n", ["keeper", "driver"][i % 2]));
    scratch.write("d/feedback.tsv", format!("{likes}{}", answers.format("")));
    assert_has(&scratch.ok("refine m.pl d").out, &["conflicting"]);
}

#[test]
fn named_inventions_and_joins_become_concepts() {
    let scratch = Scratch::new();
    let model = "invented(education, any(['cognitive science', 'tutoring systems'])).\n\
        invented(ml4um, all(['machine learning', 'user modeling'])).";
    scratch.write("m.pl", model).ok("refine m.pl fixtures/library -o refined");
    scratch
        .write("m.pl", format!("{model}\npinterest(u, 1, D) :- a_CxT(D, _$(education+ml4um))."))
        .ok("check m.pl refined");
    let refined = dataset(scratch.path("refined").to_str().unwrap());
    let ontology = refined.ontology();
    let d002 = refined.document(refined.find("d002").unwrap());
    assert!(d002.facts.contains(&ontology.fact("journal_article", "ml4um").unwrap()));
    let learned = clauses(&unchecked().learn(&refined).unwrap().model, &refined, "ann").join("\n");
    assert_has(&learned, &["ml4um", "education"]);
}

#[test]
fn a_newcomer_starts_from_a_group() {
    let scratch = Scratch::new();
    scratch.ok("generate -o w --users 4 --labels 400 --test-labels 300");
    scratch.ok("learn w --check off -o m.pl");
    assert_eq!(scratch.ok("groups m.pl w -o groups.pl").rows().len(), 4);
    let test = scratch.read("w/test.tsv").replace("u1\t", "new\t");
    scratch.write("few.tsv", test.lines().take(4).join("\n")).write("test.tsv", test);
    scratch.ok("learn w --feedback few.tsv --from groups.pl --start-as group1 -o new.pl");
    let run = scratch.ok("evaluate w --model new.pl --test test.tsv");
    assert!(run.rows()[0]["accuracy"].parse::<f64>().unwrap() > 0.9, "{}", scratch.read("new.pl"));
}
