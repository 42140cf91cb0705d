//! Tables as people save them, and `inspect`.

use std::fs::File;

use crate::support::{Run, Scratch, assert_has};

const DOCUMENTS: &str =
    "document\tcategory\ttitle\na\tx\t\"Quoted start\na\ty\t\nb\ty\tB\nc\tz\tC\"\n";
const FEEDBACK: &str = "user\tdocument\tlabel\nuser\ta\t+\nuser\tb\t+\nuser\tc\t-\n";
const LEARN: &str = "learn --documents d --feedback f --check off";

fn files(documents: impl AsRef<[u8]>, feedback: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("d", documents).write("f", feedback);
    scratch
}

#[test]
fn every_way_of_saving_gives_the_same_model() {
    let expected = files(DOCUMENTS, FEEDBACK).ok(LEARN).out;
    assert_has(&expected, &["_$y", "covers 2 likes"]);
    let utf16 = Vec::from_iter(
        "\u{feff}".encode_utf16().chain(DOCUMENTS.encode_utf16()).flat_map(u16::to_le_bytes),
    );
    for (documents, options) in [
        (&utf16[..], ""),
        (b"My list\r\n\r\nExtra; CATEGORY ;Document\r\n1; x | y ;a\r\n;;\r\n2;y;b\r\n3;z;c", ""),
        (b"id,genres\na,\"x, y\"\nb,y\nc,z\n", "--column document=id --column category=genres --separator ,"),
        (b"document,categories\na,\"['x', 'y']\"\nb,['y']\nc,['z']\n", ""),
        (b"{\"document\": \"a\", \"category\": [\"x\", \"y\"]}\n\n{\"Category\": \"y\", \"document\": \"b\"}\n{\"document\": \"c\", \"category\": \"z\"}", ""),
        (b"document;category;probability\na;x;0,9\na;y;0,7\nb;y;\nc;y;0,6\nc;z;1\n", "--min-probability 0.7"),
    ] {
        assert_eq!(files(documents, FEEDBACK).ok(&format!("{LEARN} {options}")).out, expected);
    }
    for (feedback, options) in [
        ("document,label\na,Yes\nb,TRUE\nc,dislike\n", ""),
        ("document,stars\na,4.5\nb,4\nc,3.5\n", "--column label=stars --positive-from 4"),
        (
            "[\n{\"document\": \"a\", \"label\": true},\n{\"document\": \"b\", \"label\": 1},\n{\"document\": \"c\", \"label\": 0}\n]",
            "",
        ),
    ] {
        assert_eq!(files(DOCUMENTS, feedback).ok(&format!("{LEARN} {options}")).out, expected);
    }
    let scratch = files(DOCUMENTS, FEEDBACK);
    let piped = Run::of(
        scratch
            .command("learn --documents d --feedback -")
            .stdin(File::open(scratch.path("f")).unwrap()),
    );
    assert_eq!(piped.out, expected);
    assert_has(
        &files(DOCUMENTS, "document\na\nb\n").ok(LEARN).err,
        &["every row is a like", "2 likes, 0 dislikes"],
    );
}

#[test]
fn an_ambiguous_table_names_the_flag_that_settles_it() {
    for (feedback, flag) in [
        ("userId,document,label\n1,a,+\n2,a,-\n", "--column user=userId"),
        ("user,document,ok\nu,a,yes\nu,b,no\n", "--column label=ok"),
        ("user,document,label\nu,a,1\nu,b,5\n", "--positive-from"),
        ("user,document,label\nu,a,1\nu,b,0\nu,c,-1\n", "--positive-from"),
        ("user,item,label\nu,a,1\n", "--column document=NAME"),
    ] {
        files(DOCUMENTS, feedback).refuses(LEARN, &[flag]);
    }
    files("document\tcategory\na\tArthritis, Rheumatoid\n", FEEDBACK)
        .refuses(LEARN, &["d:2", "--separator none"]);
    files(DOCUMENTS, FEEDBACK)
        .refuses(&format!("{LEARN} --column type=kind"), &["no column is named 'kind'"]);
}

#[test]
fn inspect_lists_all_problems_at_once() {
    let scratch = files(
        "document,category\na,x\nb,x\nc,typo\nc,y\n",
        "user,document,label\nu,a,+\nu,a,-\nu,c,+\nu,c,+\nu,gone,+\nu,lost,-\nU,b,+\nu,b,\n",
    );
    let run = scratch
        .write("c", "category,parent\nx,\ny,\nidle,\n")
        .ok("inspect --documents d --feedback f --categories c");
    assert_has(
        &run.out,
        &[
            "size\tdocuments\t3",
            "unknown concepts were left out\t1\td:4: typo",
            "unknown documents were left out\t2\tf:6: gone",
            "empty label were left out\t1",
            "both likes and dislikes\t1\tu: a",
            "repeated, and so count more\t1\tu: c",
            "one class only\t1\tU",
            "no document at or below them\t1\tidle",
            "differ only in case or punctuation\t1",
        ],
    );
}

#[test]
#[ignore = "needs ../shared"]
fn movielens_is_read_as_published() {
    let run = Scratch::new().ok(
        "learn --documents ../shared/data/movielens-as-published/movies.csv \
         --feedback ../shared/data/movielens-as-published/ratings.csv --column user=userId \
         --column document=movieId --column category=genres --column label=rating --positive-from 4 --user 1",
    );
    assert_has(&run.err, &["1 (200 likes, 32 dislikes"]);
}

/// The documents that `pinterest :- _$cats` covers, as `predict` writes their names.
fn cats(documents: &str, categories: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("documents.csv", documents).write("categories.csv", categories);
    let run = scratch.write("m.pl", "pinterest(u, 1, D) :- a_CxT(D, _$cats).").ok("predict m.pl .");
    let covered = run.rows().into_iter().filter(|row| row["verdict"] == "+");
    covered.map(|row| row["document"]).collect::<Vec<_>>().join(" ")
}

#[test]
fn cells_mean_what_pandas_and_r_meant() {
    let flat = "id,parent\ncats,\ndogs,NA\ncafé,\nit's,\n";
    let lists = r#"document,category
json,"[""caf\u00e9"",""cats""]"
numpy,['dogs' 'cats']
python,"[""it's"", 'caf\xe9', 'cats']"
iri,<http://e.example/dogs> <http://e.example/cats>
none,NA
"12"" single",cats
"#;
    assert_eq!(cats(lists, flat), r#"json numpy python iri "12"" single""#);
    let numbered = "id,parent,name\n1,,cats\n2,1.0,lynx\n3,,dogs\n";
    assert_eq!(cats("document,category\na,2.0\nb,3\n", numbered), "a");
    assert_eq!(cats("document,qualifier,category\na,NOT|enables,cats\nb,,cats\n", flat), "b");
}

#[test]
fn na_is_no_category_label_or_aspect() {
    let scratch = Scratch::new();
    scratch.write("documents.csv", "document,category\n1,cats\n2,NA\n3,NA\n").write(
        "feedback.csv",
        "document;label;aspect;weight\n1;1,0;NA;NA\n2.0;0,0;NA;1\n3;NA;NA;1\n",
    );
    assert_has(
        &scratch.ok("inspect .").out,
        &["\tcategories\t1\t", "\tlikes\t1\t", "\tdislikes\t1\t", "\taspects\t0\t"],
    );
}
