use std::sync::Arc;

use tickwarden_service::Random;
use tickwarden_store::{Store, Transaction, UnixMs};

use crate::fleet::{Clock, ListeningWindow, Placement};
use crate::known_views::KnownViews;
use crate::metrics::Meters;
use crate::spectators::Audience;
use crate::{Game, Timings};

/// What the center's logic works with. All but the store can be lost at any moment, at no cost but
/// a little time.
pub(crate) struct Core {
    pub(crate) store: Arc<Store>,
    pub(crate) timings: Timings,
    /// The games that need no publishing.
    pub(crate) bundled: Vec<Game>,
    /// Whether results are to be told by webhook.
    pub(crate) has_webhook: bool,
    pub(crate) random: Random,
    pub(crate) listening: ListeningWindow,
    pub(crate) placement: Placement,
    pub(crate) known_views: KnownViews,
    pub(crate) audience: Audience,
    pub(crate) meters: Meters,
}

impl Core {
    /// With default timings, no bundled game and no webhook.
    pub(crate) fn new(store: Arc<Store>, random: Random) -> Self {
        let (timings, bundled, has_webhook, listening, placement, meters) = Default::default();
        let audience = Audience::new();
        Self {
            store,
            timings,
            bundled,
            has_webhook,
            random,
            listening,
            placement,
            known_views: KnownViews::default(),
            audience,
            meters,
        }
    }

    pub(crate) fn clock(&self, now: UnixMs) -> Clock {
        self.listening.clock(now)
    }

    /// Has something that happened to a match logged and counted, once it is committed.
    pub(crate) fn note(
        &self,
        tx: &mut Transaction<'_>,
        event: &'static str,
        match_id: &str,
        server_id: Option<String>,
    ) {
        let (events, match_id) = (self.meters.events.clone(), match_id.to_owned());
        tx.after_commit(move || {
            tracing::info!(match_id, server_id, "{event}");
            events.get_or_create(&[("event", event)]).inc();
        });
    }
}
