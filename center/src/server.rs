use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use tickwarden_api::Key;
use tickwarden_proto::limits::SPECTATOR_READS;
use tickwarden_proto::random_bytes;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::record::UnixMs;
use crate::service::Service;
use crate::store::Store;
use crate::sweep::{self, Sweeper};
use crate::watch::SealedLogs;
use crate::{StoreError, http, keys, results};

/// Writers take turns, so more threads than this would only queue.
const STORE_THREADS: usize = 8;

/// How a center is set up.
#[derive(Clone, Debug)]
pub struct Config {
    /// The folder of its store.
    pub data: PathBuf,
    /// Where it serves HTTP.
    pub listen: SocketAddr,
    /// Where spectators reach it. Without this, a ticket has the host that it was asked for at.
    pub public_url: Option<String>,
    /// How many HTTP connections it keeps open, from 2 up.
    pub max_connections: u32,
    /// Opens the match routes.
    pub api_key: Key,
    /// Opens the routes for battle and check servers.
    pub cluster_key: Key,
    /// The games that need no publishing, oldest version first.
    pub games: Vec<Game>,
    /// Says why a check server could not run a build. The center itself hosts no game.
    pub inspect_build: fn(&[u8]) -> Result<(), String>,
}

/// One version of a game that comes with the center.
#[derive(Clone, Debug)]
pub struct Game {
    /// `name@version`.
    pub id: String,
    /// Its build.
    pub build: &'static [u8],
    /// The identity of that.
    pub build_sha256: [u8; 32],
}

/// Why a center did not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// Its store would not open.
    #[error("cannot open {}: {}", .0.display(), .1)]
    Store(PathBuf, StoreError),
    /// Its address or a thread was not to be had.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
}

/// A running center. Dropping it answers the requests in hand and stops it.
pub struct Center {
    address: SocketAddr,
    stopping: CancellationToken,
    thread: Option<JoinHandle<()>>,
}

impl Center {
    /// Opens the store and starts to serve, on threads of its own.
    ///
    /// # Errors
    /// See [`StartError`].
    pub fn start(config: Config) -> Result<Self, StartError> {
        let store =
            open_store(&config).map_err(|error| StartError::Store(config.data.clone(), error))?;
        let listen = config.listen;
        let service = Service {
            config,
            store,
            listening_since: UnixMs::now(),
            stopping: CancellationToken::new(),
            inspections: Semaphore::new(1).into(),
            spectator_reads: Semaphore::new(SPECTATOR_READS).into(),
            sealed_logs: SealedLogs::new(),
        };
        Self::spawn(Arc::new(service)).map_err(|error| StartError::Listen(listen, error))
    }

    fn spawn(service: Arc<Service>) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_name("center")
            .max_blocking_threads(STORE_THREADS)
            .enable_all()
            .build()?;
        let listener = runtime.block_on(TcpListener::bind(service.config.listen))?;
        let (address, stopping) = (listener.local_addr()?, service.stopping.clone());
        let run = move || {
            let sweeping = runtime.spawn(keep_sweeping(Arc::clone(&service)));
            let counting = runtime.spawn(keep_counting(Arc::clone(&service)));
            let serving = http::serve(listener, service);
            let _ = runtime.block_on(async { tokio::join!(serving, sweeping, counting) });
        };
        Ok(Self {
            address,
            stopping,
            thread: Some(thread::Builder::new().name("center".into()).spawn(run)?),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Center {
    fn drop(&mut self) {
        self.stopping.cancel();
        if let Some(Err(_)) = self.thread.take().map(JoinHandle::join) {
            tracing::error!("the center's thread panicked");
        }
    }
}

fn open_store(config: &Config) -> Result<Store, StoreError> {
    let store = Store::open(&config.data)?;
    store.write(|store| keys::make_first(store, UnixMs::now(), random_bytes()))?;
    // Once stored, a build outlasts the release that brought it.
    for game in &config.games {
        if !store.builds.path(&hex::encode(game.build_sha256)).exists() {
            store.builds.add(game.build)?;
        }
    }
    Ok(store)
}

/// Counts the claims of each match as soon as its room has closed.
async fn keep_counting(service: Arc<Service>) {
    while !service.stopping.is_cancelled() {
        let round = service.wait_for(sweep::INTERVAL, |service, now| {
            results::count_claims(&service.store, now).map(|()| None::<()>)
        });
        if let Err(error) = round.await {
            tracing::error!(%error, "claims could not be counted");
            service.stopping.run_until_cancelled(tokio::time::sleep(sweep::INTERVAL)).await;
        }
    }
}

async fn keep_sweeping(service: Arc<Service>) {
    let mut sweeper = Sweeper::new(service.listening_since);
    while service.stopping.run_until_cancelled(tokio::time::sleep(sweep::INTERVAL)).await.is_some()
    {
        if let Err(error) =
            tokio::task::block_in_place(|| sweeper.run(&service.store, UnixMs::now()))
        {
            tracing::error!(%error, "the sweep failed");
        }
    }
}
