use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use tickwarden_api::Certificate;
use tickwarden_proto::limits::STORE_THREADS;
use tickwarden_proto::random_bytes;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::record::UnixMs;
use crate::service::Service;
use crate::store::Store;
use crate::{Config, Location, StoreError, chores, games, http, keys, lobby, rebuild};

/// Why a center did not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// Its store would not open.
    #[error("cannot open {0:?}: {1}")]
    Store(Location, StoreError),
    /// Its certificate or its key is unusable.
    #[error("{0}")]
    Tls(String),
    /// Its address or a thread was not to be had.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
}

/// A running center. Dropping it answers the requests in hand and stops it.
pub struct Center {
    address: SocketAddr,
    local_address: Option<SocketAddr>,
    service: Arc<Service>,
    threads: Vec<JoinHandle<()>>,
}

impl Center {
    /// Opens the store and starts to serve, on threads of its own.
    ///
    /// # Errors
    /// See [`StartError`].
    pub fn start(config: Config) -> Result<Self, StartError> {
        let tls = config.tls.clone().map(Certificate::load).transpose().map_err(StartError::Tls)?;
        let store =
            open_store(&config).map_err(|error| StartError::Store(config.store.clone(), error))?;
        let (listen, service) = (config.listen, Service::new(config, store));
        // So that it is ready when it first answers. A failure shows as not being so.
        let _ = chores::beat(&service);
        Self::spawn(Arc::new(service), tls).map_err(|error| StartError::Listen(listen, error))
    }

    fn spawn(service: Arc<Service>, tls: Option<Certificate>) -> io::Result<Self> {
        // Files that are being sent are read on these threads too.
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_name("center")
            .max_blocking_threads(2 * STORE_THREADS + chores::WEBHOOKS_AT_ONCE)
            .enable_all()
            .build()?;
        let (config, mut tasks) = (&service.config, JoinSet::new());
        let mut listen = |address: SocketAddr, tls| {
            let listener = runtime.block_on(TcpListener::bind(address))?;
            let address = listener.local_addr();
            tasks.spawn_on(http::serve(listener, tls, Arc::clone(&service)), runtime.handle());
            address
        };
        let address = listen(config.listen, tls)?;
        let local_address = config
            .has_local_port
            .then(|| listen((Ipv4Addr::LOCALHOST, 0).into(), None))
            .transpose()?;
        tasks.spawn_on(chores::keep_sweeping(Arc::clone(&service)), runtime.handle());
        tasks.spawn_on(chores::keep_counting(Arc::clone(&service)), runtime.handle());
        if config.dev_game.is_some() {
            tasks.spawn_on(chores::keep_reloading(Arc::clone(&service)), runtime.handle());
        }
        if let Some(target) = config.webhook.clone() {
            tasks.spawn_on(chores::keep_sending(Arc::clone(&service), target), runtime.handle());
        }
        if let Some(lobby) = &config.lobby {
            // It may yet be published, so this stops nothing.
            let game = &lobby.rules.every_match.game;
            if let Err(error) = games::resolve(&service.store.read(), &config.games, game) {
                tracing::warn!(%error, "the lobby's game is not there");
            }
            let (service, rules) = (|| Arc::clone(&service), lobby.rules.clone().into());
            tasks.spawn_on(lobby::chores::keep_pairing(service(), rules), runtime.handle());
            tasks.spawn_on(lobby::chores::keep_creating(service()), runtime.handle());
            tasks.spawn_on(lobby::chores::keep_settling(service()), runtime.handle());
        }
        let mut center =
            Self { address, local_address, service: Arc::clone(&service), threads: Vec::new() };
        let run = move || runtime.block_on(async { while tasks.join_next().await.is_some() {} });
        center.threads.push(thread::Builder::new().name("center".into()).spawn(run)?);
        let beat = move || chores::keep_beating(&service);
        center.threads.push(thread::Builder::new().name("vigil".into()).spawn(beat)?);
        Ok(center)
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Its plain port on loopback, if it was given one.
    pub fn local_address(&self) -> Option<SocketAddr> {
        self.local_address
    }

    /// Says, from any thread, why it cannot serve just now.
    pub fn readiness(&self) -> impl Fn() -> Option<&'static str> + Send + Sync + use<> {
        let service = Arc::downgrade(&self.service);
        move || service.upgrade().map_or(Some("it has stopped"), |service| service.why_not_ready())
    }
}

impl Drop for Center {
    fn drop(&mut self) {
        self.service.stopping.cancel();
        for thread in self.threads.drain(..) {
            thread.thread().unpark();
            if thread.join().is_err() {
                tracing::error!("a thread of the center panicked");
            }
        }
    }
}

fn open_store(config: &Config) -> Result<Store, StoreError> {
    let mut store = Store::open(&config.store)?;
    match &config.store {
        Location::Folder(folder) => {
            tracing::info!(folder = %folder.display(), "the store is a folder")
        }
        Location::Shared { replay_store, .. } => {
            tracing::info!(replay_store, "the store is PostgreSQL")
        }
    }
    store.has_webhook = config.webhook.is_some();
    // Once stored, a build outlasts the release that brought it.
    for game in &config.games {
        if store.builds.download(&hex::encode(game.build_sha256))?.is_none() {
            store.builds.add(game.build)?;
        }
    }
    if let Location::Folder(_) = config.store {
        rebuild::if_lost(&store, &config.games)?;
    }
    store.write(|store| keys::make_if_none(store, UnixMs::now(), random_bytes()))?;
    Ok(store)
}
