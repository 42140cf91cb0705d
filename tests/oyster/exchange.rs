//! Files as other programs write them, and ours as other programs read them.

use itertools::Itertools;
use oyster::dataset::{Dataset, Label};
use oyster::formats::{DatasetFiles, dataset_tables};
use oyster::logic::{Fact, Ontology};
use oyster::taxonomy::{Concept, TaxonomyBuilder};
use proptest::prelude::*;

use crate::support::{Run, Scratch, assert_has, seeded};

/// The numbers of documents, classifications, likes and dislikes, and all that `inspect` says.
fn sizes(scratch: &Scratch, options: &str) -> (String, String) {
    let run = scratch.ok(&format!("inspect {options}"));
    let count =
        |what| run.rows().iter().find(|row| row["what"] == what).map_or("0", |row| row["count"]);
    (["documents", "classifications", "likes", "dislikes"].map(count).join(" "), run.out)
}

fn documents(text: impl AsRef<[u8]>, options: &str) -> String {
    sizes(Scratch::new().write("d", text), &format!("--documents d {options}")).0
}

#[test]
fn tables_of_r_excel_and_pandas_are_read() {
    for (text, options) in [
        (&b"\"document\"\t\"category\"\n\"1\"\t\"a\"\t\"x\"\n\"2\"\t\"b\"\t\"y\"\n"[..], ""),
        (b"\"document\" \"category\"\n\"1\" \"a\" \"x\"\n\"2\" \"b\" \"y z\"\n", ""),
        (b"document\tcategory\tprobability\na\tx\t0,9\nb\ty\t0,6\nb\tz\t0,1\n", ""),
        (b"document;category\r\ncaf\xe9;x\r\nb;y\r\n", "--encoding windows-1252"),
        (b"document\ttitle\tcategory\na\t\"One.\nTwo\tthree\"\tx\nb\t\"Four\" five\ty\n", ""),
        (b"document, title, category\na, \"One, two\" , x\nb, \"Three\", y\n", ""),
        (b"# made by hand\nx,a\ny,b\n", "--column document=2 --column category=1"),
        (b"document,category,source\na,x,1.0\nb,y,2\nc,z,3\n", "--where documents.source=1,2"),
        (b"document,category,source\na,x,1\nb,y,2\nc,z,3\n", "--where documents.source!=3"),
    ] {
        assert_eq!(documents(text, options), "2 2 0 0", "{}", String::from_utf8_lossy(text));
    }
    let scratch = Scratch::new();
    scratch
        .write("d", b"document;category\ncaf\xe9;x\n")
        .refuses("inspect --documents d", &["d:2", "--encoding"]);
    scratch
        .write("d", "document;category\na;x\n")
        .refuses("inspect --documents d --where a=b", &["documents.a"]);
    scratch.refuses("inspect --documents d --where documents.a=b", &["'a' of --where"]);
}

#[test]
fn columns_are_named_for_one_table_and_several_times() {
    let scratch = Scratch::new();
    scratch
        .write("d", "film,genre,director\nf1,crime,A\nf2,war,\n")
        .write("f", "film,item,label\n9,f1,+\n");
    let options = "--documents d --feedback f --column document=film --column feedback.document=item \
        --column category=genre --column category=director";
    assert_eq!(sizes(&scratch, options).0, "2 3 1 0");
}

#[test]
fn codes_between_spaces_are_asked_about_unless_the_taxonomy_knows_them() {
    let scratch = Scratch::new();
    scratch
        .write("d", "document,category\na,math.CO cs.CG\nb,math.CO\n")
        .write("c", "id,parent\nmath.CO,\ncs.CG,\n");
    scratch.refuses("inspect --documents d", &["--separator ' '"]);
    assert_eq!(sizes(&scratch, "--documents d --categories c").0, "2 3 0 0");
    assert_eq!(documents("document,category\na,machine learning\nb,learning\n", ""), "2 2 0 0");
}

#[test]
fn a_rating_that_stands_apart_may_mean_not_rated() {
    let scratch = Scratch::new();
    scratch.write(
        "b",
        "document,category,My Rating,My Review\n1,x,5,\n2,x,4,\n3,y,2,\n4,z,0,\n5,z,0,\n",
    );
    let options = "--documents b --feedback b --column label=myrating --positive-from 4";
    scratch.refuses(&format!("inspect {options}"), &["--unrated 0"]);
    assert_eq!(sizes(&scratch, &format!("{options} --unrated 0")).0, "5 5 2 1");
    assert_eq!(sizes(&scratch, &format!("{options} --unrated none")).0, "5 5 2 3");
}

