//! Relational tasks, from their files to the exported program.

use std::process::Stdio;

use itertools::Itertools;
use oyster::formats::TaskFiles;
use oyster::random::stream;
use proptest::prelude::*;
use rand::RngExt;

use crate::support::{Run, Scratch, assert_has, root, seeded};

const TRAINS: &str = "fixtures/trains/trains.b";

fn bodies(scratch: &Scratch, data: &str) -> Vec<String> {
    scratch.ok(&format!("learn {data} -o m.pl"));
    let data = data.split(" --objective").next().unwrap();
    scratch
        .ok(&format!("clauses m.pl {data}"))
        .rows()
        .iter()
        .map(|row| row["body"].to_owned())
        .sorted()
        .collect()
}

/// Compounds `c0` to `c199` with four random atoms each, and a year.
fn compounds(is_active: impl Fn(&[&str], u32) -> bool) -> Scratch {
    let (scratch, random) = (Scratch::new(), &mut stream(0, "compounds"));
    let [mut background, mut likes, mut dislikes] = <[String; 3]>::default();
    for compound in 0..200 {
        let elements = ["br", "c", "cl", "f", "h", "i", "n", "o", "p", "s", "k", "zn"];
        let (atoms, year) =
            ([0; 4].map(|_| elements[random.random_range(0..12)]), random.random_range(1900..2020));
        for (number, element) in atoms.iter().enumerate() {
            background += &format!("atom(c{compound}, a{compound}_{number}, {element}). ");
        }
        background += &format!("length(c{compound}, {year}).\r\n");
        *if is_active(&atoms, year) { &mut likes } else { &mut dislikes } +=
            &format!("active(c{compound}).\n");
    }
    scratch
        .write("t.b", ":- [sub/facts].")
        .write("sub/facts.pl", background)
        .write("t.f", likes)
        .write("t.n", dislikes);
    scratch
}

#[test]
fn michalskis_trains_go_east_if_they_have_a_short_closed_car() {
    let scratch = Scratch::new();
    assert_eq!(bodies(&scratch, TRAINS), ["has_car(A, B), short(B), closed(B)"]);
    let explained =
        scratch.ok(&format!("explain m.pl {TRAINS} --user eastbound --document eastbound(t1)"));
    assert_has(
        &explained.out,
        &["verdict +", "  has_car(t1, c1_2)\n  short(c1_2)\n  closed(c1_2)"],
    );
    assert_has(
        &scratch.ok(&format!("export m.pl {TRAINS}")).out,
        &["\neastbound(A) :-\n    has_car(A, B),"],
    );
    assert_has(&scratch.ok(&format!("check m.pl {TRAINS}")).err, &["all 10", "agrees"]);
    scratch.refuses("predict m.pl fixtures/library", &["about eastbound/1", "about documents"]);
}

#[test]
fn either_end_finds_the_rule_alone_and_the_trace_says_which() {
    for (without, step) in [("refinement", "% truncation"), ("lgg,truncation", "% refinement")] {
        let run = Scratch::new()
            .ok(&format!("learn fixtures/citations --check off --trace --without {without}"));
        assert_has(&run.out, &[":-\n    cites(D, E),\n    a_CxT(E, ", "$logic),\n    weight"]);
        assert_has(&run.err, &[step, "(1 clause, 2 literals)"]);
    }
}

#[test]
fn without_modes_thresholds_are_exact_and_constants_are_grouped() {
    let scratch = compounds(|_, year| year >= 1987);
    assert_eq!(bodies(&scratch, "t.b"), ["length(A, B), B >= 1987"]);
    let scratch = compounds(|atoms, _| atoms.contains(&"cl") || atoms.contains(&"br"));
    assert_eq!(bodies(&scratch, "t.b"), ["atom(A, _, B), one_of(B, [br, cl])"]);
}

#[test]
fn modes_determinations_and_settings_narrow_the_search() {
    let scratch = compounds(|atoms, year| atoms.contains(&"cl") && year < 1990);
    let modes = ":- [sub/facts].\n:- modeh(1, active(+d)), modeb(*, atom(+d, -a, #e)).\n\
        :- modeb(1, length(+d, -y)), modeb(1, lteq(+y, #int)).\nlteq(X, X) :- !.\nlteq(X, Y) :- X =< Y.\n";
    let learned =
        |more: &str| bodies(scratch.write("t.b", format!("{modes}{more}")), "t.b").join("; ");
    assert_has(&learned(""), &["atom(A, _, cl), length(A, B), B =< 198"]);
    assert!(!learned(":- determination(active/1, atom/3).").contains("length"));
    assert!(!learned(":- set(clauselength, 2).").contains("), "));
    scratch.write("t.b", format!("{modes}:- set(nodes, 9), set(recordfile, 'x'), induce."));
    assert_has(&scratch.ok("inspect t.b").out, &["ignored set(nodes), set(recordfile), induce/0"]);
    scratch.write("t.b", format!("{modes}:- modeb(1, active(+d))."));
    scratch.refuses("learn t.b", &["t.b:6:", "recursive"]);
}

