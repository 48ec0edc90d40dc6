//! TLS handshakes, on a thread of their own. Anyone can ask for one, and each costs a
//! signature and may read the disk, which must not hold up a frame.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use tickwarden_api::{Certificate, TlsFiles};
use tokio::net::TcpStream;
use tokio::runtime::{Handle, Runtime};
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

#[derive(Clone)]
pub(crate) struct Handshakes {
    thread: Handle,
    certificate: Arc<Mutex<Certificate>>,
}

impl Handshakes {
    /// They go on until the runtime is dropped.
    pub(crate) fn start(files: TlsFiles) -> io::Result<(Self, Runtime)> {
        let certificate = Arc::new(Certificate::load(files).map_err(io::Error::other)?.into());
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).thread_name("handshakes").build()?;
        Ok((Self { thread: runtime.handle().clone(), certificate }, runtime))
    }

    /// Dropping this future gives the handshake up.
    pub(super) async fn accept(self, socket: TcpStream) -> Option<Box<TlsStream<TcpStream>>> {
        let Self { thread, certificate } = self;
        let handshake = async move {
            let config = certificate.lock().unwrap_or_else(PoisonError::into_inner).current();
            TlsAcceptor::from(config).accept(socket).await.map(Box::new)
        };
        let mut task = JoinSet::new();
        task.spawn_on(handshake, &thread);
        task.join_next().await?.ok()?.ok()
    }
}
