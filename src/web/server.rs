//! Serves the editor to whoever has its address, on this machine.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::Value;

use super::action::{Action, Revision};
use super::session::Session;

const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const REFUSAL: &str =
    "The editor answers only at the address that it printed when it was last started.";
/// The name, type and text of each file of the page.
const PAGE: [(&str, &str, &str); 7] = [
    ("", "html", include_str!("page/editor.html")),
    ("editor.css", "css", include_str!("page/editor.css")),
    ("editor.js", "javascript", include_str!("page/editor.js")),
    ("cards.js", "javascript", include_str!("page/cards.js")),
    ("dom.js", "javascript", include_str!("page/dom.js")),
    ("server.js", "javascript", include_str!("page/server.js")),
    ("tree.js", "javascript", include_str!("page/tree.js")),
];

type Shared = State<Arc<Mutex<Session>>>;

#[derive(Deserialize)]
struct Question {
    user: String,
    #[serde(flatten)]
    topic: Topic,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Topic {
    Find { query: String },
    Cards { documents: Vec<usize> },
    Choices { clause: String, revision: Revision },
}

#[derive(Deserialize)]
struct Order {
    user: String,
    version: usize,
    #[serde(flatten)]
    action: Action,
}

pub struct Server {
    listener: TcpListener,
    port: u16,
    /// Begins every path. Its random token keeps out other accounts on this machine.
    root: String,
}

impl Server {
    /// Port 0 is any free one.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (port, root) =
            (listener.local_addr()?.port(), format!("/{:032x}/", rand::random::<u128>()));
        Ok(Self { listener, port, root })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.root)
    }

    /// Answers until the process ends.
    pub fn serve(self, session: Session) -> io::Result<()> {
        let Self { listener, port, root } = self;
        let files = PAGE.into_iter().fold(Router::new(), |router, (name, kind, text)| {
            let headers = [(header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))];
            router.route(&format!("{root}{name}"), get(async move || (headers, text)))
        });
        let router = files
            .route(&format!("{root}outline"), post(outline))
            .route(&format!("{root}act"), post(act))
            .route(&format!("{root}ask"), post(ask))
            .layer(from_fn_with_state((port, root), guard))
            .with_state(Arc::new(Mutex::new(session)));
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
        })
    }
}

async fn guard(
    State((port, root)): State<(u16, String)>,
    request: Request,
    next: Next,
) -> Response {
    if !(request.uri().path().starts_with(&root) && is_own(request.headers(), port)) {
        return (StatusCode::FORBIDDEN, REFUSAL).into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    (headers, next.run(request).await).into_response()
}

/// Any web page can have a browser send requests here, under its own origin or under a host name
/// that it points at the loopback address.
fn is_own(headers: &HeaderMap, port: u16) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).filter(|host| {
        ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{port}"))
    });
    host.is_some()
        && text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == host)
}

async fn outline(State(session): Shared) -> Json<Value> {
    Json(session.lock().unwrap_or_else(PoisonError::into_inner).outline())
}

/// The state comes with an action that fails too, so the page never shows an old one.
async fn act(
    State(session): Shared,
    Json(Order { user, version, action }): Json<Order>,
) -> Response {
    let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
    respond(session.verify_user(&user).map_err(Into::into).map(|()| {
        let before = session.draft.model_of(&user);
        let outcome = session.perform(&user, version, action);
        let mut state = session.state(&user, &before);
        match outcome {
            Ok(message) => state["message"] = message.into(),
            Err(error) => state["error"] = format!("{error:#}").into(),
        }
        state
    }))
}

async fn ask(State(session): Shared, Json(Question { user, topic }): Json<Question>) -> Response {
    let session = session.lock().unwrap_or_else(PoisonError::into_inner);
    respond(match topic {
        Topic::Find { query } => Ok(session.find(&user, &query)),
        Topic::Cards { documents } => session.cards(&user, &documents),
        Topic::Choices { clause, revision } => session.choices(&user, &clause, revision),
    })
}

fn respond(answer: anyhow::Result<Value>) -> Response {
    answer.map(Json).map_err(|error| (StatusCode::NOT_FOUND, format!("{error:#}"))).into_response()
}
