//! Keeping other users and other web sites out.
//!
//! Any account on the machine can reach a loopback port, so all but the pages' own files need the secret
//! in the printed address. It is never a cookie, which a browser would send to every other port too.
//!
//! Any page that the user visits can send requests there as well. `Origin` gives such a page away.
//! If it has pointed its own name at this machine, so that it counts as the same origin, `Host` does.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::{LATTICE_PATH, LIFE_PATH, SCRIPT_PATH};

/// `token=` and 192 random bits, as it stands in an address.
#[derive(Clone)]
pub(super) struct Secret(pub(super) Arc<str>);

impl Secret {
    pub(super) fn new() -> Result<Self> {
        let mut bytes = [0; 24];
        getrandom::fill(&mut bytes).context("cannot make a secret for the address")?;
        Ok(Secret(format!("token={}", data_encoding::HEXLOWER.encode(&bytes)).into()))
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let (path, query) = (request.uri().path(), request.uri().query().unwrap_or_default());
        let is_static = matches!(path, LIFE_PATH | LATTICE_PATH | SCRIPT_PATH);
        let is_given =
            query.split('&').any(|field| field.as_bytes().ct_eq(self.0.as_bytes()).into());
        (!is_static && !is_given)
            .then_some("This needs the secret in the address that Cellerity printed.\n")
    }
}

/// The page may load and run only its own files, and no other page may frame or embed them.
const POLICY: &str = "default-src 'self'; img-src data:; object-src 'none'; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

pub(super) async fn guard(State(secret): State<Secret>, request: Request, next: Next) -> Response {
    let mut response = match refusal(request.headers()).or_else(|| secret.refusal(&request)) {
        Some(cause) => (StatusCode::FORBIDDEN, cause).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(headers: &HeaderMap) -> Option<&'static str> {
    let hosts: Vec<_> = headers.get_all(header::HOST).iter().map(HeaderValue::to_str).collect();
    let host = match hosts[..] {
        [Ok(host)] if is_loopback(host) => host,
        _ => return Some("Cellerity answers only as 127.0.0.1 or localhost.\n"),
    };
    let mut origins = headers.get_all(header::ORIGIN).iter().peekable();
    // A browser always says where a WebSocket comes from.
    let is_missing = origins.peek().is_none() && headers.contains_key(header::UPGRADE);
    (is_missing || origins.any(|origin| *origin != format!("http://{host}")))
        .then_some("Cellerity answers only its own page.\n")
}

/// Any port will do, since an SSH tunnel can change it.
fn is_loopback(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
