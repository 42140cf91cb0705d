//! What speaks HTTP: the editor's server, and the client for SearXNG.

mod searx;
mod server;
mod session;
mod storage;
mod view;

pub use searx::Searx;
pub use server::serve;
pub use session::Session;
pub use storage::Storage;
