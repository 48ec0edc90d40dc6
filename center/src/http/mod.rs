//! Routes, and the keys that open them.

mod cluster;
mod connections;
mod extract;
mod files;
mod fleet;
mod games;
mod keys;
mod matches;
mod openapi;
mod orders;
mod passes;
mod probes;
mod problem;
mod results;
mod strangers;
mod tls;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{Next, from_fn_with_state, map_response_with_state};
use axum::response::Response;
use axum::routing::get;
use tickwarden_api::Key;
use tokio::net::TcpListener;
use utoipa_axum::router::OpenApiRouter;

use crate::error::{Error, Result};
use crate::service::Service;
pub use probes::Probes;
use strangers::Visitor;
pub(crate) use tls::Tls;

type Shared = State<Arc<Service>>;
type Routes = OpenApiRouter<Arc<Service>>;

/// Serves until the service is told to stop.
pub(crate) async fn serve(listener: TcpListener, tls: Option<Tls>, service: Arc<Service>) {
    let keyed = [
        matches::routes(),
        orders::routes(),
        results::routes(),
        games::routes(),
        keys::routes(),
        fleet::routes(),
    ];
    let keyed = keyed.into_iter().fold(Routes::new(), Routes::merge);
    let (keyed, keyed_paths) = keyed
        .route_layer(from_fn_with_state(Arc::clone(&service), require_api_key))
        .split_for_parts();
    let (by_pass, pass_paths) = passes::routes().split_for_parts();
    let (open, open_paths) = probes::routes().split_for_parts();
    let document = openapi::document(keyed_paths, pass_paths, open_paths).to_string();
    let router = Router::new()
        .route("/openapi.json", get(async move || ([(CONTENT_TYPE, "application/json")], document)))
        .merge(keyed.merge(by_pass).merge(open))
        .merge(
            cluster::routes()
                .route_layer(from_fn_with_state(Arc::clone(&service), require_cluster_key)),
        );
    let router = with_fallbacks(router).layer(map_response_with_state(Arc::clone(&service), count));
    let (most, stopping) = (service.config.max_connections, service.stopping.clone());
    connections::serve(listener, tls, router.with_state(service), most, stopping).await;
}

fn with_fallbacks<S: Clone + Send + Sync + 'static>(router: Router<S>) -> Router<S> {
    let router = router.fallback(async || Error::NotFound("there is no such route".into()));
    router.method_not_allowed_fallback(async || Error::WrongMethod)
}

async fn count(State(service): Shared, response: Response) -> Response {
    service.meters.responses.get_or_create(&[("status", response.status().as_u16())]).inc();
    response
}

fn shows(request: &Request, key: &Key) -> bool {
    let is_right = extract::bearer(request.headers()).is_some_and(|offered| key.matches(offered));
    request
        .extensions()
        .get::<Visitor>()
        .filter(|_| is_right)
        .inspect(|visitor| visitor.strike_off());
    is_right
}

/// This and the next run before any of the body is read.
async fn require_api_key(State(service): Shared, request: Request, next: Next) -> Result<Response> {
    let may_read = service.config.read_key.as_ref().is_some_and(|key| shows(&request, key));
    if shows(&request, &service.config.api_key) || (may_read && request.method().is_safe()) {
        return Ok(next.run(request).await);
    }
    Err(if may_read { Error::ReadOnly } else { Error::Unauthorized("API key") })
}

async fn require_cluster_key(
    State(service): Shared,
    request: Request,
    next: Next,
) -> Result<Response> {
    match shows(&request, &service.config.cluster_key) {
        true => Ok(next.run(request).await),
        false => Err(Error::Unauthorized("cluster key")),
    }
}
