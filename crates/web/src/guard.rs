//! Keeping other web sites out. Any page that the user visits can send requests to this machine.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use crate::refusal::Refusal;

const RESPONSE_HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The next release's scripts must not meet this one's from a cache.
    (header::CACHE_CONTROL, "no-cache"),
];

/// The names that this server answers to. A foreign name that resolves to this machine would make
/// its owner's pages count as ours (DNS rebinding).
pub(crate) struct Hosts {
    listening: IpAddr,
    names: Vec<String>,
}

impl Hosts {
    pub(crate) fn new(listening: IpAddr, mut names: Vec<String>) -> Self {
        names.push("localhost".to_owned());
        Self { listening, names }
    }

    /// Any port will do, since a tunnel may change it.
    fn include(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        let name = authority.host().trim_matches(['[', ']']);
        let is_ours = |ip: IpAddr| {
            ip.is_loopback() || ip == self.listening || self.listening.is_unspecified()
        };
        name.parse().is_ok_and(is_ours) || self.names.iter().any(|n| n.eq_ignore_ascii_case(name))
    }
}

pub(crate) async fn check(
    State(hosts): State<Arc<Hosts>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let headers = request.headers();
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("");
    if !hosts.include(host) {
        let advice = "use the address that `flipside serve` printed, or give it --allow-host";
        let message = format!("this server does not answer to the name {host:?}: {advice}");
        return Err(Refusal::new(StatusCode::FORBIDDEN, message));
    }
    let is_own = |origin: &HeaderValue| {
        let parts = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        parts.is_some_and(|(_, origin)| origin.eq_ignore_ascii_case(host))
    };
    if !headers.get_all(header::ORIGIN).iter().all(is_own) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "other sites may not use this server"));
    }
    let mut response = next.run(request).await;
    for (name, value) in RESPONSE_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn a_server_for_all_answers_to_addresses_and_only_to_named_hosts() {
        let hosts = Hosts::new(Ipv4Addr::UNSPECIFIED.into(), vec!["lab.example".to_owned()]);
        assert!(["192.0.2.7:80", "[::1]:80", "LAB.example"].iter().all(|h| hosts.include(h)));
        assert!(!["other.example", "a@localhost", ""].iter().any(|host| hosts.include(host)));
    }
}
