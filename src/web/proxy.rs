//! Which proxy the environment names for an address, by the rules of curl.

use ureq::Proxy;
use url::{Host, Url};

/// A variable that names no usable proxy is an error, since going round it could give the user away.
pub(super) fn proxy_for(url: &Url) -> Result<Option<Proxy>, String> {
    let named = variable(&format!("{}_proxy", url.scheme())).or_else(|| variable("all_proxy"));
    let Some((name, address)) = named.filter(|_| !is_exempt(url)) else {
        return Ok(None);
    };
    // The address may hold a password, so the message leaves it out.
    let proxy = Proxy::new(&address).map_err(|_| format!("{name} names no HTTP or SOCKS proxy"))?;
    // An HTTP proxy would read a query that need not leave this machine.
    Ok((!is_loopback(url) || address.to_lowercase().starts_with("socks")).then_some(proxy))
}

/// Its name as it is set, in lower case or else in upper, and its value.
fn variable(name: &str) -> Option<(String, String)> {
    [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
        let value = std::env::var_os(&name).filter(|value| !value.is_empty())?;
        Some((name, value.to_string_lossy().trim().to_owned()))
    })
}

fn is_exempt(url: &Url) -> bool {
    let bare = |host: &str| host.trim_matches([' ', '[', ']', '.']).to_lowercase();
    let host = bare(url.host_str().unwrap_or_default());
    variable("no_proxy").is_some_and(|(_, list)| {
        let mut entries = list.split(',').map(bare);
        entries.any(|own| own == "*" || own == host || host.ends_with(&format!(".{own}")))
    })
}

fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.to_canonical().is_loopback(),
    })
}
