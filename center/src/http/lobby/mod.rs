//! The lobby's routes. Anybody can call them, so they are throttled, and wait their turn for the
//! store.

mod browsing;
mod caller;
mod playing;
mod signing_in;

use axum::http::HeaderValue;
use axum::http::header::CACHE_CONTROL;
use axum::middleware::map_response;
use axum::response::Response;

use super::Routes;

/// Those that need no session.
pub(super) fn open_routes() -> Routes {
    signing_in::routes().route_layer(map_response(keep_private))
}

pub(super) fn routes() -> Routes {
    playing::routes().merge(browsing::routes()).route_layer(map_response(keep_private))
}

/// An answer may hold a session or a ticket.
async fn keep_private(mut response: Response) -> Response {
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
