//! Taxonomies in the formats that they are published in.

use itertools::Itertools;

use crate::support::{Scratch, assert_has};

/// The edges as `label < label`, and the messages.
fn read(text: &str, options: &str) -> (Vec<String>, String) {
    let scratch = Scratch::new();
    let run = scratch.write("t", text).ok(&format!("taxonomy t {options}"));
    let rows = run.rows();
    let label = |id| rows.iter().find(|row| row["category"] == id).map_or("_", |row| row["label"]);
    let edges = rows.iter().map(|row| format!("{} < {}", row["label"], label(row["parent"])));
    (edges.sorted().collect(), run.err.clone())
}

const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";

#[test]
fn every_format_gives_the_same_taxonomy() {
    let turtle = format!(
        "# comment\n@prefix s: <{SKOS}> .\n<a b> a s:Concept; s:prefLabel 'Tier'@de, 'Animal'@en-GB; s:narrower <c> .\n\
         <c> s:prefLabel 'Cat' . <x#l> s:broader <c>; s:prefLabel 'Lion'@en; s:altLabel 'Leo'@en ."
    );
    let acm = format!(
        "<?xml version='1.0'?>\n<!DOCTYPE rdf:RDF [<!ENTITY s '{SKOS}'>]>\n\
         <rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' xmlns:skos='&s;'>\n\
         <skos:ConceptScheme rdf:about='scheme'><skos:hasTopConcept rdf:resource='1'/></skos:ConceptScheme>\n\
         <skos:Concept rdf:about='1'><skos:prefLabel lang=\"en\">Animal</skos:prefLabel></skos:Concept>\n\
         <rdf:Description rdf:about='1.2'><rdf:type rdf:resource='&s;Concept'/>\n\
         <skos:prefLabel>Cat</skos:prefLabel><skos:broader rdf:resource='1'/><skos:narrower>\n\
         <skos:Concept rdf:about='#[3]'><skos:prefLabel>Lion</skos:prefLabel></skos:Concept>\n\
         </skos:narrower></rdf:Description></rdf:RDF>"
    );
    let owl = "PREFIX o: <http://www.w3.org/2002/07/owl#>\nPREFIX r: <http://www.w3.org/2000/01/rdf-schema#>\n\
        <#Animal> a o:Class; r:subClassOf o:Thing . <#Cat> r:subClassOf <#Animal>, [a o:Restriction] .\n\
        <#L> r:subClassOf <#Cat>; r:label 'Lion' . <#Old> a o:Class; o:deprecated true .";
    let obo = "format-version: 1.2\n\n[Term]\nid: X:1\nname: Animal\n\n[Term]\nid: X:2\nname: Cat\n\
        is_a: X:1 {source=\"a\"} ! Animal\nis_a: Y:9\n[Typedef]\nid: part_of\n[Term]\nid: X:3\nname: Lion\n\
        is_a: X:2\nrelationship: part_of X:1\n[Term]\nid: X:4\nis_obsolete: true";
    for text in [
        "category\tparent\nAnimal\t\nCat\tAnimal\nLion\tCat\n",
        "Animals 2020\nUnique ID;Parent;Name;\n1;NULL;Animal;x\n2;1;Cat;\n3;Cat;Lion;\n",
        "{\"id\": \"Cat\", \"parent\": [\"Animal\"]}\n{\"id\": 3, \"parent\": \"Cat\", \"label\": \"Lion\"}",
        "Animal.Cat.Lion",
        "id description\n--+-----\n20 Animal\n22 Animal.Cat\n25 Animal.Cat.Lion",
        "# version 1\n1 - Animal\n3 - Animal > Cat > Lion\n",
        "gid://a : Animal\r\ngid://c   : Animal > Cat\r\ngid://l : Animal > Cat > Lion\r\n",
        "Animal :: Cat :: Lion\n\nAnimal :: Cat",
        "/Animal/Cat\n/Animal/Cat/Lion",
        &turtle,
        &acm,
        owl,
        obo,
    ] {
        assert_eq!(read(text, "").0, ["Animal < _", "Cat < Animal", "Lion < Cat"], "{text}");
    }
    let (german, notes) = read(&turtle, "--language de");
    assert_eq!(german[0], "Cat < Tier");
    assert_has(&notes, &["no label in the chosen --language"]);
    assert_has(&Scratch::new().write("t", turtle).ok("taxonomy t --keywords").out, &["Lion\tLeo"]);
    assert_has(&read(obo, "").1, &["obsolete terms", "terms that the file lacks"]);
}

#[test]
fn names_keep_their_own_dots_and_digits() {
    assert_eq!(
        read("Web > Node.js\n3 D > St. Louis", "").0,
        ["3 D < _", "Node.js < Web", "St. Louis < 3 D", "Web < _"]
    );
    assert_eq!(read("5 spice\n5 minute meals", "").0, ["5 minute meals < _", "5 spice < _"]);
    assert_eq!(read("A > Other\nB > Other", "").0, ["A < _", "B < _", "Other < A", "Other < B"]);
}

#[test]
fn a_broken_or_dangerous_taxonomy_is_refused() {
    let xml = |entities: &str| {
        format!("<!DOCTYPE r [{entities}]>\n<rdf:RDF xmlns:rdf='x'>&e9;</rdf:RDF>")
    };
    let laughs =
        (1..10).map(|n| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(10)));
    let cut = format!(
        "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' xmlns:s='{SKOS}'><s:Concept rdf:about='a'/>"
    );
    for (text, cause) in [
        ("kid\tmother\na\tb\n", "--column"),
        ("a,b\nb,c\n", "--column"),
        ("@prefix s: <x#> .\n<a> s:b .", "t:2:"),
        (&xml("<!ENTITY e9 SYSTEM \"file:///etc/hostname\">"), "no other file is read"),
        (&xml(&format!("<!ENTITY e0 \"ha\">{}", laughs.format(""))), "entity's length"),
        (&cut, "ends before"),
        ("1 Food\n1.1 Asian", "section number"),
        ("food -> asian", "no arrow"),
        ("Food\n  Asian", "indented"),
        ("A > > B", "none of them empty"),
    ] {
        Scratch::new().write("t", text).refuses("taxonomy t", &[cause]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn published_taxonomies_have_their_counts() {
    for (name, counts) in [
        ("physh.ttl", "3925 concepts, 4422 edges"),
        ("goslim_generic.obo", "149 concepts, 148 edges"),
        ("iab-content-3.1.tsv", "704 concepts, 667 edges"),
    ] {
        assert_has(
            &Scratch::new().ok(&format!("taxonomy ../shared/taxonomies/{name}")).err,
            &[counts],
        );
    }
    let trove = Scratch::new().ok("taxonomy ../shared/taxonomies/trove-classifiers.txt");
    let paths = std::fs::read_to_string(
        crate::support::root().join("../shared/taxonomies/trove-classifiers.txt"),
    )
    .unwrap();
    assert!(paths.lines().all(|path| trove.out.contains(&format!("\n{path}\t"))));
}
