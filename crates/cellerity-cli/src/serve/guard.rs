//! Keeping other web sites out.
//!
//! Any page that the user visits can send requests to a loopback port. `Origin` gives such a page away.
//! If it has pointed its own name at this machine, so that it counts as the same origin, `Host` does.

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The page may load and run only its own files, and no other page may frame or embed them.
const POLICY: &str = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

pub(super) async fn guard(request: Request, next: Next) -> Response {
    let mut response = match refusal(request.headers()) {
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

/// With any port, since an SSH tunnel can change it.
fn is_loopback(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
