//! Which webhook is sent next, and what follows from each attempt.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwarden_proto::limits::{LONGEST_WEBHOOK_WAIT, WEBHOOK_TIMEOUT};
use tickwarden_proto::sha256;
use tickwarden_service::{Poll, Result};
use tickwarden_store::{Claim, Query, QueueItem, Queued, Record, Table, Transaction, UnixMs};

use super::{Refusal, Webhook};
use crate::core::Core;

/// How long other centers leave a webhook to the one that has claimed it.
pub(crate) const LEASE: Duration = WEBHOOK_TIMEOUT.saturating_add(Duration::from_secs(5));

/// Why an attempt failed: a [`Refusal`], or else whatever kept the receiver from answering.
pub(crate) type Failure = dyn std::error::Error + Send + Sync;

/// Why no center may send any webhook. Of two holds, the greater lasts longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Hold {
    /// The receiver is overloaded.
    Until(UnixMs),
    /// The receiver has answered 410 Gone.
    Stopped,
}

const HOLD_ID: &str = "hold";

impl Record for Hold {
    const TABLE: &'static Table = &Table::new("webhook_hold");

    fn id(&self) -> String {
        HOLD_ID.into()
    }
}

impl Hold {
    pub(super) fn query() -> Query {
        Query::ids::<Self>([HOLD_ID])
    }

    pub(super) fn find(tx: &Transaction<'_>) -> Result<Option<Self>> {
        Ok(tx.get_if_readable(HOLD_ID)?)
    }
}

/// Lifts any hold.
pub(crate) fn resume(core: &Core) -> Result<()> {
    core.store.write(|tx| {
        tx.delete::<Hold>(HOLD_ID);
        tx.announce(Webhook::TABLE.name);
        Ok(())
    })
}

/// Waits on the queue's topic, and takes up to `most` that are due. If this center dies with one,
/// it falls due again for another.
pub(crate) fn claim(core: &Core, now: UnixMs, most: usize) -> Result<Poll<Vec<Queued<Webhook>>>> {
    let tx = core.store.read();
    tx.prefetch([Hold::query(), Query::fronts::<Webhook>()])?;
    let Some(front) = tx.fronts::<Webhook>()?.pop() else { return Ok(Poll::Pending(None)) };
    let due_at = match Hold::find(&tx)? {
        Some(Hold::Stopped) => return Ok(Poll::Pending(None)),
        Some(Hold::Until(until)) => until.max(front.ready_at),
        None => front.ready_at,
    };
    if now < due_at {
        return Ok(Poll::Pending(Some(due_at)));
    }
    let claim = Claim { queue: String::new(), now, most, until: Some(now + LEASE), token: 0 };
    Ok(Poll::Ready(core.store.claim(&claim)?))
}

/// Records how an attempt went.
pub(crate) fn settle(
    core: &Core,
    now: UnixMs,
    sent: &Webhook,
    error: Option<&Failure>,
) -> Result<()> {
    let refusal = error.and_then(|error| error.downcast_ref::<Refusal>());
    let hold = match refusal {
        Some(refusal) if refusal.is_gone() => Some(Hold::Stopped),
        _ => refusal.and_then(Refusal::pause).map(|pause| Hold::Until(now + pause)),
    };
    core.store.write(|tx| {
        let found = tx.get_if_readable::<Queued<Webhook>>(&sent.id())?;
        let Some(mut webhook) = found.filter(|it| it.item.message_id == sent.message_id) else {
            return Ok(());
        };
        let Some(error) = error else {
            core.note(tx, "webhook_delivered", &sent.match_id, None);
            tx.delete::<Queued<Webhook>>(&sent.id());
            return Ok(());
        };
        if let Some(hold) = hold
            && Hold::find(tx)? < Some(hold)
        {
            tx.put(&hold);
        }
        if hold == Some(Hold::Stopped) {
            core.note(tx, "webhooks_stopped", &sent.match_id, None);
        }
        let Queued { item, schedule } = &mut webhook;
        schedule
            .release(now + refusal.map_or(Duration::ZERO, Refusal::retry_after) + backoff(item));
        (item.failures, item.last_error) =
            (item.failures.saturating_add(1), Some(error.to_string()));
        core.note(tx, "webhook_failed", &sent.match_id, None);
        tx.put(&webhook);
        Ok(())
    })
}

/// A time that doubles with each failure, less a jitter of up to half, so that webhooks which failed
/// together are not retried together. The jitter's source is the random room id in the webhook's id.
fn backoff(Webhook { message_id, failures, .. }: &Webhook) -> Duration {
    let longest = Duration::from_secs(2_u64.saturating_pow(*failures)).min(LONGEST_WEBHOOK_WAIT);
    let [jitter, ..] = sha256(format!("{message_id}.{failures}").as_bytes());
    longest - longest * jitter.into() / 512
}
