//! What the routes share.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Instant;

use tickwarden_api::{MatchView, RouteView};
use tickwarden_proto::limits::{
    ASSET_REQUESTS, MAX_CREATIONS, MAX_ROUTE_REQUESTS, MAX_UPLOADING_BYTES, MAX_WAITING_REQUESTS,
    OFFER_TIMEOUT, PLACEMENT_TIMEOUT, QUEUE_TIMEOUT,
};
use tickwarden_proto::wire;
use tickwarden_service::{Error, Inbox, Lane, Result, Runner, clock};
use tokio::sync::{Mutex, Semaphore};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::Config;
use crate::checks::Dispatcher;
use crate::core::Core;
use crate::fleet::{RouteRequest, Routes};
use crate::games::dev;
use crate::matches::{Creations, Loaded, NewMatch, fork};
use crate::spectators::{Answer, Request};

/// Watched matches that are loaded at one time.
const LOADERS: usize = 64;

pub(crate) struct Service {
    /// New at each start.
    pub(crate) id: String,
    pub(crate) started_at: Instant,
    pub(crate) config: Config,
    pub(crate) core: Runner<Core>,
    creations: Inbox<NewMatch, MatchView>,
    routes: Inbox<RouteRequest, RouteView>,
    pub(super) job_polls: Inbox<wire::JobPoll, wire::Jobs>,
    /// Builds are inspected one at a time, since each takes a core and much memory.
    pub(super) inspections: Arc<Semaphore>,
    /// Each upload of an asset is whole in memory.
    pub(super) uploads: Arc<Semaphore>,
    /// So is each offline run's log. A permit stands for a byte.
    pub(super) log_bytes: Arc<Semaphore>,
    /// A match's spectators take one of these by its id, so that only the first of them reads.
    loaders: (RandomState, [Mutex<()>; LOADERS]),
}

impl Service {
    pub(crate) fn new(config: Config, core: Core, tasks: &mut JoinSet<()>) -> Self {
        config.metrics.add("center", |registry| {
            core.meters.register(registry);
            core.store.meters.register(registry);
        });
        let (id, core) = (hex::encode(core.random.bytes::<8>()), Runner::new(core.into()));
        let (creations, create) = core.batch(("new matches", MAX_CREATIONS), Creations::new);
        let (job_polls, dispatch) =
            core.batch(("polls for jobs", 4 * MAX_WAITING_REQUESTS), Dispatcher::new);
        let (routes, route) = core.batch(("requests for routes", MAX_ROUTE_REQUESTS), Routes::new);
        tasks.spawn(route);
        tasks.spawn(create);
        tasks.spawn(dispatch);
        Self {
            id,
            started_at: Instant::now(),
            config,
            core,
            creations,
            routes,
            job_polls,
            inspections: Semaphore::new(1).into(),
            uploads: Semaphore::new(ASSET_REQUESTS).into(),
            log_bytes: Semaphore::new(MAX_UPLOADING_BYTES as usize).into(),
            loaders: (RandomState::new(), std::array::from_fn(|_| Mutex::new(()))),
        }
    }

    pub(crate) fn why_not_ready(&self) -> Option<&'static str> {
        match self.core.listening.since(clock::now()) {
            _ if self.core.stopping.is_cancelled() => Some("the center is stopping"),
            None => Some("the center cannot write to its store"),
            Some(_) => None,
        }
    }

    /// Returns once a battle server has the room.
    pub(crate) async fn create(self: &Arc<Self>, mut new: NewMatch) -> Result<MatchView> {
        if new.request.from.is_some() {
            new = self.core.run(Lane::Files, move |core, _| fork::prepare(core, new)).await?;
        }
        if self.config.dev_game.as_ref().is_some_and(|game| game.name() == new.request.game) {
            let (id, this) = (new.id.clone(), Arc::clone(self));
            let reloaded = self.core.run(Lane::Files, move |core, now| {
                match Loaded::find(&core.store.read(), &id)? {
                    Some(found) if found.record.is_placed() => Ok(()),
                    _ => dev::reload(core, now, &this.config),
                }
            });
            reloaded.await?;
        }
        let placed = self.creations.ask(new, QUEUE_TIMEOUT + PLACEMENT_TIMEOUT + 2 * OFFER_TIMEOUT);
        placed.await?.ok_or_else(|| self.too_slow())
    }

    fn too_slow(&self) -> Error {
        let why = self.why_not_ready().unwrap_or("the store is too slow");
        Error::Unavailable(format!("{why}; try again"))
    }

    pub(super) async fn route(&self, request: RouteRequest) -> Result<RouteView> {
        self.routes.ask(request, QUEUE_TIMEOUT).await?.ok_or_else(|| self.too_slow())
    }

    pub(super) async fn watch(&self, request: Request) -> Result<Answer> {
        let at_hand = || self.core.audience.answer(clock::now(), &request);
        if let Some(answer) = at_hand() {
            return answer;
        }
        let (hasher, loaders) = &self.loaders;
        let loader = loaders[hasher.hash_one(&request.match_id) as usize % LOADERS].lock();
        let busy = |_| Error::Unavailable("the center is overloaded with spectators".into());
        let _loader = timeout(QUEUE_TIMEOUT, loader).await.map_err(busy)?;
        if let Some(answer) = at_hand() {
            return answer;
        }
        self.core
            .run(Lane::Spectators, move |core, now| core.audience.load(core, now, &request))
            .await
    }
}
