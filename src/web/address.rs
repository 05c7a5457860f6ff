//! Where the site is reached, and from where, which a reverse proxy changes.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use actix_web::HttpRequest;
use url::Url;

pub struct PublicAddress {
    url: Option<Url>,
    proxies: Vec<IpAddr>,
}

pub fn parse_public_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("expected an address such as https://quiz.example.org")?;
    if url.path() == "/" && url.query().is_none() {
        Ok(url)
    } else {
        Err("loopquiz needs a host name of its own, and cannot live under a path")
    }
}

fn header<'a>(request: &'a HttpRequest, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

impl PublicAddress {
    /// With a public URL, a proxy on this machine is trusted without being named.
    pub fn new(url: Option<Url>, mut proxies: Vec<IpAddr>) -> Self {
        if url.is_some() && proxies.is_empty() {
            proxies = vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
        }
        Self { url, proxies }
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
        self.origin()
            .unwrap_or_else(|| format!("http://{}", header(request, "Host").unwrap_or("localhost")))
    }

    /// Each proxy adds the address that it saw to the end of the list. What stands before those can be forged.
    pub(super) fn client(&self, request: &HttpRequest) -> IpAddr {
        let mut client = request
            .peer_addr()
            .map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| {
                peer.ip().to_canonical()
            });
        let lists = request
            .headers()
            .get_all("X-Forwarded-For")
            .filter_map(|list| list.to_str().ok());
        for hop in lists
            .flat_map(|list| list.split(','))
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            match hop.trim().parse::<IpAddr>() {
                Ok(address) if self.proxies.contains(&client) => client = address.to_canonical(),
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

    /// The id of a message, if the page was not reached as the operator said it would be.
    pub(super) fn mismatch(&self, request: &HttpRequest) -> Option<&'static str> {
        let scheme = header(request, "X-Forwarded-Proto");
        let Some(url) = &self.url else {
            return scheme
                .or(header(request, "X-Forwarded-For"))
                .map(|_| "address-unset");
        };
        let host = header(request, "X-Forwarded-Host").or(header(request, "Host"))?;
        let reached = Url::parse(&format!("{}://{host}", scheme.unwrap_or(url.scheme()))).ok();
        reached
            .is_none_or(|reached| reached.origin() != url.origin())
            .then_some("address-differs")
    }
}
