//! The HTTP form of errors and of files.

use std::sync::atomic::{AtomicU64, Ordering};

use axum::Json;
use axum::body::Body;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tickwarden_api::Problem;
use tickwarden_store::{Download, StoreError};

use crate::{Error, clock};

/// Streams one of the store's files.
pub fn send_file(Download { len, body }: Download) -> Response {
    let headers =
        [(CONTENT_TYPE, "application/octet-stream".to_owned()), (CONTENT_LENGTH, len.to_string())];
    (headers, Body::from_stream(body)).into_response()
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, extra) = match &self {
            Self::Invalid(_) => (StatusCode::BAD_REQUEST, None),
            Self::Unauthorized(_) | Self::BadToken(_) => (
                StatusCode::UNAUTHORIZED,
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            ),
            Self::Forbidden(_) => (StatusCode::FORBIDDEN, None),
            Self::NotFound(_) => (StatusCode::NOT_FOUND, None),
            Self::Gone(_) => (StatusCode::GONE, None),
            Self::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, None),
            Self::TimedOut => (StatusCode::REQUEST_TIMEOUT, None),
            Self::Conflict(_) => (StatusCode::CONFLICT, None),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, None),
            Self::TooEarly(_) => (StatusCode::TOO_EARLY, None),
            &Self::TooOften(_, wait_s) => {
                (StatusCode::TOO_MANY_REQUESTS, Some((header::RETRY_AFTER, wait_s.into())))
            }
            Self::Store(error) if !error.is_temporary() => {
                (StatusCode::INTERNAL_SERVER_ERROR, None)
            }
            Self::Unavailable(_) | Self::Store(_) => {
                (StatusCode::SERVICE_UNAVAILABLE, Some((header::RETRY_AFTER, 5.into())))
            }
        };
        let (detail, mut field) = (self.for_strangers(), None);
        match self {
            Self::Invalid(invalid) => field = invalid.field,
            Self::Store(error) if status.is_server_error() => log_now_and_then(&error),
            _ => {}
        }
        let title = status.canonical_reason().unwrap_or_default().into();
        let mut response =
            (status, Json(Problem { status: status.as_u16(), title, detail, field }))
                .into_response();
        let kind = (header::CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        for (name, value) in extra.into_iter().chain([kind]) {
            response.headers_mut().insert(name, value);
        }
        response
    }
}

/// A store that is down fails every request, and must not flood the log.
fn log_now_and_then(error: &StoreError) {
    static LOGGED_IN_SECOND: AtomicU64 = AtomicU64::new(0);
    let second = clock::now().0 / 1000;
    if LOGGED_IN_SECOND.swap(second, Ordering::Relaxed) != second {
        tracing::error!(%error, "a request failed");
    }
}
