//! What a center does unasked, until it stops.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Instant;

use tickwarden_api::MemberView;
use tickwarden_proto::limits::RESCAN_INTERVAL;
use tokio::sync::Semaphore;
use tokio::time::sleep;

use crate::error::{Error, Result};
use crate::record::UnixMs;
use crate::service::Service;
use crate::{WebhookTarget, counting, dev, status, sweep, vigil, webhooks};

/// Webhooks that one center has on their way at a time. Each takes a thread.
pub(crate) const WEBHOOKS_AT_ONCE: usize = 8;

/// Writes that this center is there, and so learns whether it can write.
pub(crate) fn beat(service: &Service) -> Result<()> {
    let view = MemberView {
        id: service.id.clone(),
        version: env!("CARGO_PKG_VERSION").into(),
        workers: None,
        programs: Vec::new(),
    };
    let written = service.store.write(|store| status::announce(store, UnixMs::now(), view.clone()));
    service.vigil.note(UnixMs::now(), written.is_ok());
    let was_up = service.meters.store_up.set(written.is_ok().into()) == 1;
    match &written {
        Err(error) if was_up => tracing::error!(%error, "the store is down; matches play on"),
        Ok(()) if !was_up => tracing::info!("the store is up"),
        _ => {}
    }
    written
}

/// On a thread of its own, so that a busy center does not take itself for a broken one.
pub(crate) fn keep_beating(service: &Service) {
    while !service.stopping.is_cancelled() {
        let next = Instant::now() + vigil::INTERVAL;
        if beat(service).is_err() {
            service.store.recover();
        }
        thread::park_timeout(next.saturating_duration_since(Instant::now()));
    }
}

/// A store that is down has been logged once already.
pub(crate) async fn rest_after(service: &Service, what: &str, error: Option<Error>) {
    if let Some(error) = error.filter(|_| service.why_not_ready().is_none()) {
        tracing::error!(%error, "{what} failed");
    }
    service.stopping.run_until_cancelled(sleep(sweep::INTERVAL)).await;
}

pub(crate) async fn keep_sweeping(service: Arc<Service>) {
    let bookmarks = Arc::new(Mutex::default());
    while !service.stopping.is_cancelled() {
        let bookmarks = Arc::clone(&bookmarks);
        let swept = service.run(move |s, now| {
            let mut bookmarks = bookmarks.lock().unwrap_or_else(PoisonError::into_inner);
            let shown = status::of(&s.store.read(), now).map(|status| s.meters.show(&status));
            sweep::run(&s.store, s.vigil.clock(now), &s.config.timings, &mut bookmarks).and(shown)
        });
        rest_after(&service, "the sweep", swept.await.err()).await;
    }
}

/// Counts the claims of each match as soon as its room has closed.
pub(crate) async fn keep_counting(service: Arc<Service>) {
    while !service.stopping.is_cancelled() {
        let round = service.wait_for(sweep::INTERVAL, |s, now| {
            counting::count_claims(&s.store, now).map(|()| None::<()>)
        });
        if let Err(error) = round.await {
            rest_after(&service, "counting claims", Some(error)).await;
        }
    }
}

/// So that a broken build shows in the log when it is saved, and not only when it is played.
pub(crate) async fn keep_reloading(service: Arc<Service>) {
    while !service.stopping.is_cancelled() {
        let _logged = service.run(|s, now| dev::reload(&s.store, now, &s.config)).await;
        service.stopping.run_until_cancelled(sleep(RESCAN_INTERVAL)).await;
    }
}

pub(crate) async fn keep_sending(service: Arc<Service>, target: WebhookTarget) {
    let slots = Arc::new(Semaphore::new(WEBHOOKS_AT_ONCE));
    while let Some(Ok(slot)) =
        service.stopping.run_until_cancelled(Arc::clone(&slots).acquire_owned()).await
    {
        let due = service
            .wait_for(sweep::INTERVAL, |s, now| s.store.write(|store| webhooks::claim(store, now)));
        let webhook = match due.await {
            Ok(Some(webhook)) => webhook,
            Ok(None) => continue,
            Err(error) => {
                rest_after(&service, "looking for webhooks", Some(error)).await;
                continue;
            }
        };
        let (service, target) = (Arc::clone(&service), target.clone());
        // If the outcome cannot be stored, the webhook falls due again.
        tokio::task::spawn_blocking(move || {
            let (_slot, error) = (slot, target.send(UnixMs::now(), &webhook).err());
            if let Some(error) = &error {
                tracing::warn!(
                    match_id = webhook.view.match_id,
                    error,
                    "a webhook was not acknowledged"
                );
            }
            service
                .store
                .write(|store| webhooks::settle(store, UnixMs::now(), &webhook, error.as_deref()))
        });
    }
}
