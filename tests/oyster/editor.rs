//! The editor's server, and its page in a real browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use ureq::Agent;

use crate::support::{Daemon, Scratch, assert_has, eventually};

const FEEDBACK: &str =
    "Votes\r\ndocument;user;label;comment\r\nd001;ann;-;\"a; b\"\r\nlost;ann;+;kept\r\nd002;ann;+;";

struct Editor {
    scratch: Scratch,
    address: String,
    _server: Daemon,
}

impl Editor {
    fn start(scratch: Scratch, data: &str) -> Self {
        let (_server, address) =
            Daemon::listening(|port| scratch.command(&format!("edit m.pl {data} --port {port}")));
        Self { scratch, address, _server }
    }

    fn with_own_feedback() -> Self {
        let scratch = Scratch::new();
        scratch.write("m.pl", "bias(ann, -1.0).").write("f.csv", FEEDBACK);
        Self::start(scratch, "fixtures/library --feedback f.csv")
    }

    /// The state, or the message.
    fn act(&self, revision: usize, mut order: Value) -> Value {
        (order["user"], order["revision"]) = ("ann".into(), revision.into());
        post(&format!("{}/act", self.address), &order)
    }
}

fn post(url: &str, body: &Value) -> Value {
    let agent: Agent =
        Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
    let text = agent.post(url).send_json(body).unwrap().body_mut().read_to_string().unwrap();
    serde_json::from_str(&text).unwrap_or(text.into())
}

