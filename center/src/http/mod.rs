//! Routes, keys and bodies.

mod cluster;
mod connections;
mod files;
mod games;
mod keys;
mod matches;
mod problem;
mod strangers;
mod watch;

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::get;
use axum::{RequestPartsExt, Router};
use tickwarden_api::{Key, validate_id};
use tickwarden_proto::limits::HTTP_TIMEOUT;
use tokio::net::TcpListener;

use crate::error::{Error, Result};
use crate::service::Service;
use strangers::Visitor;

type Shared = State<Arc<Service>>;

/// Serves until the service is told to stop.
pub(crate) async fn serve(listener: TcpListener, service: Arc<Service>) {
    let (config, stopping) = (&service.config, service.stopping.clone());
    let guard = |key: &Key, name| from_fn_with_state((key.clone(), name), require_key);
    let public = matches::routes().merge(games::routes()).merge(keys::routes());
    let router = Router::new()
        .route("/healthz", get(async || "ok\n"))
        .merge(watch::routes())
        .merge(public.route_layer(guard(&config.api_key, "API key")))
        .merge(cluster::routes().route_layer(guard(&config.cluster_key, "cluster key")))
        .fallback(async || Error::NotFound("there is no such route".into()))
        .method_not_allowed_fallback(async || Error::WrongMethod);
    let most = config.max_connections;
    connections::serve(listener, router.with_state(service), most, stopping).await;
}

/// Runs before any of the body is read.
async fn require_key(
    State((key, name)): State<(Key, &'static str)>,
    request: Request,
    next: Next,
) -> Result<Response> {
    if !bearer(request.headers()).is_some_and(|offered| key.matches(offered)) {
        return Err(Error::Unauthorized(name));
    }
    request.extensions().get::<Visitor>().inspect(|visitor| visitor.strike_off());
    Ok(next.run(request).await)
}

fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, offered) =
        headers.get(AUTHORIZATION)?.as_bytes().split_at_checked("Bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"Bearer ").then(|| offered.trim_ascii())
}

/// The parameters in the path, each a valid id.
struct Ids<const N: usize>([String; N]);

impl<S: Sync, const N: usize> FromRequestParts<S> for Ids<N> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        // One that is not even UTF-8 fails the same check as an empty id.
        let unreadable = |_| Path(vec![("id".into(), String::new())]);
        let Path(found): Path<Vec<(String, String)>> =
            parts.extract().await.unwrap_or_else(unreadable);
        found.iter().try_for_each(|(name, id)| validate_id(name, id))?;
        let mut ids = found.into_iter().map(|(_, id)| id);
        Ok(Self(std::array::from_fn(|_| ids.next().unwrap_or_default())))
    }
}

async fn read_body(body: Body, limit: usize) -> Result<Bytes> {
    let bytes = tokio::time::timeout(HTTP_TIMEOUT, axum::body::to_bytes(body, limit)).await;
    bytes.map_err(|_| Error::TimedOut)?.map_err(|_| Error::TooLarge(limit))
}
