use std::path::Path;

use axum::body::Body;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use tokio_util::io::ReaderStream;

use crate::StoreError;
use crate::error::Result;

pub(super) const REPLAY: &str = "application/octet-stream";
pub(super) const BUILD: &str = "application/wasm";

/// Streams one of the store's files.
pub(super) async fn send(path: &Path, content_type: &'static str) -> Result<Response> {
    let file = tokio::fs::File::open(path).await.map_err(StoreError::from)?;
    let len = file.metadata().await.map_err(StoreError::from)?.len();
    let headers = [(CONTENT_TYPE, content_type.to_owned()), (CONTENT_LENGTH, len.to_string())];
    Ok((headers, Body::from_stream(ReaderStream::new(file))).into_response())
}
