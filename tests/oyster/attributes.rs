//! Attribute tables, and the attributes of documents.

use itertools::Itertools;

use crate::support::{Scratch, assert_has, root};

const CROPS: &str = "fixtures/tables/crops.csv";

fn crops() -> String {
    std::fs::read_to_string(root().join(CROPS)).unwrap()
}

fn learned(options: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.ok(&format!("learn {CROPS} --target crop -o m.pl {options}"));
    scratch
}

fn column(scratch: &Scratch, line: &str, name: &str) -> Vec<String> {
    scratch.ok(line).rows().iter().map(|row| row[name].to_owned()).collect()
}

fn numbers(scratch: &Scratch, line: &str, name: &str) -> Vec<f64> {
    column(scratch, line, name).iter().map(|own| own.parse().unwrap()).collect()
}

#[test]
fn new_rows_get_a_class_and_probabilities_that_sum_to_one() {
    let scratch = learned("");
    assert_has(&scratch.read("m.pl"), &["classes(crop, [millet, rice, wheat])", "E =< 800"]);
    scratch.write("new.csv", "Rain,soil,remark\n900,clay,x\n400,peat,\nNA,sand,\n500,chalk,\n,,\n");
    let line = "predict m.pl new.csv";
    assert_eq!(column(&scratch, line, "class")[..3], ["rice", "wheat", "millet"]);
    let each = ["p_millet", "p_rice", "p_wheat"].map(|own| numbers(&scratch, line, own));
    assert!((0..5).all(|row| (each.iter().map(|own| own[row]).sum::<f64>() - 1.0).abs() < 1e-12));
    assert_has(&scratch.ok("explain m.pl new.csv --user rice --document 2").out, &["400"]);
    assert_has(&scratch.ok("export m.pl new.csv --with-documents").out, &["rain('1', 900)."]);
    scratch.write("new.csv", "soil,shaded\nclay,no\n").refuses(line, &["rain/2"]);
    scratch.write("new.csv", "soil,rain\nclay,wet\n").refuses(line, &["new.csv:2:", "'wet'"]);
}

#[test]
fn one_class_can_be_learned_against_the_rest() {
    let scratch = learned("--positive rice");
    let classes = column(&scratch, &format!("predict m.pl {CROPS}"), "class");
    let truth = crops().lines().skip(1).map(|own| own.ends_with("rice")).collect_vec();
    assert_eq!(
        classes,
        truth.iter().map(|&own| if own { "rice" } else { "not rice" }).collect_vec()
    );
    scratch.refuses(&format!("learn {CROPS} --target crop --positive rize"), &["rice"]);
    scratch.refuses(&format!("learn {CROPS}"), &["--target", "shaded"]);
    scratch.refuses(&format!("learn {CROPS} --target crap"), &["'crap'", "crop"]);
}

#[test]
fn accuracy_is_over_all_classes_and_agrees_with_the_confusion_matrix() {
    let scratch = learned("");
    // The model gives these rows to rice, rice, wheat and millet.
    let test = "plot,soil,rain,shaded,crop\np1,clay,900,no,rice\np2,clay,900,no,wheat\np3,loam,400,no,wheat\np4,sand,400,no,millet\n";
    scratch.write("test.csv", test);
    for more in ["--target crop", "--model m.pl"] {
        let run = scratch.ok(&format!("evaluate {CROPS} --test test.csv {more}"));
        let names = ["user", "labels", "accuracy", "predicted_rice", "predicted_wheat"];
        assert_eq!(
            run.rows().iter().map(|row| names.map(|own| row[own]).join(" ")).collect_vec(),
            ["millet 4 0.75 0 0", "rice 4 0.75 1 0", "wheat 4 0.75 1 1", "all 4 0.75  "]
        );
        assert_has(&run.err, &["Macro-F1 is 0.778"]);
    }
    let line = format!("evaluate {CROPS} --target crop --baseline majority");
    let commonest = crops().lines().counts_by(|own| own.rsplit(',').next()).into_values().max();
    assert!(numbers(&scratch, &line, "accuracy")[3] <= commonest.unwrap() as f64 / 90.0 + 1e-9);
    scratch
        .write("t.csv", crops())
        .write("e.toml", "datasets.t = { path = 't.csv', target = 'crop' }");
    scratch.ok("experiment e.toml -o r");
    assert_has(&scratch.read("r/results.tsv"), &["millet"]);
}

