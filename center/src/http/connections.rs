//! Accepts connections, with the bounds on their number and time that `axum::serve` does not set.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tickwarden_proto::limits::{HTTP_CONNECTION_LIFETIME, HTTP_TIMEOUT, MAX_HTTP_CONNECTIONS};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// How long a stopping center waits for the requests in hand.
const STOP_GRACE: Duration = Duration::from_secs(3);

pub(super) async fn serve(mut listener: TcpListener, router: Router, stopping: CancellationToken) {
    let slots = Arc::new(Semaphore::new(MAX_HTTP_CONNECTIONS));
    let accept = async {
        while let Ok(slot) = Arc::clone(&slots).acquire_owned().await {
            let (stream, _) = Listener::accept(&mut listener).await;
            let connection = carry(stream, router.clone(), stopping.clone());
            tokio::spawn(async move {
                connection.await;
                drop(slot);
            });
        }
    };
    stopping.run_until_cancelled(accept).await;
    drop(listener);
    let _ = timeout(STOP_GRACE, slots.acquire_many(MAX_HTTP_CONNECTIONS as u32)).await;
}

/// A connection that fails is its client's trouble, so its errors are dropped.
async fn carry(stream: TcpStream, router: Router, stopping: CancellationToken) {
    let _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HTTP_TIMEOUT);
    let mut connection =
        pin!(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    let served =
        stopping.run_until_cancelled(timeout(HTTP_CONNECTION_LIFETIME, connection.as_mut())).await;
    if !matches!(served, Some(Ok(_))) {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(HTTP_TIMEOUT, connection).await;
    }
}
