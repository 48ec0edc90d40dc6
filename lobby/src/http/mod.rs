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
use tickwarden_service::Runner;
use utoipa_axum::router::OpenApiRouter;

use crate::lobby::Lobby;

/// `None` while the lobby is off.
type Shared = Option<Runner<Lobby>>;
type Routes = OpenApiRouter<Shared>;

/// The routes that need no session, and those that do. With no `lobby`, each says that it is off.
pub fn routes<S>(lobby: Option<Runner<Lobby>>) -> (OpenApiRouter<S>, OpenApiRouter<S>) {
    let finish =
        |routes: Routes| routes.route_layer(map_response(keep_private)).with_state(lobby.clone());
    (finish(signing_in::routes()), finish(playing::routes().merge(browsing::routes())))
}

/// An answer may hold a session or a ticket.
async fn keep_private(mut response: Response) -> Response {
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
