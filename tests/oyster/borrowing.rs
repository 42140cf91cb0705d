//! Aspects, and examples borrowed from other users.

use itertools::{Itertools, iproduct};
use oyster::borrow::{Borrow, Enlargement, SUPPORT};
use oyster::dataset::Label;
use oyster::experiment::{World, WorldSpec};
use oyster::formats::model_text;
use oyster::learn::Learner;
use oyster::model::Policy;
use oyster::prolog::export;
use oyster::random::stream;
use rand::{RngExt, seq::index::sample};

use crate::boolean::{label, random_bits, table, verdicts};
use crate::support::{Scratch, assert_has, clauses, test_error, unchecked};

fn world(users: usize, groups: usize, labels: usize) -> World {
    WorldSpec { users, groups, labels, test_labels: 300, documents: 3_000, ..Default::default() }
        .generate()
        .unwrap()
}

fn only(steps: &[Enlargement]) -> Learner {
    Learner { borrow: Borrow::On, enlargements: steps.into(), ..unchecked() }
}

#[test]
fn sparse_users_gain_from_similar_ones_and_strangers_borrow_nothing() {
    let crowd = world(40, 2, 80);
    let [auto, alone] = [Borrow::Auto, Borrow::Off]
        .map(|borrow| Learner { borrow, ..unchecked() }.learn(&crowd.dataset).unwrap());
    assert!(auto.pooled.as_ref().unwrap().setting.borrowing.contains(&Enlargement::SimilarLikes));
    let [with, without] = [&auto, &alone].map(|learned| test_error(&learned.model, &crowd));
    assert!(with < without / 2.0, "{with} against {without}");

    let strangers = unchecked().learn(&world(12, 12, 200).dataset).unwrap();
    assert!(strangers.reports.iter().all(|report| report.setting.borrowing.is_empty()));
}

#[test]
fn the_dislikes_of_opposite_users_serve_as_likes() {
    let mut world = world(12, 1, 200);
    world.test.truncate(1);
    world.dataset.feedback.values_mut().skip(1).flatten().for_each(|label| label.liked ^= true);
    let error = |steps: &[Enlargement]| {
        let learner = Learner { users: vec!["u1".into()], ..only(steps) };
        test_error(&learner.learn(&world.dataset).unwrap().model, &world)
    };
    let (alone, opposite) =
        (error(&[]), error(&[Enlargement::OppositeDislikes, Enlargement::OppositeLikes]));
    assert!(opposite < alone / 2.0, "{opposite} against {alone}");
}

#[test]
fn nothing_is_borrowed_that_too_few_users_support() {
    // Everyone likes the first bit. Only some like the second too, which `u` has never met.
    let mut rows = random_bits(400, 8, 0);
    rows[..20].iter_mut().for_each(|row| row[1] = 0);
    let borrows_the_second = |supporters: usize| {
        let mut dataset = table(&rows);
        label(&mut dataset, "u", rows[..20].iter().map(|row| row[0] == 1));
        for user in 0..10 {
            let met = dataset.documents().map(|own| own.id).zip(&rows).collect_vec();
            for (document, row) in met.into_iter().filter(|own| user < supporters || own.1[1] == 0)
            {
                dataset.label(&format!("v{user}"), Label::new(document, row[0] + row[1] > 0));
            }
        }
        let learner = Learner { users: vec!["u".into()], ..only(&Enlargement::ALL) };
        let model = learner.learn(&dataset).unwrap().model;
        clauses(&model, &dataset, "u").iter().any(|clause| clause.contains("x1="))
    };
    assert!(!borrows_the_second(1) && !borrows_the_second(SUPPORT - 1));
    assert!(borrows_the_second(10));
}

#[test]
fn a_users_own_labels_overrule_everyone_elses() {
    let rows = random_bits(400, 10, 0);
    let (mut dataset, random) = (table(&rows), &mut stream(0, "noise"));
    for user in 0..25 {
        let labels = rows[..100].iter().map(|row| (row[2] == 1) ^ random.random_bool(0.2));
        label(&mut dataset, &format!("v{user}"), labels);
    }
    let truth = rows.iter().map(|row| row[0] != row[1]).collect_vec();
    label(&mut dataset, "u", truth[..200].iter().copied());
    let model = unchecked().learn(&dataset).unwrap().model;
    assert_eq!(verdicts(model.user("u").unwrap(), &dataset), truth);
}

