//! Mistakes in files get the place and the cause.

use oyster::formats::parse_model;
use proptest::prelude::*;

use crate::support::{Scratch, assert_has, dataset, seeded};

fn small() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("data/categories.tsv", "category\tparent\npets\t\ncats\tpets\ndogs\tpets\n");
    scratch.write("data/documents.tsv", "document\tcategory\na\tcats\nb\tdogs\n");
    scratch.write("data/feedback.tsv", "user\tdocument\tlabel\nu\ta\t+\nu\tb\t-\n");
    scratch
}

#[test]
fn bad_tables_get_file_line_and_cause() {
    let cases: [(&str, &[u8], &[&str]); 8] = [
        ("categories", b"category\tparent\ncats\tdogs\ndogs\tcats\n", &[":3:", "cycle"]),
        ("documents", b"document\tcategory\na\tcats\nb\tdgos\n", &[":3:", "'dgos'", "'dogs'"]),
        ("documents", b"document\ttopic\na\tcats\n", &[":1:", "no column is named 'category'"]),
        ("documents", b"document\tcategory\na\tcats\tdogs\n", &[":2:", "at most 2 cells"]),
        ("documents", b"document\tcategory\nK\xf6ln\tcats\n", &[":2:", "not UTF-8"]),
        ("documents", b"", &["empty file"]),
        ("feedback", b"user\tdocument\tlabel\nu\ta\tmaybe\n", &[":2:", "'maybe'"]),
        ("feedback", b"user\tdocument\tlabel\tweight\nu\ta\t+\t-1\n", &[":2:", "'weight'"]),
    ];
    for (table, contents, parts) in cases {
        let file = format!("{table}.tsv");
        let parts = [parts, &[&file]].concat();
        small().write(&format!("data/{file}"), contents).refuses("learn data", &parts);
    }
}

#[test]
fn tables_as_people_save_them_give_the_same_model() {
    let expected = small().ok("learn data --check off").out;
    let utf16 = "\u{feff}document\tcategory\r\na\tcats\r\nb\tdogs\r\n".encode_utf16();
    for documents in [
        utf16.flat_map(u16::to_le_bytes).collect(),
        Vec::from("\u{feff}My pets\n\nCategory;note;Document\n cats ;\"x;y\";a\n;;\ndogs;;b"),
        Vec::from("document\ttitle\tcategory\na\t\"Purr\tcats\nb\tWoof\"\tdogs\n"),
    ] {
        let run = small().write("data/documents.tsv", documents).ok("learn data --check off");
        assert_eq!(run.out, expected);
    }
}

#[test]
fn mistakes_in_a_model_get_line_column_and_the_nearest_concept() {
    let model = "% edited\npinterest(u, 1, D) :-\n    a_CxT(D, _$cast).\n";
    let parts = ["model.pl:3:16:", "unknown category 'cast'", "'cats'"];
    small().write("model.pl", model).refuses("predict model.pl data", &parts);

    let paper = dataset("fixtures/paper");
    for (text, parts) in [
        ("pinterest(u, 1, D) :- a_CxT(D, t$c)", ["1:36:", "end of the file"]),
        ("pinterest(u, 1, D) :- weight(-2).", ["1:30:", "must be positive"]),
        ("pinterest(u, 1, D) :- a_CxT(E, t$c).", ["1:29:", "variable"]),
        ("pinterest(u, 1, D) :- shell(ls).", ["1:23:", "shell/1"]),
        (":- initialization(halt).", ["1:4:", "never run"]),
        ("oyster_model(3).", ["1:14:", "newer oyster"]),
        ("invented(c1, any([c2, c3])).", ["1:10:", "is taken"]),
        (&"(".repeat(100_000), ["1:101:", "limit"]),
    ] {
        assert_has(&parse_model(text, paper.ontology()).unwrap_err().to_string(), &parts);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_damaged_model_is_read_or_refused_at_a_place(
        at in 0..800usize,
        cut in 0..8usize,
        inserted in "[()'\\\\$+,.%_\\[\\]é0-9a\n]{0,3}",
    ) {
        let mut text = include_str!("../../fixtures/paper/figure3.pl").to_owned();
        let at = at % (text.len() - cut);
        text.replace_range(at..at + cut, &inserted);
        if let Err(error) = parse_model(&text, dataset("fixtures/paper").ontology()) {
            prop_assert!(error.line.unwrap() <= text.lines().count() + 1 && error.column.is_some());
        }
    }
}
