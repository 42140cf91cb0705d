//! The JSON interface of SearXNG and searx.

use std::time::Duration;

use ureq::Agent;
use url::Url;

use crate::formats::parse_results;
use crate::retrieval::{Engine, Hit, Query};

pub struct Searx {
    url: Url,
    agent: Agent,
}

impl Searx {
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
            .timeout_global(Some(timeout))
            .max_redirects(0)
            .http_status_as_error(false);
        Ok(Self { url, agent: agent.build().into() })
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
        let mut response = request.call().map_err(|error| error.to_string())?;
        match response.status().as_u16() {
            200 => {}
            403 => {
                return Err(
                    "status 403; SearXNG must have json among the formats in its settings".into()
                );
            }
            status => return Err(format!("status {status}")),
        }
        let json = response.body_mut().read_to_string().map_err(|error| error.to_string())?;
        parse_results(&json).map_err(|error| format!("its answer is not SearXNG's JSON: {error}"))
    }
}
