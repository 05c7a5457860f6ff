//! Where the site is reached, and from where, which a reverse proxy changes.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use actix_web::HttpRequest;
use serde::Serialize;
use url::Url;

pub struct PublicAddress {
    url: Option<Url>,
    trusted_proxies: Vec<IpAddr>,
}

/// A sign that a page was not reached as the operator said it would be. It names its message.
#[derive(Clone, Copy, Serialize)]
pub enum Mismatch {
    /// A proxy stands in front, and there is no public URL.
    #[serde(rename = "address-unset")]
    Unset,
    #[serde(rename = "address-differs")]
    Differs,
}

pub fn parse_public_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("expected an address such as https://quiz.example.org")?;
    if url.path() != "/" || url.query().is_some() {
        return Err("loopquiz needs a host name of its own, and cannot live under a path");
    }
    Ok(url)
}

fn header<'a>(request: &'a HttpRequest, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

/// The host that the browser asked for.
fn host(request: &HttpRequest) -> Option<&str> {
    header(request, "X-Forwarded-Host").or(header(request, "Host"))
}

impl PublicAddress {
    /// With a public URL, a proxy on this machine is trusted without being named.
    pub fn new(url: Option<Url>, mut trusted_proxies: Vec<IpAddr>) -> Self {
        if url.is_some() && trusted_proxies.is_empty() {
            trusted_proxies = vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
        }
        Self {
            url,
            trusted_proxies,
        }
    }

    pub fn origin(&self) -> Option<String> {
        self.url
            .as_ref()
            .map(|url| url.origin().ascii_serialization())
    }

    pub fn is_secure(&self) -> bool {
        self.url.as_ref().is_some_and(|url| url.scheme() == "https")
    }

    /// What links start with.
    pub(super) fn origin_for(&self, request: &HttpRequest) -> String {
        let as_reached = || format!("http://{}", header(request, "Host").unwrap_or("localhost"));
        self.origin().unwrap_or_else(as_reached)
    }

    /// The client's address. Each proxy adds the address that it saw to the end of a list, and what
    /// stands before those can be forged.
    pub(super) fn client(&self, request: &HttpRequest) -> IpAddr {
        let peer = request.peer_addr().map(|peer| peer.ip().to_canonical());
        let mut client = peer.unwrap_or(Ipv4Addr::UNSPECIFIED.into());
        let lists = request
            .headers()
            .get_all("X-Forwarded-For")
            .filter_map(|list| list.to_str().ok());
        let hops: Vec<&str> = lists.flat_map(|list| list.split(',')).collect();
        for hop in hops.into_iter().rev() {
            match hop.trim().parse::<IpAddr>() {
                Ok(address) if self.trusted_proxies.contains(&client) => {
                    client = address.to_canonical()
                }
                _ => break,
            }
        }
        match client {
            // One IPv6 subscriber has a whole /64.
            IpAddr::V6(address) if !address.is_loopback() => {
                Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()
            }
            other => other,
        }
    }

    /// Whether the browser says that another site sent this request.
    pub(super) fn is_cross_site(&self, request: &HttpRequest) -> bool {
        header(request, "Sec-Fetch-Site") == Some("cross-site")
    }

    /// Whether anything suggests that another site sent it. Older browsers, and all over plain HTTP,
    /// tell that only by `Origin`, which a proxy that hides the host can make look foreign.
    pub(super) fn may_be_cross_site(&self, request: &HttpRequest) -> bool {
        if let Some(site) = header(request, "Sec-Fetch-Site") {
            return site != "same-origin" && site != "none";
        }
        let Some(origin) = header(request, "Origin") else {
            return false;
        };
        let origins_host = origin.split_once("://").map(|(_, host)| host);
        origins_host != host(request) && Some(origin) != self.origin().as_deref()
    }

    pub(super) fn mismatch(&self, request: &HttpRequest) -> Option<Mismatch> {
        let scheme = header(request, "X-Forwarded-Proto");
        let Some(url) = &self.url else {
            let is_proxied = scheme.is_some() || header(request, "X-Forwarded-For").is_some();
            return is_proxied.then_some(Mismatch::Unset);
        };
        let reached = Url::parse(&format!(
            "{}://{}",
            scheme.unwrap_or(url.scheme()),
            host(request)?
        ));
        let is_same = reached.is_ok_and(|reached| reached.origin() == url.origin());
        (!is_same).then_some(Mismatch::Differs)
    }
}