#[test]
fn the_crowd_spends_a_model_on_what_its_user_is_likely_to_meet() {
    // Each user labels 16 of the 40 topics of one shelf, and everyone likes the even ones.
    let (shelves, random) = (["law", "art"], &mut stream(0, "shelves"));
    let topics = shelves.iter().cartesian_product(0..40);
    let categories = topics.clone().map(|(shelf, i)| format!("{shelf}{i}\t{shelf}\n"));
    let documents = topics
        .cartesian_product(0..2)
        .map(|((shelf, i), copy)| format!("{shelf}{i}.{copy}\t{shelf}{i}\n"));
    let met = (0..60).flat_map(|user| sample(random, 40, 16).into_iter().map(move |i| (user, i)));
    let labels = met
        .map(|(user, i)| format!("u{user}\t{}{i}.0\t{}\n", shelves[user % 2], ["+", "-"][i % 2]));
    let scratch = Scratch::new();
    scratch
        .write("d/categories.tsv", format!("category\tparent\n{}", categories.format("")))
        .write("d/documents.tsv", format!("document\tcategory\n{}", documents.format("")))
        .write("d/feedback.tsv", format!("user\tdocument\tlabel\n{}", labels.format("")))
        .ok("learn d --size 10 --enlarge crowd -o m.pl");
    let run = scratch.ok("predict m.pl d");
    for (user, shelf) in [("u0", "law"), ("u1", "art")] {
        let is_met = |own: &str| own.starts_with(shelf) && own.ends_with(".0");
        let own =
            run.rows().into_iter().filter(|row| row["user"] == user && is_met(row["document"]));
        assert_eq!(own.map(|row| row["verdict"]).join(""), "+-".repeat(20));
    }
}

#[test]
fn a_model_says_that_it_borrowed_but_not_from_whom() {
    let dataset = world(10, 1, 100).dataset;
    let model = Learner { users: vec!["u1".into()], ..only(&Enlargement::ALL) }
        .learn(&dataset)
        .unwrap()
        .model;
    let texts = [model_text(&model, &dataset), export(dataset.ontology(), &model, [])];
    assert!((2..=10).all(|other| texts.iter().all(|text| !text.contains(&format!("u{other}")))));

    let scratch = Scratch::new();
    scratch
        .write("m.pl", &texts[0])
        .ok("generate -o w --users 10 --labels 100 --test-labels 300 --documents 3000");
    assert_has(&scratch.ok("explain m.pl w --user u1").out, &["borrowed from other users"]);
}

#[test]
fn likes_of_another_aspect_keep_clauses_apart_and_veto_nothing() {
    let scratch = Scratch::new();
    let leaves = ["chess", "go", "diving", "sailing"];
    let edges = "category\tparent\ngames\tleisure\nsea\tleisure\nchess\tgames\ngo\tgames\n\
        diving\tsea\nsailing\tsea\nleisure\t\ntax\t\n";
    let documents =
        (0..40).map(|i| format!("d{i}\t{}\n", if i < 24 { leaves[i % 4] } else { "tax" }));
    let labels = (0..40).map(|i| match i {
        24.. => format!("u\td{i}\t-\t\n"),
        _ => format!("u\td{i}\t+\t{}\n", ["indoors", "outdoors"][i % 4 / 2]),
    });
    scratch.write("d/categories.tsv", edges);
    scratch.write("d/documents.tsv", format!("document\tcategory\n{}", documents.format("")));
    scratch
        .write("d/feedback.tsv", format!("user\tdocument\tlabel\taspect\n{}", labels.format("")));
    for objective in ["consistent", "weighted"] {
        scratch.ok(&format!("learn d --objective {objective} -o m.pl"));
        let clauses = scratch.ok("clauses m.pl d");
        let (interests, vetoes): (Vec<_>, Vec<_>) =
            clauses.rows().into_iter().partition(|r| r["head"] == "pinterest");
        let interests =
            interests.iter().map(|row| (row["aspect"], row["body"])).sorted().collect_vec();
        assert_eq!(interests, [("indoors", "_$games"), ("outdoors", "_$sea")]);
        assert!(vetoes.iter().all(|row| row["likes"] == "0"));
    }
    assert_has(&scratch.ok("learn d --enlarge crowd").out, &["_$leisure"]);
}

#[test]
fn a_document_liked_for_two_aspects_keeps_both_in_either_order() {
    let scratch = Scratch::new();
    let documents = (0..12).map(|i| format!("d{i}\t{}\n", ["chess", "tax"][i % 2]));
    scratch.write("d/documents.tsv", format!("document\tcategory\n{}", documents.format("")));
    let models = [["work", "play"], ["play", "work"]].map(|aspects| {
        let labels = aspects.iter().cartesian_product(0..12);
        let labels = labels.map(|(aspect, i)| format!("d{i}\t{}\t{aspect}\n", ["+", "-"][i % 2]));
        scratch.write("d/feedback.tsv", format!("document\tlabel\taspect\n{}", labels.format("")));
        scratch.ok("learn d").out
    });
    assert_eq!(models[0], models[1]);
    assert_has(
        &models[0],
        &[", work, D) :-\n    a_CxT(D, _$chess)", ", play, D) :-\n    a_CxT(D, _$chess)"],
    );
}

