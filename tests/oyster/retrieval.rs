//! Classifying text, bootstrapping from links, and searching.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use itertools::Itertools;

use crate::support::{Daemon, Run, Scratch, assert_has};

fn column<'a>(run: &'a Run, name: &str) -> Vec<&'a str> {
    run.rows().iter().map(|row| row[name]).collect()
}

/// Two users for whom "jaguar" means different things.
fn jaguars() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "d/categories.tsv",
        "category,parent,keywords\ncars,,engine\ncats,,!wildlife\ntax,,\n",
    );
    scratch.write(
        "d/documents.tsv",
        "document,category,title\ncar,cars,Jaguar XJ\ncat,cats,Jaguars at night\nform,tax,A form\n",
    );
    scratch.write("m.pl", "pinterest(driver, 1, D) :- a_CxT(D, _$cars).\npinterest(driver, 2, D) :- a_CxT(D, _$tax).\n\
        pinterest(keeper, 1, D) :- a_CxT(D, _$cats).");
    scratch
}

/// A server that gives every request this answer.
fn mock(status: u16, body: &'static str) -> String {
    serving(move |_| (status, body))
}

/// A server that answers by the head of each request, which it gets in lower case.
fn serving(mut answer: impl FnMut(&str) -> (u16, &'static str) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let (status, body) =
                answer(&lines.take_while(|own| !own.is_empty()).join("\n").to_lowercase());
            _ = write!(
                stream,
                "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
        }
    });
    format!("http://{address}")
}

#[test]
fn untrained_it_goes_by_labels_and_keywords() {
    let scratch = Scratch::new();
    let run = scratch.ok("classify fixtures/texts fixtures/library --untrained");
    assert_has(
        &run.out,
        &["trees.txt\tlecture_notes\tdecision trees\t0.9", "wrecks.html\t\twreck diving\t0.9"],
    );
    assert!(!run.out.contains("cave diving"));
    scratch
        .write("documents.tsv", &run.out)
        .ok("inspect --documents documents.tsv --categories fixtures/library/categories.tsv");
}

#[test]
fn trained_it_knows_words_that_the_taxonomy_lacks() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "id,title,abstract\nx,Gear and offers,for cave diving\n");
    let types = ["", "--untrained"]
        .map(|flag| scratch.ok(&format!("classify t.csv fixtures/library {flag}")));
    assert_eq!(types.each_ref().map(|run| column(run, "type")[0]), ["shop", ""]);
    scratch.write("t.csv", "id,title\nx,My first perceptron\n");
    assert_has(&scratch.ok("classify t.csv fixtures/library").out, &["neural networks"]);
}

