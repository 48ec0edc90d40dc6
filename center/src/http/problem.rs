use std::sync::atomic::{AtomicU64, Ordering};

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tickwarden_api::Problem;

use crate::StoreError;
use crate::error::Error;
use crate::record::UnixMs;

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, extra) = match &self {
            Self::Invalid(_) => (StatusCode::BAD_REQUEST, None),
            Self::Unauthorized(_) => {
                (StatusCode::UNAUTHORIZED, Some((header::WWW_AUTHENTICATE, "Bearer")))
            }
            Self::ReadOnly => (StatusCode::FORBIDDEN, None),
            Self::NotFound(_) | Self::Store(StoreError::Vanished) => (StatusCode::NOT_FOUND, None),
            Self::Gone(_) => (StatusCode::GONE, None),
            Self::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, None),
            Self::TimedOut => (StatusCode::REQUEST_TIMEOUT, None),
            Self::Conflict(_) => (StatusCode::CONFLICT, None),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, None),
            Self::Store(error) if !error.is_passing() => (StatusCode::INTERNAL_SERVER_ERROR, None),
            Self::Unavailable(_) | Self::Store(_) => {
                (StatusCode::SERVICE_UNAVAILABLE, Some((header::RETRY_AFTER, "5")))
            }
        };
        let (detail, field) = match self {
            Self::Invalid(invalid) => (invalid.to_string(), invalid.field),
            Self::Store(error) if status.is_server_error() => {
                log_now_and_then(&error);
                ("the store failed; the center's log says why".into(), None)
            }
            other => (other.to_string(), None),
        };
        let title = status.canonical_reason().unwrap_or_default().into();
        let mut response =
            (status, Json(Problem { status: status.as_u16(), title, detail, field }))
                .into_response();
        for (name, value) in
            extra.into_iter().chain([(header::CONTENT_TYPE, "application/problem+json")])
        {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }
}

/// A store that is down fails every request, and must not flood the log.
fn log_now_and_then(error: &StoreError) {
    static LOGGED_IN_SECOND: AtomicU64 = AtomicU64::new(0);
    let second = UnixMs::now().0 / 1000;
    if LOGGED_IN_SECOND.swap(second, Ordering::Relaxed) != second {
        tracing::error!(%error, "a request failed");
    }
}
