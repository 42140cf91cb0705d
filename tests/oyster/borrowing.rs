//! Aspects, and examples borrowed from other users.

use itertools::Itertools;
use oyster::borrow::{Borrow, Enlargement, Loan, Population};
use oyster::dataset::Label;
use oyster::experiment::{World, WorldSpec};
use oyster::formats::model_text;
use oyster::learn::Learner;
use oyster::model::Policy;
use oyster::prolog::export;
use oyster::random::stream;
use rand::seq::index::sample;

use crate::support::{Scratch, assert_has, test_error, unchecked};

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
    assert!(auto.tunings[0].borrowing.contains(&Enlargement::SimilarLikes));
    let [with, without] = [&auto, &alone].map(|learned| test_error(&learned.model, &crowd));
    assert!(with < without / 2.0, "{with} against {without}");

    let strangers = unchecked().learn(&world(12, 12, 200).dataset).unwrap();
    assert!(strangers.reports.iter().all(|report| report.borrowed == 0));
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

    let (dataset, steps) = (&world.dataset, [Enlargement::OppositeDislikes]);
    let users = dataset.feedback.iter().map(|(user, labels)| (user.as_str(), &labels[..]));
    let loans = Population::new(dataset, users.collect(), &steps, 0).loans(
        "u1",
        dataset.labels("u1"),
        &steps,
    );
    let truth = |loan: &&Loan| {
        world.truth.users()["u1"]
            .judge(dataset.ontology(), dataset.document(loan.document).facts)
            .verdict(Policy::default())
    };
    assert!(
        loans.iter().all(|loan| loan.liked)
            && 4 * loans.iter().filter(truth).count() > 3 * loans.len()
    );
}

#[test]
fn loans_weigh_less_than_labels_and_each_step_lends_its_own_class() {
    let dataset = world(10, 1, 200).dataset;
    let users = dataset.feedback.iter().map(|(user, labels)| (user.as_str(), &labels[..]));
    let population = Population::new(&dataset, users.collect(), &Enlargement::ALL, 0);
    let own = dataset.labels("u1");
    for (step, liked) in [(Enlargement::SimilarLikes, true), (Enlargement::SimilarDislikes, false)]
    {
        let loans = population.loans("u1", own, &[step]);
        assert!(loans.len() > 100);
        assert!(loans.iter().all(|loan| loan.liked == liked && loan.importance <= Loan::MOST));
        assert!(loans.iter().all(|loan| own.iter().all(|label| label.document != loan.document)));
    }
}

#[test]
fn a_handful_of_labels_is_not_overridden_by_the_crowd() {
    let mut dataset = world(20, 1, 200).dataset;
    let own = dataset.labels("u1")[..8]
        .iter()
        .zip(0..)
        .map(|(l, i)| Label::new(l.document, l.liked ^ (i < 2)));
    let own = own.collect_vec();
    dataset.feedback.insert("rebel".into(), own.clone());
    let learner = Learner { users: vec!["rebel".into()], ..only(&Enlargement::ALL) };
    let model = learner.learn(&dataset).unwrap().model;
    for label in own {
        let judgement = model
            .user("rebel")
            .unwrap()
            .judge(dataset.ontology(), dataset.document(label.document).facts);
        assert_eq!(judgement.verdict(Policy::default()), label.liked);
    }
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
    let run = scratch.ok("clauses m.pl d");
    for (user, shelf) in [("u0", "_$law"), ("u1", "_$art")] {
        let own = run.rows().into_iter().filter(|row| row["user"] == user).collect_vec();
        assert_eq!(own.len(), 10);
        for row in own {
            let topic: usize = row["body"].strip_prefix(shelf).expect(row["body"]).parse().unwrap();
            assert_eq!(row["head"], ["pinterest", "ninterest"][topic % 2]);
        }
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
    assert!(learned.tunings[0].groups.is_some());
    assert!(test_error(&learned.model, &world) < 0.01, "{}", test_error(&learned.model, &world));
    let clauses = &learned.model.user("u2").unwrap().clauses;
    assert!(clauses.iter().all(|clause| clause.borrowed && !clause.pinned));
    let judged =
        learned.model.user("u1").unwrap().judge(&ontology, &[ontology.fact("_", hobby).unwrap()]);
    assert!(judged.verdict(Policy::default()));

    let enlargements = vec![Enlargement::SimilarLikes, Enlargement::SimilarDislikes];
    let alone = Learner { users: vec!["u2".into()], ..unchecked() };
    assert_eq!(alone.learn(&world.dataset).unwrap().model.user("u2"), learned.model.user("u2"));
    let ungrouped = Learner { enlargements, ..alone }.learn(&world.dataset).unwrap();
    assert!(ungrouped.tunings[0].groups.is_none() && ungrouped.reports[0].borrowed > 0);
}
