//! What a shard does while its server cannot reach a center: it has its clients go there instead.
//!
//! Each takes along a signed proof that the server is alive. So the center moves no room of a server
//! that is only cut off, and a client that plays on here hears if its room has moved all the same.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::{CUT_OFF_AFTER, OFFER_TIMEOUT};

use super::Shard;
use crate::room::RecallCause;
use crate::transport::Network;

const ROUND_INTERVAL: Duration = Duration::from_millis(500);
/// One true check-in speaks for the whole server. So the rooms take turns, lest a center that is
/// merely slow be flooded: this many in a round, or as many as give each a turn in so many rounds.
const LEAST_ROOMS_PER_ROUND: usize = 8;
const ROUNDS_PER_TURN: usize = 20;

/// The last time that a center took a batch.
pub(super) struct Contact {
    /// The server's uptime then, and the shard's own real time.
    uptime: Duration,
    at: Time,
    /// When clients are next told to check in, unless there is contact again.
    pub(super) next_round_at: Time,
    is_cut_off: bool,
    next_room: usize,
    /// Set if the center then had every report, until the next is begun.
    pub(super) has_all_reports: bool,
}

impl Shard {
    pub(super) fn note_contact(&mut self, now: Time, uptime: Duration, has_all_reports: bool) {
        self.contact = Some(Contact {
            uptime,
            at: now + self.frozen_for,
            next_round_at: now + CUT_OFF_AFTER,
            is_cut_off: false,
            next_room: 0,
            has_all_reports,
        });
    }

    pub(super) fn is_cut_off(&self) -> bool {
        self.contact.as_ref().is_some_and(|contact| contact.is_cut_off)
    }

    pub(super) fn order_check_ins_if_due(&mut self, now: Time, network: &mut impl Network) {
        let Some(mut contact) = self.contact.take_if(|it| it.next_round_at <= now) else { return };
        (contact.is_cut_off, contact.next_round_at) = (true, now + ROUND_INTERVAL);
        let uptime = contact.uptime + (now + self.frozen_for - contact.at);
        let (ids, first) = (self.room_ids(), contact.next_room);
        let mut left = LEAST_ROOMS_PER_ROUND.max(ids.len().div_ceil(ROUNDS_PER_TURN));
        self.contact = Some(contact);
        for at in (0..ids.len()).map(|turn| (first + turn) % ids.len()) {
            let is_told =
                self.with_endpoint(now, ids[at], network, |it| it.order_check_in(now, uptime));
            left -= usize::from(is_told == Some(true));
            if left == 0 {
                return self.contact.iter_mut().for_each(|contact| contact.next_room = at + 1);
            }
        }
    }

    /// Has every room tell the center of itself. The store has `lost` this much of the latest time.
    pub(super) fn recall_rooms(&mut self, now: Time, lost: Option<Duration>) {
        for (endpoint, _) in self.endpoints.values_mut() {
            let is_new = lost.is_some_and(|lost| now - endpoint.opened_at <= lost + OFFER_TIMEOUT);
            let cause = if is_new { RecallCause::OpenedInLostTime } else { RecallCause::Doubt };
            endpoint.room.recall(cause);
        }
    }
}
