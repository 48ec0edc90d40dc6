//! A center's Prometheus metrics. The gauges are of the whole fleet, as of the last sweep.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, PoisonError, RwLock};

use prometheus_client::collector::Collector;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use tickwarden_api::{FleetStatus, ServerState, ServerView};

use crate::store::Store;

type Read = fn(&FleetStatus) -> f64;

fn sum(status: &FleetStatus, of: impl Fn(&ServerView) -> u32) -> f64 {
    status.battle_servers.iter().map(|server| f64::from(of(server))).sum()
}

const GAUGES: [(&str, &str, Read); 9] = [
    ("rooms", "Open rooms", |it| sum(it, |server| server.rooms)),
    ("room_capacity", "Rooms that the ready battle servers take", |it| {
        sum(it, |server| if server.state == ServerState::Ready { server.capacity } else { 0 })
    }),
    ("ready_battle_servers", "Battle servers that take rooms", |it| {
        sum(it, |server| (server.state == ServerState::Ready).into())
    }),
    ("lapsed_battle_servers", "Silent battle servers that have rooms", |it| {
        sum(it, |server| (server.state == ServerState::Lapsed).into())
    }),
    ("check_servers", "Check servers", |it| it.check_servers.len() as f64),
    ("check_backlog", "Results that wait for the referee", |it| it.check_backlog.count.into()),
    ("check_backlog_age_seconds", "How long the oldest result has waited", |it| {
        it.check_backlog.oldest_ms as f64 / 1000.0
    }),
    ("webhook_backlog", "Webhooks that are not acknowledged", |it| it.webhook_backlog.count.into()),
    ("webhook_backlog_age_seconds", "How long the oldest webhook has waited", |it| {
        it.webhook_backlog.oldest_ms as f64 / 1000.0
    }),
];

/// The metrics of one process, whichever roles it has. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Metrics(Arc<RwLock<Registry>>);

impl Metrics {
    /// That of [`Metrics::text`].
    pub(crate) const CONTENT_TYPE: &str =
        "application/openmetrics-text; version=1.0.0; charset=utf-8";

    /// Lets `register` add metrics whose names begin with `tickwarden_ROLE_`.
    pub fn add(&self, role: &str, register: impl FnOnce(&mut Registry)) {
        let mut registry = self.0.write().unwrap_or_else(PoisonError::into_inner);
        register(registry.sub_registry_with_prefix(format!("tickwarden_{role}")));
    }

    /// The same for a collector.
    pub fn add_collector(&self, role: &str, collector: impl Collector) {
        self.add(role, |registry| registry.register_collector(Box::new(collector)));
    }

    /// All of them, for Prometheus.
    pub(crate) fn text(&self) -> String {
        let (registry, mut text) =
            (self.0.read().unwrap_or_else(PoisonError::into_inner), String::new());
        prometheus_client::encoding::text::encode(&mut text, &registry)
            .expect("a String takes all");
        text
    }
}

#[derive(Default)]
pub(crate) struct Meters {
    gauges: [Gauge<f64, AtomicU64>; GAUGES.len()],
    pub(crate) store_up: Gauge,
    pub(crate) responses: Family<[(&'static str, u16); 1], Counter>,
}

impl Meters {
    pub(crate) fn register(&self, store: &Store, registry: &mut Registry) {
        for ((name, help, _), gauge) in GAUGES.into_iter().zip(&self.gauges) {
            registry.register(name, help, gauge.clone());
        }
        registry.register("store_up", "1 while it can write to its store", self.store_up.clone());
        registry.register("http_responses", "Its answers, by status", self.responses.clone());
        registry.register(
            "match_events",
            "What has happened to matches through it",
            store.events.clone(),
        );
    }

    pub(crate) fn show(&self, status: &FleetStatus) {
        GAUGES.iter().zip(&self.gauges).for_each(|((.., read), gauge)| _ = gauge.set(read(status)));
    }
}