#[test]
fn a_tasks_own_test_files_are_tested_on_also_from_a_spec() {
    let scratch = compounds(|atoms, _| atoms.contains(&"cl"));
    for extension in ["f", "n"] {
        let examples = scratch.read(&format!("t.{extension}"));
        let (test, training) = examples.split_at(examples.match_indices('\n').nth(9).unwrap().0);
        scratch.write(&format!("t.{extension}"), training).write(&format!("new.{extension}"), test);
    }
    let run = scratch.ok("evaluate t.b --test new.f");
    assert_eq!(["user", "labels", "accuracy"].map(|own| run.rows()[0][own]), ["active", "20", "1"]);
    scratch
        .write("e.toml", "datasets.t = { path = 't.b', test = 'new' }")
        .ok("experiment e.toml -o r");
    assert_has(&scratch.read("r/record.json"), &["facts.pl", "new.n"]);
}

#[test]
fn popper_and_rdf_tasks_are_read() {
    let scratch = Scratch::new();
    let parents = (1..60).map(|child| (child / 2, child));
    let pairs = (0..60)
        .flat_map(|own| [(own / 4, own), (own / 2, own), (own / 4 + 1, own)])
        .filter(|own| own.1 > 3);
    let examples = pairs
        .map(|(a, b)| format!("{}(grand(p{a},p{b})).\n", if a == b / 4 { "pos" } else { "neg" }));
    scratch.write("p/exs.pl", examples.collect::<String>());
    let facts = parents.clone().map(|(a, b)| format!("mother(p{a}, p{b}).\n")).collect::<String>();
    scratch.write(
        "p/bk.pl",
        format!(":- dynamic father/2, x/1.\n{facts}parent(X, Y) :- mother(X, Y) ; father(X, Y).\n"),
    );
    assert_eq!(bodies(&scratch, "p").len(), 1);
    let bias = "head_pred(grand,2). kin(parent).\nbody_pred(P,2) :- kin(P).\ntype(grand,(p,p)). type(parent,(p,p)).\n\
        type(x,(p,)).\n:- clause(C), #count{V : var_type(C,V,q)} > 1.\n";
    assert_eq!(bodies(scratch.write("p/bias.pl", bias), "p"), ["parent(A, C), parent(C, B)"]);

    let triples = parents.map(|(a, b)| {
        format!(
            ":p{a} :child :p{b} . :p{b} a :{} .\n",
            ["Girl", "Boy", "Cat", "Woman"][b * b / 7 % 4]
        )
    });
    let schema = "@prefix : <http://e.example/#> .\n@prefix s: <http://www.w3.org/2000/01/rdf-schema#> .\n\
        :Girl s:subClassOf :Female . :Woman s:subClassOf :Female .\n";
    let has_daughter =
        |a: &usize| [2 * a, 2 * a + 1].iter().any(|&b| b < 60 && [0, 3].contains(&(b * b / 7 % 4)));
    let (likes, dislikes): (Vec<_>, Vec<_>) = (1..60).partition(has_daughter);
    let list =
        |own: Vec<usize>| own.iter().map(|own| format!("http://e.example/#p{own}\r\n")).join("");
    scratch
        .write("f.ttl", schema.to_owned() + &triples.collect::<String>())
        .write("+", list(likes))
        .write("n", list(dislikes));
    scratch.write("m.pl", "");
    assert_eq!(
        bodies(&scratch, "f.ttl --positives + --negatives n"),
        ["child(D, E), a_CxT(E, _$'Female')"]
    );
}

#[test]
fn rules_have_no_effects_and_never_hang_a_run() {
    let scratch = compounds(|atoms, _| atoms.contains(&"cl"));
    let task = ":- [sub/facts].\n:- initialization(open(made, write, _)).\n\
        :- modeh(1, active(+d)), modeb(*, atom(+d, -a, #e)), modeb(1, endless(+d)), modeb(1, opens(+d)).\n\
        endless(X) :- endless(X).\nopens(_) :- open(made, write, _).\n";
    let notes = scratch.write("t.b", task).ok("learn t.b --inference-limit 10000").err;
    assert_has(
        &notes,
        &["t.b:4: endless/1 does not finish", "t.b:5: open/3 is neither defined", "1 clause"],
    );
    scratch.write(
        "t.b",
        task.replace("open(made, write, _).", "G =.. [open, made, write, _], call(G)."),
    );
    scratch.refuses("learn t.b", &["t.b:5:", "known before it runs"]);
    assert!(!scratch.path("made").exists());
}

