//! What speaks HTTP: the editor's server, and the client for SearXNG.

mod action;
mod draft;
mod proxy;
mod searx;
mod server;
mod session;
mod storage;
mod view;
mod words;

pub use searx::Searx;
pub use server::Server;
pub use session::Session;
pub use storage::Storage;
