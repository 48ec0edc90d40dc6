use axum::body::Body;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use crate::store::Download;

pub(super) const REPLAY: &str = "application/octet-stream";
pub(super) const BUILD: &str = "application/wasm";

/// Streams one of the store's files.
pub(super) fn send(Download { len, body }: Download, content_type: &'static str) -> Response {
    let headers = [(CONTENT_TYPE, content_type.to_owned()), (CONTENT_LENGTH, len.to_string())];
    (headers, Body::from_stream(body)).into_response()
}