#[test]
fn kinds_are_inferred_shown_and_overridden() {
    let rows = (0..30).map(|n| {
        format!("{n},n{n},{},{}.0,{},{}\n", n * 37 % 101, n % 2, n * n % 17, ["a", "b", "b"][n % 3])
    });
    let scratch = Scratch::new();
    scratch.write("t.csv", format!(",name,CaseID,flag,acid,y\n{}", rows.collect::<String>()));
    let kinds = |more: &str| {
        let run = scratch.ok(&format!("inspect t.csv --target y {more}"));
        let rows = run.rows().into_iter().filter(|row| !["size", "problem"].contains(&row["kind"]));
        rows.map(|row| row["kind"]).join(" ")
    };
    assert_eq!(kinds(""), "id id id nominal numeric");
    assert_eq!(
        kinds("--nominal acid --numeric flag --ignore name"),
        "id ignored id numeric nominal"
    );
    scratch.write(
        "t.csv",
        crops().replacen("rain,shaded,crop\n", "rain,shaded,crop\np0,clay,12 mm,no,rice\n", 1),
    );
    scratch.refuses("learn t.csv --target crop", &["t.csv:2:", "'12 mm'", "--nominal"]);
    scratch.refuses("learn t.csv --target crop -o t.csv --ignore rain", &["--force"]);
}

#[test]
fn what_may_be_misread_is_named() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "price;y;\n950;yes;\n1.200;Yes;\n80;no;\n");
    scratch.refuses("learn t.csv --target y", &["'price'", "thousands"]);
    let run = scratch.ok("learn t.csv --target y --numeric price");
    assert_has(&run.err, &["t.csv:3:", "letter case"]);
    assert_eq!(run.out.matches("column(").count(), 1);
}

#[test]
fn a_table_gives_one_model_in_every_format() {
    let (scratch, text) = (Scratch::new(), crops());
    let expected = scratch.ok(&format!("learn {CROPS} --target crop --check off")).out;
    let rows = text.lines().skip(1).map(|own| own.split(',').collect_vec());
    let header = "% 50% made up\n@RELATION crops\n@attribute plot string\n@attribute 'soil' {clay, 'loam', peat, sand, gravel}\n\
        @ATTRIBUTE rain REAL\n@attribute shaded {no,yes}\n@attribute crop {millet,rice,wheat}\n\n@data\n";
    let dense =
        rows.clone().map(|own| format!("{}, '{}' % a remark\r\n", own[..4].join(", "), own[4]));
    let sparse = rows.clone().map(|own| {
        let cells = own.iter().enumerate().filter(|own| !["clay", "no"].contains(own.1));
        format!("{{{}}}\n", cells.map(|(place, cell)| format!("{place} {cell}")).join(","))
    });
    let excel =
        rows.map(|own| format!("{};{},0;{}\r\n", own[..2].join(";"), own[2], own[3..].join(";")));
    for text in [
        header.to_owned() + &dense.collect::<String>(),
        header.to_owned() + &sparse.collect::<String>(),
        "\u{feff}Crops\r\nplot;soil;rain;shaded;crop\r\n".to_owned() + &excel.collect::<String>(),
    ] {
        assert_eq!(scratch.write("t", text).ok("learn t --target crop --check off").out, expected);
    }
    scratch
        .write("t", format!("{header}p,clay,3"))
        .refuses("learn t --target crop", &["t:10:", "5 values"]);
}

#[test]
fn a_value_stands_only_with_its_column() {
    let rows = (0..64).map(|own: u32| {
        let cells =
            (0..3).map(|place| ["a", "b", "c", "x"][(own >> (2 * place)) as usize % 4]).join(",");
        format!("{cells},{}\n", cells.contains('x'))
    });
    let scratch = Scratch::new();
    scratch.write("t.csv", format!("p,q,r,y\n{}", rows.collect::<String>()));
    for objective in ["auto", "consistent", "weighted", "distilled"] {
        let model = scratch.ok(&format!("learn t.csv --target y --objective {objective}")).out;
        assert!(model.contains("p$x") && !model.contains("_$"), "{model}");
    }
}

#[test]
fn values_may_have_a_taxonomy() {
    let scratch = Scratch::new();
    scratch.write("soils.txt", "id\tparent\nsand\tcoarse\ngravel\tcoarse\nscree\tcoarse\n");
    scratch.ok(&format!("learn {CROPS} --target crop --categories soils.txt -o m.pl"));
    scratch.write("new.csv", "soil,rain\nscree,900\n");
    assert_eq!(
        column(&scratch, "predict m.pl new.csv --categories soils.txt", "class"),
        ["millet"]
    );
}

#[test]
fn attributes_stand_beside_the_taxonomies() {
    let (scratch, genre) = (Scratch::new(), |own: usize| ["drama", "comedy", "war"][own % 3]);
    let year = |own: usize| 1950 + own * 7 % 64;
    let table = |header: &str, row: &dyn Fn(usize) -> String| {
        format!(
            "document\t{header}\n{}",
            (0..200).map(|own| format!("{own}\t{}\n", row(own))).join("")
        )
    };
    scratch
        .write("documents.tsv", table("category", &|own| genre(own).into()))
        .write(
            "attributes.tsv",
            table("year\tsound", &|own| format!("{}\t{}", year(own), ["mono", "stereo"][own % 2])),
        )
        .write(
            "feedback.tsv",
            table("label", &|own| (genre(own) == "drama" && year(own) >= 1990).to_string()),
        )
        .ok("learn . -o m.pl");
    assert_eq!(column(&scratch, "clauses m.pl .", "body"), ["_$drama, year(D, E), E >= 1990"]);
}