#[test]
fn mistakes_get_file_line_and_cause() {
    for (file, text, parts) in [
        ("sub/facts.pl", "a(1).\nb(1 2).", ["facts.pl:2:5:", "',' or ')'"]),
        ("t.b", "\n:- [missing].", ["t.b:2:5:", "a file to consult"]),
        ("t.f", "active(c1).\nactive(C2).", ["t.f:2:8:", "without variables"]),
        ("t.n", "inactive(c1).", ["t.n:1:1:", "active/1"]),
        ("t.n", "", ["both", "negative examples"]),
    ] {
        compounds(|_, year| year > 1950).write(file, text).refuses("learn t.b", &parts);
    }
    let scratch = Scratch::new();
    scratch
        .write("m.pl", "eastbound(T) :- has_cart(T, _).")
        .refuses(&format!("predict m.pl {TRAINS}"), &["has_cart/2"]);
    scratch
        .write("m.pl", "eastbound(T) :- open_car(C), has_car(T, C).")
        .refuses(&format!("predict m.pl {TRAINS}"), &["inputs"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_task_is_read_or_refused(at in 0..700usize, cut in 0..6usize, inserted in "[-(){}|'\"\\\\#*+,.:%_\\[\\]é0-9a\n ]{0,4}") {
        let (scratch, read) = (Scratch::new(), |own| std::fs::read_to_string(root().join(TRAINS).with_extension(own)).unwrap());
        // Without its rule, so that no Prolog has to start.
        let mut text = read("b").replace("open_car(Car) :-", "% ");
        text.replace_range(at..at + cut, &inserted);
        scratch.write("t.b", &text).write("t.f", read("f"));
        if let Err(error) = TaskFiles::Aleph(scratch.path("t.b")).read(None, 1_000, &mut Vec::new()) {
            prop_assert!(error.line.is_none_or(|line| line <= text.lines().count() + 1));
        }
    }
}

/// The examples of which `program` proves the task's predicate, against those with the verdict `+`.
fn export_agrees(scratch: &Scratch, data: &str, systems: &[&str]) {
    let predicted = scratch.ok(&format!("predict m.pl {data}"));
    let liked = predicted.rows().iter().map(|row| row["verdict"]).join("");
    let program = scratch.ok(&format!("export m.pl {data} --with-documents")).out;
    let goal = "answers :- document(E, _), ( call(E) -> write((+)) ; write((-)) ), fail.\nanswers :- nl.\n";
    scratch.write("program.pl", program + goal);
    for system in systems {
        let mut command = scratch.program(system);
        match *system {
            "swipl" => command.args(["-g", "answers", "-t", "halt", "program.pl"]),
            _ => command.args(["--init-goal", "consult('program.pl'), answers, halt"]),
        };
        let run = Run::of(command.stdin(Stdio::null()));
        assert_eq!(
            (run.out.lines().last(), &*run.err),
            (Some(&*liked), ""),
            "{system}: {:.2000}",
            run.out
        );
        assert!(!run.out.contains("warning") && !run.out.contains("error"), "{}", run.out);
    }
}

#[test]
#[ignore = "needs SWI-Prolog and GNU Prolog"]
fn the_export_defines_the_tasks_predicate() {
    let scratch = compounds(|atoms, year| atoms.contains(&"cl") || year % 7 == 0 && year > 1950);
    scratch.write("t.b", ":- [sub/facts].\nlength(c0, ?).");
    scratch.ok("learn t.b --objective distilled -o m.pl");
    export_agrees(&scratch, "t.b", &["swipl", "gprolog"]);
    scratch.write(
        "m.pl",
        "eastbound(T) :- has_car(T, C), open_car(C), load(C, S, N), one_of(S, [circle]), N < 2.",
    );
    export_agrees(&scratch, TRAINS, &["swipl", "gprolog"]);
}

#[test]
#[ignore = "needs ../shared and SWI-Prolog"]
fn published_tasks_are_learned_and_swi_prolog_agrees() {
    for task in [
        "aleph/mutagenesis/mutagenesis.b",
        "aleph/mammographic/mammographic.b",
        "aleph/alzheimer/amine.b",
    ] {
        let (scratch, task) = (Scratch::new(), format!("../shared/relational/{task}"));
        assert_has(&scratch.ok(&format!("learn {task} -o m.pl")).err, &["agrees"]);
        export_agrees(&scratch, &task, &["swipl"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn poppers_tasks_are_solved_in_as_few_literals() {
    for (task, clauses, literals) in
        [("trains1", 1, 5), ("zendo1", 1, 5), ("zendo2", 2, 12), ("iggp-rps-next-score", 3, 13)]
    {
        let summary = Scratch::new().ok(&format!("learn ../shared/relational/popper/{task}")).err;
        assert_has(
            &summary,
            &[
                &format!("shortest consistent clauses ({clauses} clause"),
                &format!(" {literals} literals"),
            ],
        );
    }
}

#[test]
fn the_summary_counts_the_examples_that_a_consistent_theory_leaves_out() {
    let learn = |options| {
        let line = format!("learn fixtures/trains/trains.b --objective consistent {options}");
        Scratch::new().ok(&line).err
    };
    assert_has(&learn("--max-literals 2"), &["no clause covers 4 likes"]);
    assert!(!learn("").contains("no clause covers"));
}
