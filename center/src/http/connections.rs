//! Accepts connections, with the bounds on their number and time that `axum::serve` does not set.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tickwarden_api::Certificate;
use tickwarden_proto::limits::{HANDSHAKE_TIMEOUT, HTTP_CONNECTION_LIFETIME, HTTP_TIMEOUT};
use tokio::io;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

use super::strangers::{Strangers, Visitor};

/// How long a stopping center waits for the requests in hand.
const STOP_GRACE: Duration = Duration::from_secs(3);
/// How long what a client still sends is thrown away, before its connection is closed.
const LINGER: Duration = Duration::from_secs(2);

/// The other end of a request's connection.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub(super) SocketAddr);

/// Of the `most` connections, half are kept for those who show a key.
pub(super) async fn serve(
    mut listener: TcpListener,
    mut tls: Option<Certificate>,
    router: Router,
    most: u32,
    stopping: CancellationToken,
) {
    let (slots, mut strangers) =
        (Arc::new(Semaphore::new(most as usize)), Strangers::new(most as usize / 2));
    let accept = async {
        while let Ok(slot) = Arc::clone(&slots).acquire_owned().await {
            let (stream, from) = Listener::accept(&mut listener).await;
            let visitor = strangers.admit();
            let connection = carry(
                stream,
                Peer(from),
                tls.as_mut().map(|tls| tls.current().into()),
                router.clone(),
                visitor.clone(),
                stopping.clone(),
            );
            tokio::spawn(async move {
                visitor.turned_out.run_until_cancelled(connection).await;
                visitor.strike_off();
                drop(slot);
            });
        }
    };
    stopping.run_until_cancelled(accept).await;
    drop(listener);
    let _ = timeout(STOP_GRACE, slots.acquire_many(most)).await;
}

/// A connection that fails is its client's trouble, so its errors are dropped.
async fn carry(
    stream: TcpStream,
    peer: Peer,
    tls: Option<TlsAcceptor>,
    router: Router,
    visitor: Visitor,
    stopping: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    let mut stream = match tls {
        None => Either::Left(stream),
        Some(tls) => match timeout(HANDSHAKE_TIMEOUT, tls.accept(stream)).await {
            Ok(Ok(stream)) => Either::Right(stream),
            _ => return,
        },
    };
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HTTP_TIMEOUT);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(visitor.clone());
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    {
        let mut connection = pin!(http.serve_connection(TokioIo::new(&mut stream), service));
        let served = stopping
            .run_until_cancelled(timeout(HTTP_CONNECTION_LIFETIME, connection.as_mut()))
            .await;
        if !matches!(served, Some(Ok(_))) {
            connection.as_mut().graceful_shutdown();
            let _ = timeout(HTTP_TIMEOUT, connection).await;
            return;
        }
    }
    // Closing on unread bytes resets the connection. A client that is still sending a body which
    // was refused would then see a broken pipe, and not the answer.
    stopping.run_until_cancelled(timeout(LINGER, io::copy(&mut stream, &mut io::sink()))).await;
}