#[test]
fn what_is_banned_is_not_used() {
    for (name, text) in [("rain", "rain(D"), ("soil", "soil$"), ("sand", "$sand")] {
        let model = learned(&format!("--ban {name} --without invention")).read("m.pl");
        assert!(
            !model.contains(text) && learned("--without invention").read("m.pl").contains(text)
        );
    }
    let scratch = Scratch::new();
    scratch.refuses(&format!("learn {CROPS} --target crop --ban rian"), &["rain"]);
    assert_has(&scratch.ok("learn fixtures/library").out, &["$diving"]);
    scratch.write("m.pl", "rejected(any([diving])).");
    assert!(!scratch.ok("learn fixtures/library --from m.pl").out.contains("$diving"));
}

#[test]
fn every_clause_has_the_support_and_the_precision_asked_for() {
    for objective in ["weighted", "distilled"] {
        let weakest = |limits: &str| {
            let scratch = learned(&format!("--objective {objective} --without invention {limits}"));
            let run = scratch.ok(&format!("clauses m.pl {CROPS}"));
            let each = run.rows().into_iter().map(|row| {
                let [likes, dislikes] =
                    ["likes", "dislikes"].map(|own| row[own].parse::<f64>().unwrap());
                let own = if row["head"] == "pinterest" { likes } else { dislikes };
                [own, own / (likes + dislikes)]
            });
            each.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap()
        };
        assert!(weakest("")[0] < 25.0 && weakest("--min-support 25")[0] >= 25.0);
        assert_eq!(weakest("--min-precision 1")[1], 1.0);
    }
}

#[test]
fn a_forced_clause_stays_and_gets_its_weight_from_the_labels() {
    let scratch = learned("--positive millet");
    let forced = "pinterest(millet, 1, D) :- a_CxT(D, soil$sand), forced, weight(0.1).\n\
        pinterest(millet, 1, D) :- rain(D, R), R >= 1000, forced, weight(9).";
    scratch
        .write("m.pl", forced)
        .ok(&format!("learn {CROPS} --target crop --positive millet --from m.pl -o m.pl"));
    let weights = numbers(&scratch, &format!("clauses m.pl {CROPS}"), "weight");
    assert!(weights[0] > 2.0 && weights[1] < 1.0, "{weights:?}");
    assert_eq!(scratch.read("m.pl").matches("forced").count(), 2);
}

#[test]
fn a_true_clause_is_stable_and_a_chance_one_is_not() {
    let scratch = learned("--positive rice");
    let chance = "pinterest(rice, 1, D) :- rain(D, R), R >= 500, R =< 900.\n";
    scratch.write("m.pl", scratch.read("m.pl") + chance);
    let line = format!("clauses m.pl {CROPS} --resamples 10");
    let shares = numbers(&scratch, &line, "stability");
    assert!(shares[0] >= 0.5 && shares.last() == Some(&0.0), "{shares:?}");
    let [low, high] = ["weight_low", "weight_high"]
        .map(|own| column(&scratch, &line, own)[0].parse::<f64>().unwrap());
    assert!(low < high && low * high > 0.0);
}

#[test]
#[ignore = "needs ../shared"]
fn published_tables_are_read_whole() {
    for (file, target, rows) in [
        ("car.arff", "class", 1728),
        ("credit.csv", "Class", 690),
        ("credit.g.arff", "class", 1000),
        ("diabetes.arff", "class", 768),
        ("ionosphere.arff", "class", 351),
        ("iris.arff", "class", 150),
        ("mushroom.csv", "Poisonous/Edible", 8124),
        ("segment.arff", "class", 2310),
        ("spambase.arff", "class", 4601),
        ("tic-tac-toe.arff", "class", 958),
        ("vote.arff", "class", 435),
    ] {
        let listed =
            Scratch::new().ok(&format!("inspect ../shared/tables/{file} --target {target}")).out;
        assert!(
            listed.contains(&format!("documents\t{rows}\t")) && !listed.contains("\nid\t"),
            "{listed}"
        );
    }
}

#[test]
fn thresholds_are_round_and_a_scorecard_says_nothing_twice() {
    let (scratch, table) = (Scratch::new(), "fixtures/tables/crops.csv");
    // No row has rain between 730 and 849.
    let model = scratch.ok(&format!("learn {table} --target crop")).out;
    assert_has(&model, &["E =< 800", "E >= 800"]);
    scratch.ok(&format!("learn {table} --target crop --objective distilled --size 6 -o m.pl"));
    let listed = scratch.ok(&format!("clauses m.pl {table}"));
    let clauses = listed.rows().iter().map(|row| (row["user"], row["body"])).collect_vec();
    assert!(clauses.len() > 6 && clauses.iter().all_unique(), "{clauses:?}");
}
