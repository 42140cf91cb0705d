//! Background knowledge in Prolog.

use crate::support::{Run, Scratch, assert_has};

const DATA: &str = "fixtures/citations --background fixtures/citations/cites.pl";

#[test]
fn a_paper_is_interesting_for_what_it_cites() {
    let scratch = Scratch::new();
    assert_has(&scratch.ok(&format!("learn {DATA} -o m.pl")).err, &["type cites"]);
    let clauses = scratch.ok(&format!("clauses m.pl {DATA}"));
    assert_eq!((clauses.rows().len(), clauses.rows()[0]["body"]), (1, "cites$logic"));
    scratch.refuses("predict m.pl fixtures/citations", &["--background cites.pl"]);
    assert!(!scratch.ok("learn fixtures/citations").out.contains("cites$"));
}

#[test]
fn rules_see_the_order_and_numbers_as_names() {
    let scratch = Scratch::new();
    scratch.write("d/categories.tsv", "category,parent,label\n1,,Logic\n2,1,\n3,,\n");
    scratch.write("d/documents.tsv", "document,category\n10,2\n11,3\n12,3\n13,3\n");
    let rules = "% old line ends\r:- dynamic(banned/1).\nlink(11, '10').\nlink('12', 10). link(13, 11).\n\
        derived(D, _$near) :- link(D, E), a_CxT(E, _$'Logic'), \\+ banned(D). % the end";
    scratch.write("r.pl", rules).write("m.pl", "pinterest(u, 1, D) :- a_CxT(D, _$near).");
    let run = scratch.ok("predict m.pl d --background r.pl");
    assert_eq!(run.rows().iter().map(|row| row["verdict"]).collect::<String>(), "-++-");
}

#[test]
fn bad_rules_get_a_clear_error() {
    let scratch = Scratch::new();
    for (rules, cause) in [
        ("a(1).\nb(2).\nc(3 4).\nd(5).\n", "line 3"),
        ("a('unclosed).\n", "syntax error"),
        (":- initialization(main).", "unsupported_directive"),
        ("atom_length(a, 2).", "clause 1 cannot be loaded"),
        ("derived(D, x$y) :- missing(D).", "missing/1"),
        ("derived(_, _) :- throw([a|b]).", "raised [a|b] on document 'old1'"),
        ("derived(D, F) :- derived(D, F).", "do they loop"),
        ("derived(_, x$y) :- repeat.", "do they loop"),
        ("derived(_, logic).", "Type$Category"),
        ("derived(D, x$y) :- a_CxT(D, _$logik).", "unknown(category,logik)"),
        ("derived(_, _) :- halt.", "halt"),
        ("derive(_, x$y).", "derive nothing"),
    ] {
        let line = "learn fixtures/citations --background r.pl --inference-limit 100000";
        scratch.write("r.pl", rules).refuses(line, &["r.pl", cause]);
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn the_export_stands_alone() {
    let scratch = Scratch::new();
    scratch.ok(&format!("learn {DATA} -o m.pl"));
    scratch.ok(&format!("export m.pl {DATA} --with-documents -o p.pl"));
    let goal = "aggregate_all(count, pinterest(dana, _, _), N), write(N)";
    let run = Run::of(scratch.program("swipl").args(["-g", goal, "-t", "halt", "p.pl"]));
    assert_eq!(run.out, scratch.ok(&format!("clauses m.pl {DATA}")).rows()[0]["likes"]);
}

#[test]
fn explain_tells_derived_classifications_from_a_documents_own() {
    let scratch = Scratch::new();
    scratch.write("r.pl", "derived(d001, shop$chess).");
    scratch.write("m.pl", "pinterest(u, 1, D) :- a_CxT(D, _$(chess+diving)).");
    let run =
        scratch.ok("explain m.pl fixtures/library --background r.pl --user u --document d001");
    assert_has(&run.out, &["  _$chess, derived by the background rules\n", "  _$diving\n"]);
}
