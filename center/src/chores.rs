//! Drives what a center does unasked, until it stops.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use tickwarden_api::MemberView;
use tickwarden_lobby::Lobby;
use tickwarden_proto::limits::{HTTP_TIMEOUT, RESCAN_INTERVAL};
use tickwarden_service::{Lane, Result, Runner, clock};
use tickwarden_store::{COMPACTIONS, QueueItem, Subscription, UnixMs};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::WebhookTarget;
use crate::archive::{Trash, replay_files};
use crate::assets::{self, Retention};
use crate::checks::{Counting, counting};
use crate::core::Core;
use crate::fleet::{self, BEAT_INTERVAL, Life, Member};
use crate::games::dev;
use crate::http::Service;
use crate::sweep::{self, Sweep};
use crate::webhooks::{self, MatchNews, Webhook};

/// Webhooks that one center has on their way at a time. Each takes a thread.
pub(crate) const WEBHOOKS_AT_ONCE: usize = 8;
/// Sealing a replay is mostly waiting for the disk or the bucket. Each holds one log in memory.
pub(crate) const COUNTS_AT_ONCE: usize = 8;

pub(crate) fn following(core: &Core, topic: &str) -> Subscription {
    let mut news = core.store.subscribe();
    news.follow(topic);
    news
}

pub(crate) fn spawn(service: &Arc<Service>, lobby: Option<Arc<Lobby>>, tasks: &mut JoinSet<()>) {
    let (core, mut sweep) = (&service.core, Sweep::default());
    tasks.spawn(core.clone().repeat("the sweep", core.store.subscribe(), move |core, now| {
        sweep.run(core, now).map(|()| Some(now + sweep::INTERVAL))
    }));
    let compact = |core: &Core, now| Ok(core.store.compact_logs(now)?);
    tasks.spawn(core.clone().repeat("compacting logs", following(core, COMPACTIONS), compact));
    let news = following(core, Counting::TABLE.name);
    tasks.spawn(core.clone().repeat("counting claims", news, count_claims));
    let news = following(core, Trash::TABLE.name);
    tasks.spawn(core.clone().repeat("removing replays", news, replay_files::empty_trash));
    let mut retention = Retention::default();
    tasks.spawn(core.clone().repeat(
        "removing assets",
        core.store.subscribe(),
        move |core, now| retention.review(core, now).map(|()| Some(now + assets::REVIEW_INTERVAL)),
    ));
    if service.config.dev_game.is_some() {
        // So that a broken build shows in the log when it is saved, and not only when it is played.
        let config = service.config.clone();
        tasks.spawn(core.clone().repeat("reloading", core.store.subscribe(), move |core, now| {
            let _logged = dev::reload(core, now, &config);
            Ok(Some(now + RESCAN_INTERVAL))
        }));
    }
    if let Some(target) = service.config.webhook.clone() {
        tasks.spawn(keep_sending(core.clone(), target));
    }
    if let Some(lobby) = lobby {
        let deliver = move |core: &Core, now| webhooks::deliver_to_lobby(core, &lobby, now);
        let news = following(core, MatchNews::TABLE.name);
        tasks.spawn(core.clone().repeat("telling the lobby", news, deliver));
    }
}

fn count_claims(core: &Core, now: UnixMs) -> Result<Option<UnixMs>> {
    let due = match core.store.claim_or_wait(&counting::claim(now, COUNTS_AT_ONCE))? {
        Ok(due) => due,
        Err(later) => return Ok(later),
    };
    thread::scope(|scope| {
        let counts: Vec<_> =
            due.iter().map(|it| scope.spawn(move || counting::count(core, now, it))).collect();
        for (count, due) in counts.into_iter().zip(&due) {
            if let Err(error) = count.join().unwrap_or_else(|panic| resume_unwind(panic)) {
                tracing::error!(match_id = due.item.match_id, %error, "its claims were not counted");
            }
        }
    });
    Ok(Some(now))
}

async fn keep_sending(core: Runner<Core>, target: WebhookTarget) {
    let slots = Arc::new(Semaphore::new(WEBHOOKS_AT_ONCE));
    while let Some(Ok(first)) = core.stopping.run_until_cancelled(slots.acquire()).await {
        drop(first);
        let (news, most) = (following(&core, Webhook::TABLE.name), slots.available_permits());
        let claim = move |core: &Core, now| webhooks::claim(core, now, most);
        // A store that is down has been logged already.
        let Ok(due) = core.wait((Lane::Webhooks, HTTP_TIMEOUT), news, claim).await else {
            core.stopping.run_until_cancelled(sleep(sweep::INTERVAL)).await;
            continue;
        };
        for webhook in due.into_iter().flatten().map(|queued| queued.item) {
            let (slot, core, target) =
                (Arc::clone(&slots).try_acquire_owned(), core.clone(), target.clone());
            // If the outcome cannot be stored, the webhook falls due again.
            tokio::task::spawn_blocking(move || {
                let (_slot, error) = (slot, target.send(clock::wall(), &webhook).err());
                if let Some(error) = &error {
                    tracing::warn!(
                        match_id = webhook.match_id,
                        error,
                        "a webhook was not acknowledged"
                    );
                }
                webhooks::settle(&core, clock::now(), &webhook, error.as_deref())
            });
        }
    }
}

fn announce(service: &Service, has_stopped: bool) -> Result<()> {
    let view = MemberView {
        id: service.id.clone(),
        version: env!("CARGO_PKG_VERSION").into(),
        host: service.config.host.clone(),
        workers: None,
        programs: Vec::new(),
    };
    let (now, uptime) = (clock::now(), service.started_at.elapsed());
    let life = Life::new(now, uptime.as_millis() as u64, has_stopped);
    fleet::announce(&service.core.store, &Member { view, heard_at: now, life })
}

/// Writes that this center is there, and so learns whether it can write.
pub(crate) fn beat(service: &Service) -> Result<()> {
    let written = announce(service, false);
    service.core.listening.note(clock::now(), written.is_ok());
    let was_up = service.core.meters.store_up.set(written.is_ok().into()) == 1;
    match &written {
        Err(error) if was_up => tracing::error!(%error, "the store is down; matches play on"),
        Ok(()) if !was_up => tracing::info!("the store is up"),
        _ => {}
    }
    written
}

/// On a thread of its own, so that a busy center does not take itself for a broken one.
pub(crate) fn keep_beating(service: &Service) {
    while !service.core.stopping.is_cancelled() {
        let next = Instant::now() + BEAT_INTERVAL;
        if beat(service).is_err() {
            service.core.store.recover();
        }
        thread::park_timeout(next.saturating_duration_since(Instant::now()));
    }
    if service.core.meters.store_up.get() == 1
        && let Err(error) = announce(service, true)
    {
        tracing::warn!(%error, "this center could not record its stop, and will be shown as lost");
    }
}
