//! Serves the site's files, under a policy that lets no text become code.

use std::sync::Arc;

use axum::Router;
use axum::http::header::*;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tickwarden_proto::sha256;

use super::Service;

/// Battle servers come and go, and a ticket names other centers, so a page may connect to any host.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    img-src 'self'; connect-src 'self' http: https: ws: wss:; base-uri 'none'; form-action 'none'; \
    frame-src 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

/// The page in which a game's drawing script runs, as a worker.
const DRAWING_PAGE: &str = "drawing.html";
/// That page has an origin of its own, and so none of the site's storage. It may load nothing at all.
const DRAWING_POLICY: &str = "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; \
    style-src 'unsafe-inline'; worker-src blob:; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'self'";

pub(super) fn routes(files: &'static [(&'static str, &'static [u8])]) -> Router<Arc<Service>> {
    files.iter().fold(Router::new(), |router, &(name, content)| {
        let path = if name == "index.html" { "/".into() } else { format!("/{name}") };
        let tag = format!("\"{}\"", hex::encode(&sha256(content)[..16]));
        router.route(&path, get(async move |asked: HeaderMap| send(name, content, &tag, &asked)))
    })
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}

/// A browser asks every time whether its copy is still good, so an upgrade shows at once.
fn send(name: &str, content: &'static [u8], tag: &str, asked: &HeaderMap) -> Response {
    let headers = [
        (CONTENT_TYPE, content_type(name)),
        (CONTENT_SECURITY_POLICY, if name == DRAWING_PAGE { DRAWING_POLICY } else { POLICY }),
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-cache"),
        (ETAG, tag),
    ];
    match asked.get(IF_NONE_MATCH).is_some_and(|held| held == tag) {
        true => (StatusCode::NOT_MODIFIED, headers).into_response(),
        false => (headers, content).into_response(),
    }
}