#[test]
fn a_large_population_shares_the_models_of_its_groups_and_keeps_what_is_personal() {
    let mut world = world(240, 3, 150);
    // One member also likes a category that the group has no opinion of.
    let (ontology, hobby) = (world.dataset.ontology().clone(), "c3400");
    for number in 0..12 {
        let fact = ontology.fact("_", hobby).unwrap();
        let document = world.dataset.classify(&format!("hobby{number}"), [fact]);
        world.dataset.feedback["u1"].push(Label::new(document, true));
    }
    let learned = unchecked().learn(&world.dataset).unwrap();
    assert!(learned.pooled.as_ref().unwrap().setting.borrowing.contains(&Enlargement::Group));
    assert!(test_error(&learned.model, &world) < 0.01, "{}", test_error(&learned.model, &world));
    let clauses = &learned.model.user("u2").unwrap().clauses;
    assert!(clauses.iter().all(|clause| clause.borrowed && !clause.pinned));
    let judged =
        learned.model.user("u1").unwrap().judge(&ontology, &[ontology.fact("_", hobby).unwrap()]);
    assert!(judged.verdict(Policy::default()));

    let enlargements = vec![Enlargement::SimilarLikes, Enlargement::SimilarDislikes];
    let alone = Learner { users: vec!["u2".into()], ..unchecked() };
    assert_eq!(alone.learn(&world.dataset).unwrap().model.user("u2"), learned.model.user("u2"));
    let ungrouped =
        Learner { enlargements: enlargements.clone(), ..alone }.learn(&world.dataset).unwrap();
    assert_eq!(ungrouped.reports[0].setting.borrowing, enlargements);
}

/// Forty users agree on which documents are good, though all of them are classified alike.
fn agreeing_users() -> Scratch {
    let (scratch, random) = (Scratch::new(), &mut stream(0, "agreeing"));
    let mut feedback =
        "user\tdocument\tlabel\nu0\trare\t+\nu1\trare\t+\nu2\trare\t+\nu3\trare\t+\n".to_owned();
    for (user, document) in iproduct!(0..40, 0..60) {
        if random.random_bool(0.5) {
            let liked = document % 2 == 0;
            feedback += &format!("u{user}\td{document}\t{liked}\n");
        }
    }
    let documents = (0..60).map(|own| format!("d{own}\tfilm\n")).collect::<String>();
    scratch
        .write("feedback.tsv", feedback)
        .write("documents.tsv", format!("document\tcategory\nrare\tfilm\n{documents}"));
    scratch
}

#[test]
fn the_crowds_share_of_likes_is_an_attribute_that_the_model_keeps() {
    let scratch = agreeing_users();
    assert_has(&scratch.ok("learn . -o m.pl").err, &["agrees"]);
    let model = scratch.read("m.pl");
    assert_has(&model, &["share_of_likes(D, E),", "borrowed", "\nshare_of_likes(d0, 0."]);
    assert!(
        !model.contains("rare") && !scratch.ok("learn . --borrow off").out.contains("share_of")
    );
    assert_eq!(
        scratch.ok("learn . --from m.pl --user u7").out.matches("\nshare_of_likes(").count(),
        60
    );
    for options in ["", "--with-documents"] {
        assert_eq!(
            scratch
                .ok(&format!("export m.pl . {options}"))
                .out
                .matches("\nshare_of_likes(d0,")
                .count(),
            1
        );
    }
    let run = scratch.ok("predict m.pl --documents documents.tsv --user u7");
    let verdicts = run.rows().iter().skip(1).map(|row| row["verdict"]).collect::<String>();
    assert_eq!(verdicts, "+-".repeat(30));
}

#[test]
fn a_users_own_labels_are_no_part_of_the_shares_that_they_learn_from() {
    let (scratch, random) = (Scratch::new(), &mut stream(0, "coins"));
    let rows = iproduct!(0..7, 0..300)
        .map(|(user, document)| format!("u{user}\td{document}\t{}\n", random.random_bool(0.5)));
    let documents = (0..300).map(|own| format!("d{own}\tfilm\n")).collect::<String>();
    scratch
        .write("feedback.tsv", format!("user\tdocument\tlabel\n{}", rows.collect::<String>()))
        .write("documents.tsv", format!("document\tcategory\n{documents}"));
    assert!(!scratch.ok("learn .").out.contains("share_of"));
}
