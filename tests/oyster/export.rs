//! The exported program answers as the library does, in three Prolog systems.

use std::process::Stdio;

use itertools::Itertools;
use oyster::dataset::Dataset;
use oyster::formats::{model_text, parse_model};
use oyster::logic::{Body, Class, Fact, Literal, Ontology};
use oyster::model::{Clause, Head, Model, UserModel};
use oyster::prolog::export;
use oyster::taxonomy::{Concept, Taxonomy};
use scryer_prolog::{LeafAnswer, MachineBuilder, OutputStreamConfig, StreamConfig};

use crate::support::{Run, Scratch, dataset, unchecked};

#[rustfmt::skip]
const NAMES: [&str; 36] = [
    "it's", "back\\slash", "end\\", "two\nlines", "tab\there", "cr\rhere", "is", "mod", "table",
    "dynamic", "13", "013", "-1", "1.5", "Köln", "Käln", "日本語", "no\u{a0}break", "a\u{2028}b",
    "emoji 🦪", "e\u{301}", "Upper", "_under", "a+b", "$", ":-", ",", "|", "[]", "{}", "% no comment",
    "/* nor this", "'). halt. %", "\"quoted\"", "end_of_file", "[|]",
];

/// Prints each user's answers on each document, without printing a name.
const DRIVER: &str = "
answers :-
    bias(U, _), document(D, _), score(U, D, S),
    findall(A, pinterest(U, A, D), Ps), size(Ps, P),
    findall(A, ninterest(U, A, D), Ns), size(Ns, N),
    Millionths is truncate(S * 1000000 + 0.5),
    write(answer(P, N, Millionths)), nl, fail.
answers.
size([], 0).
size([_|Rest], N) :- size(Rest, M), N is M + 1.
";

/// A program, and what `answers` must print.
pub struct Case {
    program: String,
    expected: Vec<String>,
}

impl Case {
    pub fn new(dataset: &Dataset, model: &Model) -> Self {
        let pairs = model.users().values().cartesian_product(dataset.documents());
        let expected = pairs.map(|(model, document)| {
            let judged = model.judge(dataset.ontology(), document.facts);
            let millionths = (judged.score() * 1e6).round();
            format!("answer({},{},{millionths})", judged.pinterest, judged.ninterest)
        });
        let program = export(dataset.ontology(), model, dataset.documents()) + DRIVER;
        Self { program, expected: expected.collect() }
    }

    pub fn holds_in_swi(&self, locale: &str) {
        let scratch = Scratch::new();
        let mut swipl = scratch.write("program.pl", &self.program).program("swipl");
        swipl.args(["-g", "answers", "-t", "halt", "program.pl"]).env("LC_ALL", locale);
        let run = Run::of(swipl.stdin(Stdio::null()));
        assert_eq!(run.err, "");
        self.is_answered_by(run.out.lines());
    }

    fn holds_in_gnu(&self) {
        let scratch = Scratch::new();
        let mut gprolog = scratch.write("program.pl", &self.program).program("gprolog");
        gprolog.args(["--init-goal", "consult('program.pl'), answers, halt"]);
        let run = Run::of(gprolog.stdin(Stdio::null()));
        assert_eq!(run.err, "");
        self.is_answered_by(
            run.out
                .lines()
                .filter(|line| !line.contains(" compil") && !line.starts_with("compiling ")),
        );
    }

    fn holds_in_scryer(&self) {
        let (sender, printed) = std::sync::mpsc::channel();
        let output = OutputStreamConfig::callback(Box::new(move |bytes| {
            sender.send(std::io::read_to_string(bytes).unwrap()).unwrap();
        }));
        let streams = StreamConfig::in_memory().with_user_output(output);
        let mut machine = MachineBuilder::default().with_streams(streams).build();
        machine.consult_module_string("user", self.program.clone());
        assert_eq!(machine.run_query("true.").next(), Some(Ok(LeafAnswer::True)));
        assert_eq!(machine.run_query("answers, flush_output.").next(), Some(Ok(LeafAnswer::True)));
        self.is_answered_by(printed.try_iter().join("").lines());
    }

