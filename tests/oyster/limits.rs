//! Input at and past the limits, damaged input, and output that cannot be written.

use std::io::Write;
use std::process::Stdio;

use flate2::write::GzEncoder;
use itertools::Itertools;
use oyster::formats::{DatasetFiles, Reading, parse_model, read_taxonomy};
use oyster::taxonomy::Category;
use proptest::prelude::*;

use crate::support::{Run, Scratch, assert_has, dataset, seeded};

const LEARN: &str = "learn --categories c --documents d --feedback f";

/// Twenty likes under `liked` and twenty dislikes under `other`.
fn labelled(categories: impl Iterator<Item = String>, liked: &str) -> Scratch {
    let scratch = Scratch::new();
    let documents = (0..40).map(|i| format!("d{i},{}\n", [liked, "other"][i % 2]));
    let labels = (0..40).map(|i| format!("u,d{i},{}\n", 1 - i % 2));
    scratch.write("c", format!("category,parent\nother,\n{}", categories.format("")));
    scratch.write("d", format!("document,category\n{}", documents.format("")));
    scratch.write("f", format!("user,document,label\n{}", labels.format("")));
    scratch
}

#[test]
fn a_chain_is_learned_up_to_the_limit_and_refused_past_it() {
    let chain = |depth: usize| (1..depth).map(|i| format!("c{i},c{}\n", i - 1));
    assert_has(&labelled(chain(1_000), "c999").ok(LEARN).out, &["_$c999"]);
    labelled(chain(100_000), "c9").refuses(LEARN, &["depth exceeds the limit of 1000"]);
}

#[test]
fn a_ladder_with_exponentially_many_paths_is_learned_and_explained() {
    let rungs = (1..400).cartesian_product(["aa", "ab", "ba", "bb"]);
    let scratch = labelled(
        rungs.map(|(i, own)| format!("{}{i},{}{}\n", &own[..1], &own[1..], i - 1)),
        "a399",
    );
    scratch.ok(&format!("{LEARN} -o m.pl"));
    scratch.write("top.pl", "pinterest(u, 1, D) :- a_CxT(D, _$a0).");
    let run = scratch.ok("explain top.pl --categories c --documents d --user u --document d0");
    assert_has(&run.out, &["a399 < "]);
}

#[test]
fn a_document_may_have_thousands_of_classifications() {
    let wide = |count: usize| {
        labelled(
            (0..count).map(|i| format!("c{i},\n")),
            &(0..count).map(|i| format!("c{i}")).join("|"),
        )
    };
    assert_has(&wide(5_000).ok(LEARN).out, &["covers 20 likes, 0 dislikes"]);
    wide(10_001).refuses(LEARN, &["d:2", "limit of 10000"]);
}

#[test]
fn a_gzip_bomb_and_an_endless_line_are_refused() {
    let mut member = GzEncoder::new(Vec::new(), Default::default());
    member.write_all(&[b'\n'; 1 << 20]).unwrap();
    let scratch = Scratch::new();
    scratch
        .write("bomb", member.finish().unwrap().repeat(10_000))
        .refuses("taxonomy bomb", &["expands past"]);
    scratch
        .write("line", "x".repeat(1 << 21))
        .refuses("inspect --documents line", &["row's length"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::new();
    scratch.ok("generate -o w --test-labels 20000");
    let mut command = scratch.command("predict w/truth.pl w");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_that_leaves_the_old_file_whole() {
    let scratch = Scratch::new();
    scratch.refuses("learn fixtures/paper -o /dev/full", &["No space left"]);
    scratch.write("m.pl", "old");
    let limited = "trap '' XFSZ; ulimit -f 0; exec \"$0\" learn \"$1\" -o m.pl --force";
    let mut shell = scratch.program("sh");
    let run = Run::of(
        shell
            .args(["-c", limited, env!("CARGO_BIN_EXE_oyster")])
            .arg(crate::support::root().join("fixtures/paper")),
    );
    assert_eq!((run.status, scratch.read("m.pl").as_str()), (Some(1), "old"));
    assert_eq!(scratch.path(".").read_dir().unwrap().count(), 1);
}

/// Texts of the pieces that the parsers look for.
fn soup(starts: &'static [&str], pieces: &'static str) -> impl Strategy<Value = String> {
    let pieces =
        prop::collection::vec(prop::sample::select(pieces.split('~').collect_vec()), 0..30);
    (prop::sample::select(starts), pieces)
        .prop_map(|(start, pieces)| start.to_owned() + &pieces.concat())
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn a_taxonomy_is_read_or_refused_with_its_path(text in soup(
        &["", "category,parent\n", "[Term]\nid: a\n", "<!DOCTYPE r [", "@prefix : <a> .\n", "{"],
        "a~é~1~ ~\n~\r~\t~,~;~.~/~ > ~::~ : ~\"~'~\\~is_a: ~id: ~[Term]\n~<!ENTITY ~&a;~<~>~}~#",
    )) {
        let scratch = Scratch::new();
        match read_taxonomy::<Category>(&scratch.write("t", &text).path("t"), &Reading::default(), &mut Vec::new()) {
            Ok(taxonomy) => prop_assert!(taxonomy.concepts().all(|c| taxonomy.get(taxonomy.id(c)) == Some(c))),
            Err(error) => prop_assert_eq!(error.path, scratch.path("t")),
        }
    }

    #[test]
    fn a_table_is_read_or_refused_with_its_path(text in soup(
        &["document,category,label\n", "document\tcategory\n", "{\"document\":\"a\",\"category\":"],
        "a~e\u{301}~1~+~ ~\n~\r~\t~,~;~|~\"~\"\"~['~']~[~]~}~\u{feff}",
    )) {
        let scratch = Scratch::new();
        let path = Some(scratch.write("t", &text).path("t"));
        match (DatasetFiles { documents: path.clone(), feedback: path.clone(), ..Default::default() }).read(&mut Vec::new()) {
            Ok(dataset) => prop_assert!(dataset.documents().all(|d| !d.name.is_empty() && d.name.trim() == d.name)),
            Err(error) => prop_assert_eq!(Some(error.path), path),
        }
    }

    #[test]
    fn a_model_is_read_or_refused_with_its_place(text in soup(
        &["", "pinterest(u, 1, D) :- a_CxT(D, ", "invented(x, any([", "rejected("],
        "c1~é~1~-~.~ ~\n~(~)~[~]~,~$~+~_~D~'~\\~x~%~/*~:-~pinned~weight(",
    )) {
        static PAPER: std::sync::LazyLock<oyster::dataset::Dataset> = std::sync::LazyLock::new(|| dataset("fixtures/paper"));
        if let Err(error) = parse_model(&text, PAPER.ontology()) {
            prop_assert!(error.line.is_some() && error.column.is_some());
        }
    }
}
