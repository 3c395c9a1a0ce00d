//! Where tokens may be sent.

use std::{fmt, str::FromStr, time::Duration};

use url::{Host, Url};

use super::Service;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EndpointError {
    #[error("it is not an http or https URL")]
    NotHttp,
    #[error("plain HTTP is allowed on loopback only; use https")]
    Unencrypted,
    #[error("it must be an origin, such as https://example.com, with no path, query or user")]
    NotAnOrigin,
}

/// An origin that is either HTTPS or on this machine. It displays without a trailing slash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint(Url);

impl Endpoint {
    pub fn is_https(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        is_loopback(&self.0)
    }

    pub fn url(&self) -> &Url {
        &self.0
    }
}

impl FromStr for Endpoint {
    type Err = EndpointError;

    fn from_str(text: &str) -> Result<Self, EndpointError> {
        let url = require_private(text)?;
        let is_origin = url.as_str() == format!("{}/", url.origin().ascii_serialization());
        if is_origin {
            Ok(Self(url))
        } else {
            Err(EndpointError::NotAnOrigin)
        }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

/// Parses a URL to which a secret can be sent without others reading it.
pub(crate) fn require_private(text: &str) -> Result<Url, EndpointError> {
    let url = Url::parse(text).map_err(|_| EndpointError::NotHttp)?;
    match url.scheme() {
        "https" => Ok(url),
        "http" if is_loopback(&url) => Ok(url),
        "http" => Err(EndpointError::Unencrypted),
        _ => Err(EndpointError::NotHttp),
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[derive(Clone, Debug)]
pub struct Endpoints {
    pub compute: Endpoint,
    pub resource_manager: Endpoint,
    pub monitoring: Endpoint,
}

impl Endpoints {
    /// For a simulator, which serves every API.
    pub fn all_at(origin: Endpoint) -> Self {
        Self {
            compute: origin.clone(),
            resource_manager: origin.clone(),
            monitoring: origin,
        }
    }

    pub(crate) fn of(&self, service: Service) -> &Endpoint {
        match service {
            Service::Compute => &self.compute,
            Service::ResourceManager => &self.resource_manager,
            Service::Monitoring => &self.monitoring,
        }
    }
}

/// HTTP clients that never follow a redirect, and never send loopback traffic to a proxy.
#[derive(Clone)]
pub(crate) struct Http {
    remote: reqwest::Client,
    loopback: reqwest::Client,
}

impl Http {
    pub fn new() -> reqwest::Result<Self> {
        let builder = || {
            reqwest::Client::builder()
                // Google compresses only for a user agent that has "gzip" in it.
                .user_agent(concat!("berth/", env!("CARGO_PKG_VERSION"), " (gzip)"))
                .redirect(reqwest::redirect::Policy::none())
                .connect_timeout(Duration::from_secs(5))
                // An idle HTTP/1 connection keeps a buffer as large as the replies that it read.
                .pool_max_idle_per_host(64)
        };
        Ok(Self {
            remote: builder().build()?,
            loopback: builder().no_proxy().build()?,
        })
    }

    /// The client that uses no proxy.
    pub fn direct(&self) -> &reqwest::Client {
        &self.loopback
    }

    pub fn for_url(&self, url: &Url) -> &reqwest::Client {
        if is_loopback(url) {
            &self.loopback
        } else {
            &self.remote
        }
    }
}