    fn is_answered_by<'a>(&self, lines: impl Iterator<Item = &'a str>) {
        for (line, pair) in lines.zip_longest(&self.expected).enumerate() {
            let (found, expected) = pair.left_and_right();
            assert_eq!(found, expected.map(String::as_str), "line {line}");
        }
    }
}

/// Each of `NAMES` is a type, a category, a document, a user and an aspect.
fn awkward() -> (Dataset, Model) {
    let ontology = Ontology { types: Taxonomy::flat(NAMES), categories: Taxonomy::flat(NAMES) };
    let (mut dataset, mut model) = (Dataset::new(ontology.clone()), Model::default());
    dataset.classify("unclassified", []);
    for (name, next) in NAMES.into_iter().circular_tuple_windows() {
        let [fact, other] = [name, next].map(|name| ontology.fact(name, name).unwrap());
        dataset.classify(name, [fact, Fact { ty: Concept::TOP, ..other }]);
        let either = Class::any(&ontology.categories, [fact.category, other.category]).unwrap();
        // A rejected category has no name, so clauses list its members.
        model.rejected.extend((name.len() % 2 == 0).then(|| either.clone()));
        let join = Literal::join(Concept::TOP, [fact.category, other.category]);
        let clauses = [
            (Head::Pinterest, Body::of(&ontology, &[fact])),
            (Head::Pinterest, Body::new(&ontology, join)),
            (Head::Pinterest, Body::default()),
            (Head::Ninterest, Body::new(&ontology, [Literal::new(Concept::TOP, either)])),
            (Head::Ninterest, ontology.body([(next, "_")]).unwrap()),
        ];
        let clauses =
            clauses.map(|(h, body)| Clause { aspect: name.into(), ..Clause::new(h, body) });
        model.insert(&ontology, name, UserModel::new(clauses.into())).unwrap();
    }
    (dataset, model)
}

fn cases() -> [Case; 3] {
    let (library, (awkward, model)) = (dataset("fixtures/library"), awkward());
    let empty = parse_model("bias(u, 0).", library.ontology()).unwrap();
    let learned = unchecked().learn(&library).unwrap().model;
    [Case::new(&library, &learned), Case::new(&library, &empty), Case::new(&awkward, &model)]
}

#[test]
fn any_name_survives_a_model_file() {
    let (dataset, model) = awkward();
    assert_eq!(parse_model(&model_text(&model, &dataset), dataset.ontology()).unwrap(), model);
}

#[test]
fn scryer_answers_alike() {
    cases().iter().for_each(Case::holds_in_scryer);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn swi_prolog_answers_alike_in_any_locale() {
    for (case, locale) in cases().iter().cartesian_product(["C.UTF-8", "C"]) {
        case.holds_in_swi(locale);
    }
}

#[test]
#[ignore = "needs GNU Prolog"]
fn gnu_prolog_answers_alike() {
    cases().iter().for_each(Case::holds_in_gnu);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn an_export_without_documents_takes_them_from_a_second_file() {
    let scratch = Scratch::new();
    scratch.ok("export fixtures/paper/figure3.pl fixtures/paper --to prolog -o program.pl");
    scratch.write("mine.pl", "document(new, ['13'$diving, '15'$'submarine robotics']).\n");
    let goal = "consult(program), consult(mine), forall(pinterest(U, A, D), print(U-A-D))";
    let run = Run::of(scratch.program("swipl").args(["-g", goal, "-t", "halt"]));
    assert_eq!((run.out.as_str(), run.err.as_str()), ("u-2-new", ""));
    scratch.ok("export fixtures/paper/figure3.pl fixtures/paper --with-documents -o program.pl");
    let goal =
        "consult(program), document(Own, _), consult(mine), document(Own, _), document(new, _)";
    let run =
        Run::of(scratch.program("swipl").args(["-g", goal, "-g", "print(both)", "-t", "halt"]));
    assert_eq!((run.out.as_str(), run.err.as_str()), ("both", ""));
}
