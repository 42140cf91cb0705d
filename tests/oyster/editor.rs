//! The editor's server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};
use ureq::Agent;

use crate::support::{Daemon, Scratch, assert_has, root};

const FEEDBACK: &str =
    "Votes\r\ndocument;user;label;comment\r\nd001;ann;-;\"a; b\"\r\nlost;ann;+;kept\r\nd002;ann;+;";

pub struct Editor {
    pub scratch: Scratch,
    pub address: String,
    _server: Daemon,
}

impl Editor {
    pub fn start(scratch: Scratch, data: &str) -> Self {
        let mut command = scratch.command(&format!("edit m.pl {data}"));
        let mut server = Daemon(command.stderr(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(server.0.stderr.take().unwrap()).lines().map(Result::unwrap);
        let address = lines.find_map(|line| line.strip_prefix("The editor is at ").map(Into::into));
        Self { scratch, address: address.unwrap(), _server: server }
    }

    /// On a copy of the starter dataset in `d`, with further rows of documents, and its model.
    pub fn on_library(documents: &str) -> Self {
        let scratch = Scratch::new();
        scratch.ok("example d");
        scratch.write("d/documents.tsv", scratch.read("d/documents.tsv") + documents);
        scratch.ok("learn d --check off -o m.pl");
        Self::start(scratch, "d")
    }

    fn with_own_feedback() -> Self {
        let scratch = Scratch::new();
        scratch.write("m.pl", "bias(ann, -1.0).").write("f.csv", FEEDBACK);
        Self::start(scratch, "fixtures/library --feedback f.csv")
    }

    fn send(&self, path: &str, user: &str, mut body: Value) -> Value {
        body["user"] = user.into();
        post(&format!("{}{path}", self.address), &body)
    }

    /// The state after an action by a page that is up to date.
    fn act_as(&self, user: &str, action: &str, mut details: Value) -> Value {
        let shown = self.send("act", user, json!({ "action": "show", "version": 0 }));
        (details["action"], details["version"]) = (action.into(), shown["version"].clone());
        self.send("act", user, details)
    }

    #[track_caller]
    fn act(&self, action: &str, details: Value) -> Value {
        let state = self.act_as("ann", action, details);
        assert_eq!(state["error"], Value::Null);
        state
    }

    fn mark(&self, label: &str, liked: bool) {
        let outline = self.send("outline", "", json!({}));
        let mut categories = outline["categories"].as_array().unwrap().iter();
        let category = categories.position(|own| own["label"] == label).unwrap();
        self.act("mark", json!({ "category": category, "liked": liked }));
    }

    /// Saves, and has `predict` give ann's verdict on each document.
    fn verdicts(&self) -> Vec<(String, bool)> {
        self.act("save", json!({}));
        let run = self.scratch.ok("predict m.pl d --user ann");
        run.rows().iter().map(|row| (row["document"].to_owned(), row["verdict"] == "+")).collect()
    }
}

pub fn post(url: &str, body: &Value) -> Value {
    let agent: Agent =
        Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
    let text = agent.post(url).send_json(body).unwrap().body_mut().read_to_string().unwrap();
    serde_json::from_str(&text).unwrap_or(text.into())
}

#[test]
fn only_the_printed_address_is_answered() {
    let [editor, other] = [(); 2].map(|()| Editor::with_own_feedback());
    let [(own, token), (_, stale)] =
        [&editor, &other].map(|each| each.address["http://".len()..].split_once('/').unwrap());
    for (token, headers, status) in [
        (token, format!("Host: {own}\r\nOrigin: http://{own}"), "200"),
        ("", format!("Host: {own}"), "403"),
        (stale, format!("Host: {own}"), "403"),
        (token, format!("Host: {own}\r\nOrigin: http://other.example"), "403"),
        (token, format!("Host: {own}\r\nOrigin: null"), "403"),
        (token, format!("Host: {}", own.replace("127.0.0.1", "other.example")), "403"),
    ] {
        let (mut stream, mut answer) = (TcpStream::connect(own).unwrap(), String::new());
        let request =
            format!("POST /{token}outline HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert_eq!(&answer[9..12], status, "{token} {headers}");
    }
    let stranger = editor.send("act", "an", json!({ "action": "show", "version": 0 }));
    assert_has(stranger.as_str().unwrap(), &["nearest known is 'ann'"]);
}

#[test]
fn rating_changes_one_cell_or_adds_one_row_and_can_be_undone_after_saving() {
    let editor = Editor::with_own_feedback();
    for document in ["d001", "d002", "d003"] {
        editor.act("rate", json!({ "document": document, "liked": true }));
    }
    let stale = editor.send("act", "ann", json!({ "action": "save", "version": 0 }));
    assert_has(stale["error"].as_str().unwrap(), &["another window"]);
    assert_eq!(editor.act("save", json!({}))["isSaved"], true);
    let expected = FEEDBACK.replace("d001;ann;-", "d001;ann;+") + "\r\nd003;ann;+;\r\n";
    assert_eq!(editor.scratch.read("f.csv"), expected);

    for action in ["undo", "undo", "undo", "redo", "undo", "save"] {
        editor.act(action, json!({}));
    }
    assert_eq!(editor.scratch.read("f.csv"), FEEDBACK);
}

#[test]
fn a_rating_that_says_the_same_stays_as_it_is() {
    let table = "\u{feff}user,document,label,weight,aspect\nann,d001,5,3,pets\nann,d002,5,2,work\n";
    let scratch = Scratch::new();
    scratch.write("m.pl", "bias(ann, -1.0).").write("f.csv", table);
    let editor = Editor::start(scratch, "fixtures/library --feedback f.csv --positive-from 4");
    editor.act("rate", json!({ "document": "d001", "liked": true }));
    editor.act("rate", json!({ "document": "d002", "liked": false }));
    editor.act("save", json!({}));
    assert_eq!(editor.scratch.read("f.csv"), table.replace("d002,5", "d002,3"));
}

#[test]
fn saving_keeps_comments_and_all_that_was_not_changed() {
    let model = "% Mine.\r\npinterest(ann,a,X):-a_CxT(X,_$chess). % Since May.\r\n\r\n\
        pinterest(ann, b, D) :- /* why */ a_CxT(D, _$diving).\r\n\r\n\
        % Ben's.\r\npinterest(ben, 1, D) :- a_CxT(D, _$any([chess, diving])).\r\n";
    let scratch = Scratch::new();
    scratch.write("m.pl", model);
    let editor = Editor::start(scratch, "fixtures/library");
    let clause = editor.act("show", json!({}))["clauses"][1]["id"].take();
    editor.act("pin", json!({ "clause": clause, "pinned": true }));
    editor.act("save", json!({}));
    let saved = editor.scratch.read("m.pl");
    let [first, _, last] = model.split("\r\n\r\n").collect::<Vec<_>>()[..] else { panic!() };
    assert_has(&saved, &[first, last, "/* why */\r\npinterest(ann, b, D)", "    pinned,\r\n"]);
    assert_eq!(editor.scratch.ok("clauses m.pl fixtures/library").rows().len(), 3);
}

#[test]
fn a_change_on_disk_is_never_overwritten_and_the_work_can_go_elsewhere() {
    for changed in ["m.pl", "f.csv"] {
        let editor = Editor::with_own_feedback();
        editor.act("rate", json!({ "document": "d003", "liked": true }));
        editor.mark("chess", true);
        editor.scratch.write(changed, editor.scratch.read(changed) + "\n");
        let files = || ["m.pl", "f.csv"].map(|name| editor.scratch.read(name));
        let (before, refused) = (files(), editor.act_as("ann", "save", json!({})));
        assert_has(refused["error"].as_str().unwrap(), &[changed, "changed on disk"]);
        assert_eq!(refused["isBlocked"], true);

        assert_eq!(editor.act("save_copy", json!({}))["isSaved"], true);
        assert_eq!(files(), before);
        assert_has(&editor.scratch.read("m-copy1.pl"), &["_$chess"]);
        assert_has(&editor.scratch.read("f-copy1.csv"), &["d003;ann;+"]);
    }
}

#[test]
fn a_clause_is_deleted_once_and_each_user_undoes_only_their_own() {
    let editor = Editor::on_library("");
    let clauses = editor.act("show", json!({}))["clauses"].take();
    let delete = json!({ "clause": clauses[0]["id"] });
    let fewer = editor.act("delete", delete.clone())["clauses"].take();
    for user in ["ann", "ben"] {
        assert!(editor.act_as(user, "delete", delete.clone())["error"].is_string());
    }
    assert!(editor.act_as("ben", "undo", json!({}))["error"].is_string());
    assert_eq!(editor.act("show", json!({}))["clauses"], fewer);
    let restored = editor.act("undo", json!({}));
    assert_eq!((&restored["clauses"], &restored["isSaved"]), (&clauses, &json!(true)));
}

#[test]
fn a_mark_holds_through_relearning_and_moves_nothing_else() {
    let editor = Editor::on_library("");
    let documents = std::fs::read_to_string(root().join("fixtures/library/documents.tsv")).unwrap();
    let is_about = |name: &str, topic: &str| {
        let rows = crate::support::rows(&documents);
        rows.iter().any(|row| row["document"] == name && row["category"].contains(topic))
    };
    let mut expected = editor.verdicts();
    let bias = editor.act("show", json!({}))["bias"].as_f64().unwrap();
    for (category, liked) in [("diving", false), ("wreck diving", true)] {
        editor.mark(category, liked);
        expected.iter_mut().filter(|own| is_about(&own.0, category)).for_each(|own| own.1 = liked);
        assert_eq!(editor.verdicts(), expected);
        let state = editor.act("relearn", json!({}));
        assert_has(
            state["message"].as_str().unwrap(),
            &["set aside", if liked { "labels" } else { "18" }],
        );
        assert!((state["bias"].as_f64().unwrap() - bias).abs() < 0.1);
        assert_eq!(editor.verdicts(), expected);
    }
}
