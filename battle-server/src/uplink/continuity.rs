//! Notices when the center's store has gone back in time, as when a replica that was behind has taken
//! over. Each batch names the last one that was taken, and the center says if it lacks that.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::{CUT_OFF_AFTER, RECALL_TIME, ROLL_CALL_DELAY};
use tickwarden_proto::wire;

#[derive(Default)]
pub(super) struct Continuity {
    acknowledged_ms: u64,
    roll_call_at: Option<Time>,
    /// How long the server has stood still in all, and how much of that a center has heard of.
    pub(super) frozen_for: Duration,
    told_frozen_for: Duration,
    /// It keeps saying so until then.
    tells_of_freeze_until: Time,
}

impl Continuity {
    fn has_untold_freeze(&self) -> bool {
        self.frozen_for >= self.told_frozen_for + CUT_OFF_AFTER
    }

    /// Called each time that a batch is sent. A server with no room spares the center the look-up.
    pub(super) fn stamp(&self, now: Time, batch: &mut wire::Batch, has_rooms: bool) {
        batch.acknowledged_ms = if has_rooms { self.acknowledged_ms } else { 0 };
        batch.was_frozen = self.has_untold_freeze() || now < self.tells_of_freeze_until;
        batch.wants_roll_call = self.roll_call_at.is_some_and(|at| at <= now);
    }

    /// Returns how much of the latest time the store has lost, if any.
    pub(super) fn take_reply(
        &mut self,
        now: Time,
        batch: &wire::Batch,
        reply: &wire::BatchReply,
        uptime: Duration,
    ) -> Option<Duration> {
        if self.has_untold_freeze() {
            self.tells_of_freeze_until = now + RECALL_TIME;
        }
        self.told_frozen_for = self.frozen_for;
        self.roll_call_at.take_if(|_| batch.wants_roll_call && !reply.is_roll_call_put_off);
        // The center repeats the news until a batch names no earlier one.
        self.acknowledged_ms = if reply.gone_back_to_ms.is_some() { 0 } else { batch.uptime_ms };
        let lost = uptime.saturating_sub(Duration::from_millis(reply.gone_back_to_ms?));
        tracing::warn!(?lost, "the center's store has gone back; the rooms send what it lacks");
        self.roll_call_at = Some(now + ROLL_CALL_DELAY);
        Some(lost)
    }
}
