//! Tells the operator's backend how matches ended. A webhook is written with the result, and stays
//! in the store until it has been acknowledged.

mod target;

use std::time::{Duration, SystemTime};

use tickwarden_api::{WebhookBody, WebhookKind, WebhookView};
use tickwarden_proto::limits::{LONGEST_WEBHOOK_WAIT, WEBHOOK_TIMEOUT};

use crate::error::Result;
use crate::record::{Match, UnixMs, Webhook};
use crate::store::Transaction;
use crate::view::{self, Tickets};
pub use target::WebhookTarget;

/// Called in the transaction that gives a match a result, or cancels it.
pub(crate) fn announce(store: &mut Transaction<'_>, now: UnixMs, record: &Match) -> Result<()> {
    let revision = record.revisions.last().map_or(0, |last| last.proof.revision);
    store.tell_lobby(&record.id, revision)?;
    if !store.has_webhook() {
        return Ok(());
    }
    let kind = match revision {
        0 => WebhookKind::Cancelled,
        1 => WebhookKind::Finished,
        _ => WebhookKind::Revised,
    };
    let timestamp =
        humantime::format_rfc3339_millis(SystemTime::UNIX_EPOCH + Duration::from_millis(now.0));
    let body = WebhookBody {
        kind,
        timestamp: timestamp.to_string(),
        data: view::of(store, record, Tickets::Hidden)?,
    };
    let view = WebhookView {
        id: format!("msg_{}_{revision}", record.room_id),
        kind,
        match_id: record.id.clone(),
        created_unix_ms: now.0,
        failures: 0,
        last_error: None,
        next_attempt_unix_ms: now.0,
    };
    let body = serde_json::to_string(&body).expect("a match is plain data");
    Ok(store.save_webhook(&Webhook { view, revision, body })?)
}

/// Takes one that is due. If this center dies with it, it falls due again for another.
pub(crate) fn claim(store: &mut Transaction<'_>, now: UnixMs) -> Result<Option<Webhook>> {
    let Some(mut webhook) = store.due_webhook(now)? else { return Ok(None) };
    webhook.view.next_attempt_unix_ms = (now + WEBHOOK_TIMEOUT * 3 / 2).0;
    store.save_webhook(&webhook)?;
    Ok(Some(webhook))
}

/// Records how an attempt went.
pub(crate) fn settle(
    store: &mut Transaction<'_>,
    now: UnixMs,
    sent: &Webhook,
    error: Option<&str>,
) -> Result<()> {
    let Some(mut webhook) = store.webhook_again(sent)? else { return Ok(()) };
    let Some(error) = error else {
        store.note(&sent.view.match_id, "webhook_delivered");
        store.remove_webhook(&webhook);
        return Ok(());
    };
    let view = &mut webhook.view;
    let wait = Duration::from_secs(2_u64.saturating_pow(view.failures)).min(LONGEST_WEBHOOK_WAIT);
    (view.failures, view.last_error) = (view.failures.saturating_add(1), Some(error.into()));
    view.next_attempt_unix_ms = (now + wait).0;
    store.note(&sent.view.match_id, "webhook_failed");
    Ok(store.save_webhook(&webhook)?)
}
