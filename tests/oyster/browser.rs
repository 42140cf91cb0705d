//! The editor's page in a real browser.

use serde_json::{Value, json};
use ureq::Agent;

use crate::editor::{Editor, post};
use crate::support::{Daemon, Scratch, assert_has, eventually};

const ENTER: char = '\u{e007}';
const SELECT_ALL: &str = "\u{e009}a\u{e000}";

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
        eventually(|| self.evaluate("document.body.dataset.busy") == "false");
        assert_eq!(self.text("error"), "");
    }

    fn text(&self, id: &str) -> String {
        self.evaluate(&format!("document.getElementById('{id}').textContent"))
            .as_str()
            .unwrap()
            .into()
    }

    /// Clicks some elements at once, so that each but the first is clicked while a request is pending.
    fn hurry(&self, selectors: &[&str]) {
        let each = "map(own => document.querySelector(own)).forEach(own => own.click())";
        self.evaluate(&format!("{}.{each}", json!(selectors)));
    }

    fn count(&self, selector: &str) -> Value {
        self.evaluate(&format!("document.querySelectorAll('{selector}').length"))
    }

    fn element(&self, selector: &str) -> Value {
        self.call("element", json!({ "using": "css selector", "value": selector }))
    }

    /// With time between the clicks for the page to change.
    fn double_click(&self, selector: &str) {
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|own| json!({ "type": own, "button": 0 }));
        let aim =
            json!({ "type": "pointerMove", "origin": self.element(selector), "x": 0, "y": 0 });
        let actions = json!([aim, down, up, { "type": "pause", "duration": 100 }, down, up]);
        self.call(
            "actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
        self.settle();
    }

    /// Clicks an element or, with keys, types into it.
    fn touch(&self, selector: &str, keys: &str) {
        let found = self.element(selector);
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
    let editor = Editor::on_library("odd\t\tchess\t<img src=x> gambits\n");
    let (browser, labels) =
        (Browser::open(&editor.scratch, &editor.address), editor.scratch.read("d/feedback.tsv"));
    assert_has(&browser.text("tree"), &["+ (−) diving", "(+) user modeling"]);
    assert_has(&browser.text("clauses"), &["Against documents of type shop about diving"]);

    browser.touch("#filter", "ches");
    browser.touch("[title='Like chess']", "");
    assert_has(&browser.text("changed"), &["<img src=x> gambits", "the bias", "in all"]);
    assert_eq!(browser.evaluate("document.images.length"), 0);
    for (menu, choice, body) in [("lift", 1, "_$leisure"), ("narrow", 2, "_$cooking")] {
        browser.touch(&format!("#clauses > :last-child .{menu}"), "");
        browser.touch(&format!(".choices > :nth-child({choice}) button"), "");
        assert_has(&browser.text("clauses"), &[body]);
    }
    browser.double_click("#clauses .delete");
    assert_eq!(browser.count("#clauses > li"), 3);
    browser.touch("#undo", "");
    browser.touch("#clauses > :nth-child(2) .pin", "");
    assert_eq!(browser.evaluate("document.activeElement.textContent"), "Pinned");
    browser.touch("#inventions input", &format!("{SELECT_ALL}education{ENTER}"));

    browser.touch("#query", &format!("odd{ENTER}"));
    browser.touch("#found .rate-liked", "");
    browser.touch("#found .rate-disliked", "");
    browser.touch("#relearn", "");
    browser.touch("#save", "");
    let kept = [
        "invented(education",
        "_$cooking),\n    pinned",
        "_$diving),\n    pinned",
        "pinterest(ben",
    ];
    assert_has(&editor.scratch.read("m.pl"), &kept);
    assert_eq!(editor.scratch.read("d/feedback.tsv"), labels + "ann\todd\t-\n");
    editor.scratch.ok("check m.pl d");
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn actions_made_while_a_request_is_pending_all_reach_their_own_user() {
    let editor = Editor::on_library("");
    let browser = Browser::open(&editor.scratch, &editor.address);
    browser.touch("#query", &format!("d001{ENTER}"));
    let (mark, rate) = ("[title='Dislike diving']", "#found [aria-pressed=false]");
    browser.hurry(&[mark, "#relearn", rate, "#save"]);
    let turn = "Object.assign(document.getElementById('user'), { value: 'ben' }).onchange()";
    let left =
        browser.evaluate(&format!("[{turn}, document.getElementById('clauses').textContent][1]"));
    assert_eq!(left, "");
    browser.settle();

    assert_has(&browser.text("clauses"), &["information retrieval"]);
    assert!(!browser.text("clauses").contains("diving"));
    assert_eq!(browser.evaluate("location.search"), "?user=ben");
    assert_has(&editor.scratch.read("m.pl"), &["ninterest(ann, marked, D)"]);
    assert_has(&editor.scratch.read("d/feedback.tsv"), &["ann\td001\t-"]);
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn every_document_that_changed_can_be_reached_and_rated() {
    let editor = Editor::on_library("");
    let browser = Browser::open(&editor.scratch, &editor.address);
    browser.touch("[title='Like computing']", "");
    let changed: usize = browser.text("changed-count").trim_matches(['(', ')']).parse().unwrap();
    assert!(changed > 50);
    browser.touch("#changed .rate-liked", "");
    while browser.evaluate("document.getElementById('changed-more').hidden") == false {
        browser.touch("#changed-more", "");
    }
    assert_eq!(browser.count("#changed > li"), changed);

    browser.touch("#filter", "in");
    assert_has(
        browser.evaluate("document.querySelector('#tree .shade').textContent").as_str().unwrap(),
        &[" in"],
    );
}