#[test]
fn other_origins_and_hosts_are_refused() {
    let editor = Editor::with_own_feedback();
    let own = editor.address.trim_start_matches("http://");
    for (headers, status) in [
        (format!("Host: {own}\r\nOrigin: http://{own}"), "200"),
        (format!("Host: {own}\r\nOrigin: http://other.example"), "403"),
        (format!("Host: {own}\r\nOrigin: null"), "403"),
        (format!("Host: {}", own.replace("127.0.0.1", "other.example")), "403"),
    ] {
        let (mut stream, mut answer) = (TcpStream::connect(own).unwrap(), String::new());
        write!(stream, "POST /outline HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert_eq!(&answer[9..12], status, "{headers}");
    }
}

#[test]
fn saving_changes_only_the_rated_rows() {
    let editor = Editor::with_own_feedback();
    editor.act(0, json!({ "action": "rate", "document": "d001", "liked": true }));
    assert_has(editor.act(0, json!({ "action": "save" })).as_str().unwrap(), &["another window"]);
    assert_eq!(editor.act(1, json!({ "action": "save" }))["isSaved"], true);
    let expected =
        "Votes\r\ndocument;user;label;comment\r\nlost;ann;+;kept\r\nd002;ann;+;\r\nd001;ann;+;\r\n";
    assert_eq!(editor.scratch.read("f.csv"), expected);
}

#[test]
fn a_change_on_disk_is_never_overwritten() {
    for changed in ["m.pl", "f.csv"] {
        let editor = Editor::with_own_feedback();
        editor.act(0, json!({ "action": "rate", "document": "d003", "liked": true }));
        editor.scratch.write(changed, editor.scratch.read(changed) + "\n");
        let files = || ["m.pl", "f.csv"].map(|name| editor.scratch.read(name));
        let before = files();
        assert_has(
            editor.act(1, json!({ "action": "save" })).as_str().unwrap(),
            &[changed, "changed on disk"],
        );
        assert_eq!(files(), before);
    }
}

/// Headless Chromium, by the WebDriver protocol.
struct Browser {
    session: String,
    _driver: Daemon,
}

impl Browser {
    fn open(scratch: &Scratch, page: &str) -> Self {
        let (_driver, address) = Daemon::listening(|port| {
            let mut command = scratch.program("chromedriver");
            command.arg(format!("--port={port}"));
            command
        });
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
            "--window-size=1400,900",
        ];
        // Chromium's sandbox does not start as root.
        flags.extend(
            (scratch.program("id").arg("-u").output().unwrap().stdout == b"0\n")
                .then_some("--no-sandbox"),
        );
        let wishes = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": flags } } } });
        let id = post(&format!("{address}/session"), &wishes)["value"]["sessionId"].take();
        let browser =
            Self { session: format!("{address}/session/{}", id.as_str().unwrap()), _driver };
        browser.call("url", json!({ "url": page }));
        browser.settle();
        browser
    }

    fn call(&self, command: &str, body: Value) -> Value {
        let value = post(&format!("{}/{command}", self.session), &body)["value"].take();
        assert!(value.get("error").is_none(), "{command} {body}: {value}");
        value
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.call("execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    fn settle(&self) {
        eventually(|| self.evaluate("document.body.ariaBusy") == "false");
        assert_eq!(self.text("error"), "");
    }

    fn text(&self, id: &str) -> String {
        self.evaluate(&format!("document.getElementById('{id}').textContent"))
            .as_str()
            .unwrap()
            .into()
    }

    /// Clicks an element or, with keys, types into it.
    fn touch(&self, selector: &str, keys: &str) {
        let found = self.call("element", json!({ "using": "css selector", "value": selector }));
        let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.call(
            &format!("element/{element}/{}", if keys.is_empty() { "click" } else { "value" }),
            json!({ "text": keys }),
        );
        self.settle();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = Agent::from(Agent::config_builder().proxy(None).build()).delete(&self.session).call();
    }
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn a_model_is_edited_by_pointing() {
    const ENTER: char = '\u{e007}';
    let scratch = Scratch::new();
    let library = |name: &str| {
        std::fs::read_to_string(crate::support::root().join("fixtures/library").join(name)).unwrap()
    };
    ["categories.tsv", "types.tsv", "feedback.tsv"]
        .iter()
        .for_each(|name| _ = scratch.write(&format!("d/{name}"), library(name)));
    scratch
        .write("d/documents.tsv", library("documents.tsv") + "odd\t\tchess\t<img src=x> gambits\n")
        .ok("learn d -o m.pl");
    let editor = Editor::start(scratch, "d");
    let browser = Browser::open(&editor.scratch, &editor.address);
    assert_has(&browser.text("tree"), &["+ (−) diving", "(+) user modeling"]);

    browser.touch("#filter", "ches");
    browser.touch("[title='Like chess']", "");
    assert_has(&browser.text("changed"), &["<img src=x> gambits"]);
    assert_eq!(browser.evaluate("document.images.length"), 0);
    browser.touch("#lift-3 option:nth-child(2)", "");
    assert_has(&browser.text("clauses"), &["_$leisure"]);
    browser.touch("#narrow-3 option:nth-child(3)", "");
    assert_has(&browser.text("clauses"), &["_$cooking"]);
    browser.touch("#delete-3", "");
    browser.touch("#undo", "");
    browser.touch("#pin-1", "");
    browser.touch("#inventions input", &format!("\u{e009}a\u{e000}education{ENTER}"));

    assert_has(&browser.text("finding"), &["Worth rating"]);
    browser.touch("#found button", "");
    browser.touch("#query", &format!("gambit{ENTER}"));
    browser.touch("#found button:last-child", "");
    browser.touch("#relearn", "");
    browser.touch("#save", "");
    let model = editor.scratch.read("m.pl");
    assert_has(
        &model,
        &[
            "invented(education",
            "_$cooking),\n    pinned",
            "_$diving),\n    pinned",
            "pinterest(ben",
        ],
    );
    assert_eq!(
        editor
            .scratch
            .read("d/feedback.tsv")
            .strip_prefix(&library("feedback.tsv"))
            .unwrap()
            .lines()
            .count(),
        2
    );
    assert_has(&editor.scratch.read("d/feedback.tsv"), &["ann\todd\t-\n"]);
    editor.scratch.ok("check m.pl d");
}
