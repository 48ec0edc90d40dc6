use axum::body::Body;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use crate::store::Download;

/// Streams one of the store's files.
pub(super) fn send(Download { len, body }: Download) -> Response {
    let headers =
        [(CONTENT_TYPE, "application/octet-stream".to_owned()), (CONTENT_LENGTH, len.to_string())];
    (headers, Body::from_stream(body)).into_response()
}