#[test]
fn links_become_likes_by_their_texts_tags_and_folders() {
    let scratch = Scratch::new();
    let export = "<!DOCTYPE NETSCAPE-Bookmark-file-1><H1>Bookmarks</H1><DL><p>\
        <DT><A HREF='place:sort=8'>Most visited planning</A>\
        <DT><A HREF='https://www.mozilla.org/en-US/firefox/central/'>Getting started with SQL</A>\
        <DT><H3>Chess</H3><DD>A note<DL><p><DT><A HREF='https://me:secret@a.example/'>One</A></DL><p>\
        <DT><A HREF='https://b.example/' TAGS='regatta,x'>Two</A><DT><A HREF='https://c.example/'>Recipes</A></DL>";
    let homepage = "<nav><a href='https://x.example/'>SQL</a></nav><a href='cv.html'>Planning</a><h2>Chess</h2>\
        <ul><li><a href='https://a.example/'>One</a></ul><h2>More</h2>\
        <ul><li><a href='https://b.example/'>Two</a>, a regatta<li><a href='https://c.example/'>Recipes</a></ul>";
    for (name, html) in [("export", export), ("homepage", homepage)] {
        scratch.write("links.html", html).ok(&format!(
            "bootstrap links.html --categories fixtures/library/categories.tsv -o {name}"
        ));
        assert_eq!(
            scratch.read(&format!("{name}/documents.tsv")),
            "document\ttype\tcategory\ttitle\nhttps://a.example/\t\tchess\tOne\n\
             https://b.example/\t\tsailing\tTwo\nhttps://c.example/\t\tcooking\tRecipes\n"
        );
        assert_has(&scratch.ok(&format!("learn {name}")).err, &["3 likes"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_bookmarks_and_a_published_taxonomy_rank_new_documents() {
    let scratch = Scratch::new();
    let new = "url,title\nhttps://a.example,Accounting for religion\nhttps://b.example,Testing PHP and Python\n";
    for browser in ["firefox", "chromium"] {
        let taxonomy = "--categories ../shared/taxonomies/trove-classifiers.txt";
        scratch.ok(&format!(
            "bootstrap ../shared/bookmarks/{browser}.html {taxonomy} --user me -o {browser}"
        ));
        assert!(
            !scratch
                .read(&format!("{browser}/documents.tsv"))
                .contains("mozilla.org/en-US/firefox")
        );
        scratch.ok(&format!("learn {browser} -o m.pl"));
        let run = scratch
            .write("new.csv", new)
            .ok(&format!("search m.pl {browser} --user me --results new.csv --filter"));
        assert_eq!(column(&run, "document"), ["https://b.example"], "{}", scratch.read("m.pl"));
    }
}

#[test]
fn jaguar_means_different_things_for_different_users() {
    let scratch = jaguars();
    for (user, query, order) in
        [("driver", "jaguar engine", ["car", "cat"]), ("keeper", "jaguar wildlife", ["cat", "car"])]
    {
        let line = format!("search m.pl d --user {user} --query !jaguar");
        assert_eq!(column(&scratch.ok(&format!("{line} --print-queries")), "query"), [query]);
        let run = scratch.ok(&line);
        assert_eq!(column(&run, "document"), order);
        assert_eq!(column(&run, "reason"), [&format!("+2 _${}s", order[0]), "no clause covers it"]);
    }
    let unknown = scratch.ok("search m.pl d --user driver --query lease --print-queries");
    assert_eq!(column(&unknown, "query"), ["lease engine", "lease tax"]);
}

#[test]
fn bad_engines_do_not_spoil_the_rest_and_duplicates_merge() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let engines = [
        format!("http://{}", silent.local_addr().unwrap()),
        mock(403, ""),
        mock(200, "<html>"),
        mock(200, r#"{"results": []}"#),
        mock(
            200,
            r#"{"results": [{"url": "http://www.a.example/x/?utm_source=1", "title": "Cars"}, {"url": "http://b.example", "title": "Wildlife", "content": null}]}"#,
        ),
        mock(
            200,
            r#"{"results": [{"title": "No address"}, {"url": "https://a.example/x#top", "title": "Cars"}]}"#,
        ),
    ];
    let (scratch, line) =
        (jaguars(), "search m.pl d --user keeper --query jaguar --timeout 3 --engine");
    let run = scratch.ok(&format!("{line} {}", engines.join(" --engine ")));
    assert_eq!(column(&run, "title"), ["Wildlife", "Cars"]);
    assert_eq!(column(&run, "engines")[1], engines[4..].join(" "));
    assert_has(&run.err, &["timeout", "json among the formats", "not SearXNG's JSON"]);
    scratch.refuses(&format!("{line} {}", engines[1]), &["no engine answered"]);
}

#[test]
fn a_search_stays_within_the_limiter_and_reports_engines_that_failed() {
    let mut requests = 0;
    let engine = serving(move |head| {
        requests += 1;
        let is_welcome =
            ["text/html", "accept-language: ", "gzip"].iter().all(|own| head.contains(own));
        let answer = r#"{"results": [], "unresponsive_engines": [["books", "timeout"]]}"#;
        if is_welcome && requests <= 4 { (200, answer) } else { (429, "") }
    });
    let clauses = ["chess", "diving", "cooking", "sailing", "planning"]
        .map(|own| format!("pinterest(u, {own}, D) :- a_CxT(D, _${own}).\n"));
    let (scratch, line) = (
        Scratch::new(),
        format!("search m.pl fixtures/library --user u --query zzz --engine {engine}"),
    );
    let notes = scratch.write("m.pl", clauses.concat()).ok(&line).err;
    assert!(notes.contains("no results from books (timeout)") && !notes.contains("429"), "{notes}");
    scratch.refuses(&line, &["429", "four JSON requests an hour"]);
}

#[test]
fn a_proxy_is_used_as_its_variable_says_or_the_search_fails() {
    let answer = r#"{"results": [{"url": "http://a.example", "title": "Cars"}]}"#;
    let (scratch, engine, refusing) = (jaguars(), mock(200, answer), mock(502, ""));
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let socks = format!("socks5://{closed}");
    for (variables, succeeds) in [
        (&[("HTTPS_PROXY", &*refusing)][..], true),
        (&[("http_proxy", &refusing)], true),
        (&[("ALL_PROXY", &socks)], false),
        (&[("ALL_PROXY", &socks), ("no_proxy", "example.org, 127.0.0.1")], true),
        (&[("all_proxy", "gopher://me:secret@127.0.0.1")], false),
    ] {
        let mut command = scratch
            .command(&format!("search m.pl d --user keeper --query jaguar --engine {engine}"));
        let run = Run::of(command.env_clear().envs(variables.iter().copied()));
        assert_eq!(run.status == Some(0), succeeds, "{variables:?}: {}", run.err);
        assert!(
            succeeds || run.err.contains("proxy") && !run.err.contains("secret"),
            "{}",
            run.err
        );
    }
}

#[test]
fn no_password_reaches_the_dataset_or_a_note() {
    let links = [
        ("https://me:hunter2@a.example/", "https://me:hunter2@a.example/ chess"),
        ("https://b.example/?id=7&Password=hunter2", "chess, log in with hunter2"),
        ("https://c.example/#access_token=hunter2", "chess (password: hunter2)"),
        ("https://d.example/?next=ftp%3A%2F%2Fme%3Ahunter2%40x.example", "chess"),
        ("https://e.example/a;jsessionid=hunter2", "chess e.example/?api_key=hunter2"),
        ("ftp://me:hunter2@f.example/", "chess"),
        ("https://g.example/?monkey=1", "Chess: a secret history"),
    ];
    let scratch = Scratch::new();
    scratch
        .write("l.html", links.map(|(url, title)| format!("<a href='{url}'>{title}</a>")).concat());
    let notes =
        scratch.ok("bootstrap l.html --categories fixtures/library/categories.tsv -o d").err;
    let written = notes + &scratch.read("d/documents.tsv") + &scratch.read("d/feedback.tsv");
    assert!(!written.contains("hunter2"), "{written}");
    assert_has(
        &written,
        &["6 of 6", "b.example/?id=7\t", "?monkey=1\t", "Chess: a secret history"],
    );
}

#[test]
#[ignore = "needs Debian's searx"]
fn a_real_searx_gets_the_refined_query() {
    let scratch = jaguars();
    let (_server, address) = Daemon::listening(|port| {
        // The one engine is offline, and answers with the words that it was asked.
        let settings = format!(
            "general: {{debug: false, instance_name: test}}\nbrand: {{}}\nlocales: {{en: English}}\n\
             search: {{safe_search: 0, autocomplete: '', default_lang: '', ban_time_on_fail: 0, max_ban_time_on_fail: 0}}\n\
             server: {{port: {port}, bind_address: 127.0.0.1, secret_key: test, base_url: false, image_proxy: false}}\n\
             ui: {{static_path: /usr/share/python3-searx/static, templates_path: /usr/share/python3-searx/templates, \
             default_theme: oscar, default_locale: ''}}\noutgoing: {{request_timeout: 30.0}}\n\
             doi_resolvers: {{none: ''}}\ndefault_doi_resolver: none\n\
             engines:\n- {{name: echo, engine: sqlite, shortcut: e, categories: general, database: ':memory:', \
             query_str: \"select 'http://a.example/' as url, :query as title, '' as content\"}}\n"
        );
        let mut command = scratch.write("settings.yml", settings).program("searx-run");
        command.env("SEARX_SETTINGS_PATH", scratch.path("settings.yml"));
        command
    });
    let run = scratch.ok(&format!("search m.pl d --user keeper --query jaguar --engine {address}"));
    assert_eq!(
        (column(&run, "title"), column(&run, "verdict")),
        (vec!["jaguar wildlife"], vec!["+"])
    );
}