#[test]
fn annotations_are_read_with_a_list_of_genes() {
    let gaf = [("g1", "involved_in"), ("g2", "NOT|enables"), ("g2", "enables")].iter().enumerate().map(|(n, (gene, qualifier))| {
        format!("DB\t{gene}\tS{gene}\t{qualifier}\tGO:{n}\tR:1\tIDA\t\tP\t\t\tprotein\ttaxon:1\t2020\tDB\t\t\n")
    });
    let hpoa = "#version: 1\ndatabase_id\tdisease_name\tqualifier\thpo_id\tfrequency\ng1\tSg1\t\tHP:1\t1/2\n\
        g2\tSg2\tNOT\tHP:1\t\ng2\tSg2\t\tHP:2\t\ng2\tSg2\t\tHP:3\t0/7\n";
    let scratch = Scratch::new();
    for (text, study) in [
        (
            "!gaf-version: 2.2\n".to_owned()
                + &"! a remark\n".repeat(200)
                + &gaf.collect::<String>(),
            "unknown\nSg1\n",
        ),
        (hpoa.to_owned(), "g1\n"),
        ("g1\tGO:1\r\ng2\tGO:2\r\n".to_owned(), "g2\r\n"),
    ] {
        scratch.write("d", &text).write("f", study);
        assert_eq!(sizes(&scratch, "--documents d --feedback f").0, "2 2 1 0", "{text}");
    }
}

#[test]
fn ris_records_are_documents_under_their_keywords() {
    let ris = "\u{feff}Provider: X\r\n\r\nTY  - JOUR\r\nID  - 1\r\nTI  - On moths\r\nKW  - insects, flying\r\nnight\r\nER  - \r\n\r\n\
        TY  - BOOK\r\nDO  - 10.1/x\r\nKW  - night\r\nER  -\r\n";
    assert_eq!(documents(ris, ""), "2 3 0 0");
    assert_eq!(documents(ris.replace('\n', ""), ""), "2 3 0 0");
}

#[test]
fn a_quoted_cell_may_hold_a_line_break_and_a_tab() {
    let table = "document\ttitle\na\t\"One.\nTwo\tthree\"\nb\tFour\n";
    let scratch = Scratch::new();
    scratch.write("texts.tsv", table).write("c.txt", "two\nfour\n");
    let run = scratch.ok("classify texts.tsv --categories c.txt");
    assert_has(&run.err, &["2 of 2 texts"]);
}

/// Each edge as `child<parent`, and the notes.
fn edges(text: &str, options: &str) -> (String, String) {
    let run = Scratch::new().write("t", text).ok(&format!("taxonomy t {options}"));
    let rows = run.rows().into_iter().filter(|row| !row["parent"].is_empty());
    (rows.map(|row| format!("{}<{}", row["category"], row["parent"])).sorted().join(" "), run.err)
}

const PREFIXES: &str = "@prefix : <http://e.example/#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n\
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n";

#[test]
fn owl_and_skos_give_the_edges_that_they_entail() {
    let part =
        ":A rdfs:subClassOf [ owl:onProperty :part_of ; owl:someValuesFrom :B ] . :B a owl:Class .";
    for (triples, options, expected, note) in [
        (
            ":A owl:equivalentClass [ owl:intersectionOf ( :B [ owl:onProperty :p ] ) ] .",
            "",
            "A<B",
            "restrictions",
        ),
        (":A rdfs:subClassOf [ owl:intersectionOf ( :B :C ) ] .", "", "A<B A<C", ""),
        (":A owl:equivalentClass [ owl:unionOf ( :B :C ) ] .", "", "B<A C<A", ""),
        (":A rdfs:subClassOf [ owl:unionOf ( :B :C ) ], :D .", "", "A<D", ""),
        (
            ":B owl:equivalentClass :A . :B rdfs:subClassOf :C . :D rdfs:subClassOf :B .",
            "",
            "A<C D<A",
            "B into A",
        ),
        (":a skos:broader :b . :b skos:broader :a . :c skos:broader :b .", "", "c<a", "merged"),
        (
            ":a skos:broaderTransitive :b . :b skos:narrowMatch :c ; skos:related :d .",
            "",
            "a<b c<b",
            "related",
        ),
        (":A rdfs:subClassOf :B . :draft a skos:Concept .", "", "A<B", ""),
        (part, "", "", "--part-of"),
        (part, "--part-of", "A<B", ""),
    ] {
        let (found, notes) = edges(&format!("{PREFIXES}{triples}"), options);
        assert_eq!(found, expected, "{triples}");
        assert_has(&notes, &[note]);
    }
    let json = r#"{"@context": {"up": {"@id": "http://www.w3.org/2004/02/skos/core#broader", "@type": "@id"}},
        "@id": "http://e.example/a", "up": "http://e.example/b"}"#;
    assert_eq!(edges(json, "").0, "a<b");
}

