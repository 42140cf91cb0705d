//! The JSON interface of SearXNG and searx.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use url::Url;

use super::proxy::proxy_for;
use crate::formats::parse_results;
use crate::retrieval::{Engine, Hit, Query};

pub struct Searx {
    url: Url,
    agent: Agent,
    /// The engines behind it that failed, each with the reason.
    unresponsive: Mutex<BTreeSet<String>>,
}

impl Searx {
    /// SearXNG's limiter allows four JSON requests an hour, and the plain query may follow these.
    pub const QUERIES: usize = 3;

    /// `address` is the instance's, with or without `/search`.
    pub fn new(address: &str, timeout: Duration) -> Result<Self, String> {
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| {
            format!("an engine is 'local' or an http or https address, not '{address}'")
        })?;
        url.set_path(&format!(
            "{}/search",
            url.path().trim_end_matches('/').trim_end_matches("/search")
        ));
        // A redirect would take the query to a server that the user did not name.
        let agent = Agent::config_builder()
            .proxy(proxy_for(&url)?)
            .user_agent(concat!("oyster/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(timeout))
            .max_redirects(0)
            .http_status_as_error(false);
        Ok(Self { url, agent: agent.build().into(), unresponsive: Mutex::default() })
    }

    /// The engines behind it that have failed, so that their results are missing.
    pub fn unresponsive(&self) -> BTreeSet<String> {
        self.unresponsive.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Engine for Searx {
    /// Without a password or a token that the address may have.
    fn name(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    fn search(&self, query: &Query) -> Result<Vec<Hit>, String> {
        let request =
            self.agent.get(self.url.as_str()).query("q", query.to_string()).query("format", "json");
        // The limiter turns away a request that accepts no HTML, or names no language.
        let request = request
            .header("Accept", "application/json, text/html;q=0.1")
            .header("Accept-Language", "*");
        let mut response = request.call().map_err(|error| match self.agent.config().proxy() {
            Some(proxy) => format!("{error}, by way of the proxy at {}", proxy.host()),
            None => error.to_string(),
        })?;
        match response.status().as_u16() {
            200 => {}
            403 => {
                return Err(
                    "status 403; SearXNG must have json among the formats in its settings".into()
                );
            }
            429 => {
                return Err("status 429; SearXNG's limiter allows four JSON requests an hour, \
                            except from the addresses in its pass_ip"
                    .into());
            }
            status => return Err(format!("status {status}")),
        }
        let json = response.body_mut().read_to_string().map_err(|error| error.to_string())?;
        let answer: Value = serde_json::from_str(&json).unwrap_or_default();
        let failed = answer["unresponsive_engines"].as_array().into_iter().flatten().map(|own| {
            let [engine, reason] = [0, 1].map(|part| own[part].as_str().unwrap_or_default());
            format!("{engine:.80} ({reason:.80})").replace(char::is_control, " ")
        });
        self.unresponsive.lock().unwrap_or_else(PoisonError::into_inner).extend(failed);
        parse_results(&json).map_err(|error| format!("its answer is not SearXNG's JSON: {error}"))
    }
}
