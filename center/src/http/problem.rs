use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tickwarden_api::Problem;

use crate::error::Error;

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, extra) = match &self {
            Self::Invalid(_) => (StatusCode::BAD_REQUEST, None),
            Self::Unauthorized(_) => {
                (StatusCode::UNAUTHORIZED, Some((header::WWW_AUTHENTICATE, "Bearer")))
            }
            Self::NotFound(_) => (StatusCode::NOT_FOUND, None),
            Self::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, None),
            Self::TimedOut => (StatusCode::REQUEST_TIMEOUT, None),
            Self::Conflict(_) => (StatusCode::CONFLICT, None),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, None),
            Self::Unavailable(_) => {
                (StatusCode::SERVICE_UNAVAILABLE, Some((header::RETRY_AFTER, "5")))
            }
            Self::Store(_) => (StatusCode::INTERNAL_SERVER_ERROR, None),
        };
        let (detail, field) = match self {
            Self::Invalid(invalid) => (invalid.to_string(), invalid.field),
            Self::Store(error) => {
                tracing::error!(%error, "a request failed");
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