#[test]
fn obo_gives_its_genus_old_ids_and_on_request_part_of() {
    let obo = "[Term]\nid: X:1\nname: \"big\" fish\n[Term]\nid: X:2\nalt_id: X:20\nintersection_of: X:1\t! fish\n\
        intersection_of: says X:9\n[Term]\nid: X:3\nis_obsolete: true\nreplaced_by: X:2\n[Term]\nid: X:4\nrelationship: part_of X:2 ! a\n";
    assert_eq!([edges(obo, "").0, edges(obo, "--part-of").0], ["X:2<X:1", "X:2<X:1 X:4<X:2"]);
    assert_has(&edges(obo, "").1, &["--part-of", "other relationships"]);
    let scratch = Scratch::new();
    scratch
        .write("categories.obo", obo)
        .write("documents.tsv", "document\tcategory\na\tX:20\nb\tX:3\nc\tX:4\n");
    let run = scratch
        .write("m.pl", "pinterest(u, 1, D) :- a_CxT(D, _$'\"big\" fish').")
        .ok("predict m.pl .");
    assert_eq!(run.rows().iter().map(|row| row["verdict"]).join(""), "++-");
}

#[test]
fn a_syntax_that_is_not_read_is_named() {
    for (text, name) in [
        ("Prefix(:=<http://e.example/#>)\nOntology()", "functional"),
        ("Prefix: : <http://e.example/#>\nClass: A", "Manchester"),
        (
            "<?xml version=\"1.0\"?>\n<Ontology xmlns=\"http://www.w3.org/2002/07/owl#\"/>",
            "OWL/XML",
        ),
        ("{\n\"graphs\": []}", "OBO Graphs"),
    ] {
        Scratch::new().write("t", text).refuses("taxonomy t", &[name, "robot convert"]);
    }
    let remote = r#"{"@context": "http://127.0.0.1:1/context", "@id": "a"}"#;
    Scratch::new().write("t", remote).refuses("taxonomy t", &["remote"]);
}

#[test]
fn messages_pass_on_no_control_characters() {
    let scratch = Scratch::new();
    scratch.write("d", "document,category\na,x\n").write("f", "document\n\x1b[2Jb\n");
    scratch.refuses("learn --documents d --feedback f", &["\\u{1b}[2Jb"]);
}

/// Each name is a user, a document, a title, a category, its label and its keyword.
fn named(names: &[String]) -> Dataset {
    let mut categories = TaxonomyBuilder::default();
    for (name, parent) in
        names.iter().zip(["_"].into_iter().chain(names.iter().map(String::as_str)))
    {
        categories.edge(name, parent).label(name, &format!("{name}!")).keyword(name, name);
    }
    let mut dataset = Dataset::new(Ontology {
        types: Default::default(),
        categories: categories.build().unwrap(),
    });
    for name in names {
        let category = dataset.ontology().categories.get(name).unwrap();
        let document = dataset.classify(name, [Fact { ty: Concept::TOP, category }]);
        dataset.set_title(document, name);
        dataset.label(name, Label::new(document, true));
    }
    dataset
}

fn written(dataset: &Dataset) -> Scratch {
    let scratch = Scratch::new();
    dataset_tables(dataset).iter().for_each(|(name, text)| _ = scratch.write(name, text));
    scratch
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_dataset_reads_back(names in prop::collection::btree_set("[a\"',|;\\[<#]([aé\"',|;\\]\\\\ \n\t]{0,5}[a\"',|\\]])?", 1..5)) {
        let dataset = named(&Vec::from_iter(names));
        let scratch = written(&dataset);
        let read = DatasetFiles::in_folder(&scratch.path("")).unwrap().read(&mut Vec::new()).unwrap();
        prop_assert_eq!(dataset_tables(&read), dataset_tables(&dataset));
    }
}

#[test]
#[ignore = "needs pandas and R"]
fn pandas_and_r_read_every_row_that_we_write() {
    let names = ["\"Weird Al", "12\" single", "it's", "a,b|c", "two\nlines", "#1", "é\tx"]
        .map(String::from);
    let scratch = written(&named(&names));
    scratch.write("p.tsv", scratch.write("m.pl", "bias(u, 0).").ok("predict m.pl .").out);
    let pandas = "import pandas, sys; sys.stdout.write('/'.join(pandas.read_csv(sys.argv[1], sep='\\t').document))";
    let r = "cat(read.delim(commandArgs(TRUE)[1], encoding = 'UTF-8')$document, sep = '/')";
    for file in ["p.tsv", "documents.tsv", "feedback.tsv"] {
        for (program, flag, code) in [("python3", "-c", pandas), ("Rscript", "-e", r)] {
            let run =
                Run::of(scratch.program(program).env("LC_ALL", "C.UTF-8").args([flag, code, file]));
            assert_eq!(run.out, names.join("/"), "{program}: {}", run.err);
        }
    }
}
