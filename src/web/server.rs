//! Serves the editor to one browser on this machine.

use std::net::TcpListener;
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::Value;

use super::{Session, session::Action};

const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Shared = State<Arc<Mutex<Session>>>;

#[derive(Deserialize)]
struct Order {
    user: String,
    revision: usize,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
struct Search {
    user: String,
    query: String,
}

/// Answers until the process ends.
pub fn serve(listener: TcpListener, session: Session) -> std::io::Result<()> {
    let file = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    let router = Router::new()
        .route("/", file("text/html; charset=utf-8", include_str!("editor.html")))
        .route("/editor.css", file("text/css; charset=utf-8", include_str!("editor.css")))
        .route("/editor.js", file("text/javascript; charset=utf-8", include_str!("editor.js")))
        .route("/outline", post(outline))
        .route("/act", post(act))
        .route("/find", post(find))
        .layer(from_fn_with_state(listener.local_addr()?.port(), guard))
        .with_state(Arc::new(Mutex::new(session)));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}

/// Any web page can have a browser send requests here, under its own origin or under a host name
/// that it points at the loopback address.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_own(request.headers(), port) {
        return (StatusCode::FORBIDDEN, "The editor answers only its own page.").into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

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

async fn act(
    State(session): Shared,
    Json(Order { user, revision, action }): Json<Order>,
) -> Response {
    let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
    let before = session.model_of(&user);
    match session.perform(&user, revision, action) {
        Ok(()) => Json(session.state(&user, &before)).into_response(),
        Err(error) => (StatusCode::CONFLICT, format!("{error:#}")).into_response(),
    }
}

async fn find(State(session): Shared, Json(Search { user, query }): Json<Search>) -> Json<Value> {
    Json(session.lock().unwrap_or_else(PoisonError::into_inner).find(&user, &query))
}
