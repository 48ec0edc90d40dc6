//! The routes for load balancers and monitors, which take no key.

use std::io;
use std::net::SocketAddr;

use axum::Router;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use tickwarden_proto::limits::MAX_PROBE_CONNECTIONS;
use tickwarden_service::{Error, Result};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;
use utoipa_axum::routes;

use super::{Routes, Shared, connections, with_fallbacks};
use crate::Metrics;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(healthz)).routes(routes!(readyz))
}

/// Whether the center answers
#[utoipa::path(get, path = "/healthz", responses((status = 200, description = "It does", body = String)))]
async fn healthz() -> &'static str {
    "ok\n"
}

/// Whether the center can serve
#[utoipa::path(get, path = "/readyz", responses(
    (status = 200, description = "It can", body = String),
    (status = 503, description = "It cannot write to its store, or is stopping"),
))]
async fn readyz(State(service): Shared) -> Result<&'static str> {
    verdict(service.why_not_ready())
}

fn verdict(why_not: Option<&str>) -> Result<&'static str> {
    why_not.map_or(Ok("ok\n"), |why| Err(Error::Unavailable(why.into())))
}

/// `/healthz`, `/readyz` and `/metrics` on a port of their own, for a process with any roles.
/// Dropping it stops it.
pub struct Probes {
    address: SocketAddr,
    _runtime: Runtime,
}

impl Probes {
    /// Starts to serve.
    ///
    /// # Errors
    /// The address or a thread was not to be had.
    pub fn start(
        listen: SocketAddr,
        metrics: Metrics,
        why_not_ready: impl Fn() -> Option<&'static str> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let why_not_ready = std::sync::Arc::new(why_not_ready);
        let router = Router::new()
            .route("/healthz", get(healthz))
            .route("/readyz", get(async move || verdict(why_not_ready())))
            .route(
                "/metrics",
                get(async move || ([(CONTENT_TYPE, Metrics::CONTENT_TYPE)], metrics.text())),
            );
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("probes")
            .enable_all()
            .build()?;
        let listener = runtime.block_on(TcpListener::bind(listen))?;
        let (address, never) = (listener.local_addr()?, CancellationToken::new());
        runtime.spawn(connections::serve(
            listener,
            None,
            with_fallbacks(router),
            MAX_PROBE_CONNECTIONS,
            never,
        ));
        Ok(Self { address, _runtime: runtime })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}
