//! Tells the operator's backend, and the lobby, how matches ended. A webhook is written with the
//! result, and stays in the store until it has been acknowledged.

mod delivery;
mod lobby;
mod refusal;
mod target;

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tickwarden_api::{Backlog, WebhookBody, WebhookKind, WebhookView};
use tickwarden_proto::limits::MAX_REVISIONS;
use tickwarden_service::Result;
use tickwarden_store::{BY_AGE, Query, QueueItem, Queued, Scan, Table, Transaction, UnixMs};

use crate::checks::backlog::MOST_COUNTED;
use crate::core::Core;
use crate::matches::Loaded;
use crate::matches::view::{self, Tickets};
use crate::messages::id_under;
#[cfg(test)]
pub(crate) use delivery::LEASE;
pub(crate) use delivery::{Failure, Hold, claim, resume, settle};
pub(crate) use lobby::{MatchNews, deliver_to_lobby, tell_lobby};
pub(crate) use refusal::Refusal;
pub use target::WebhookTarget;

const GONE: &str = "the receiver answered 410 Gone, so sending has stopped and every webhook is kept. \
    Mend the receiver or `webhook_url`, and restart a center to resume";

/// A webhook that has yet to be acknowledged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Webhook {
    /// Its `webhook-id`.
    pub(crate) message_id: String,
    pub(crate) kind: WebhookKind,
    pub(crate) match_id: String,
    /// Of the result that it tells of; 0 for a cancellation.
    pub(crate) revision: u32,
    /// The same bytes in every attempt.
    pub(crate) body: String,
    pub(crate) failures: u32,
    pub(crate) last_error: Option<String>,
}

impl QueueItem for Webhook {
    const TABLE: &'static Table = &Table::queue("webhooks");

    fn id(&self) -> String {
        id_under(&self.match_id, self.revision)
    }
}

pub(crate) fn of(match_id: &str) -> Scan<Queued<Webhook>> {
    Scan::prefixed(&id_under(match_id, ""), MAX_REVISIONS + 1)
}

fn oldest(most: usize) -> Scan<Queued<Webhook>> {
    Scan::by(&BY_AGE, "", most)
}

/// Called in the transaction that gives a match a result, or cancels it.
pub(crate) fn queue(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    loaded: &Loaded,
) -> Result<()> {
    if !core.has_webhook {
        return Ok(());
    }
    let revision = loaded.record.revisions().last().map_or(0, |last| last.proof.revision);
    let kind = match revision {
        0 => WebhookKind::Cancelled,
        1 => WebhookKind::Finished,
        _ => WebhookKind::Revised,
    };
    let time = SystemTime::UNIX_EPOCH + Duration::from_millis(now.0);
    let timestamp = humantime::format_rfc3339_millis(time).to_string();
    let body = WebhookBody { kind, timestamp, data: view::of(tx, loaded, Tickets::Hidden)? };
    let webhook = Webhook {
        message_id: format!("msg_{}_{revision}", hex::encode(loaded.record.room_id.0)),
        kind,
        match_id: loaded.record.id.clone(),
        revision,
        body: serde_json::to_string(&body).expect("a match is plain data"),
        failures: 0,
        last_error: None,
    };
    tx.put(&Queued::new("", now, webhook));
    Ok(())
}

/// The oldest that wait, for an operator. Any hold on all of them is written into each.
pub(crate) fn list(tx: &Transaction<'_>, most: usize) -> Result<Vec<WebhookView>> {
    tx.prefetch([oldest(most).query(), Hold::query()])?;
    let hold = Hold::find(tx)?;
    let view = |Queued { item, schedule }: Queued<Webhook>| {
        let held_until = if let Some(Hold::Until(until)) = hold { Some(until) } else { None };
        let stopped = hold == Some(Hold::Stopped);
        WebhookView {
            id: item.message_id,
            kind: item.kind,
            match_id: item.match_id,
            created_unix_ms: schedule.queued_at.0,
            failures: item.failures,
            last_error: if stopped { Some(GONE.into()) } else { item.last_error },
            next_attempt_unix_ms: schedule.ready_at.max(held_until).unwrap_or_default().0,
            stopped,
        }
    };
    Ok(tx.scan(&oldest(most))?.into_iter().map(view).collect())
}

/// What [`survey`] reads.
pub(crate) fn queries() -> [Query; 3] {
    [oldest(1).query(), oldest(MOST_COUNTED).count_query(), Hold::query()]
}

/// How many wait, and what is wrong if anything is.
pub(crate) fn survey(
    core: &Core,
    tx: &Transaction<'_>,
    now: UnixMs,
) -> Result<(Backlog, Option<String>)> {
    let (first, count) = (list(tx, 1)?.pop(), tx.count(&oldest(MOST_COUNTED))? as u32);
    let oldest_ms = first.as_ref().map_or(0, |first| now.0.saturating_sub(first.created_unix_ms));
    let problem = first.and_then(|first| match core.has_webhook {
        true => Some(format!("webhooks are failing: {}", first.last_error?)),
        false => Some("webhooks are waiting, and this center has no URL to send them to".into()),
    });
    Ok((Backlog { count, oldest_ms }, problem))
}
