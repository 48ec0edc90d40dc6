//! What a room does for a center that has lost part of its log, or all of its match.

use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::{NO_CHECK_INS, Seat, SeatSet, wire};

use super::{Phase, Room};

/// Why a room's next report is a recall.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RecallCause {
    /// The center may lack some of what it has been told.
    Doubt,
    /// The store has gone back to before the room opened.
    OpenedInLostTime,
}

impl Room {
    /// The center has only this many of the chunks.
    pub(super) fn resend_from(&mut self, chunks: u32) {
        self.recorder.go_back_to(chunks);
        self.stay_for_center();
    }

    /// A room that the center has withdrawn, moved away or passed over has nothing to remind it of.
    pub(crate) fn recall(&mut self, cause: RecallCause) {
        // No other room has a match that is forked or resumed, and the store has forgotten this one's offer.
        let is_only_room = self.awaits_all() && !self.incoming_move.was_failover;
        if cause == RecallCause::OpenedInLostTime && is_only_room {
            self.incoming_move.is_unconfirmed = false;
        }
        let was_cancelled = self.orders.is_cancelled && self.orders.route.is_some();
        if !self.incoming_move.is_unconfirmed && (was_cancelled || !self.recorder.is_abandoned()) {
            self.recall = self.recall.max(Some(cause));
            self.stay_for_center();
        }
    }

    /// The receipt for what it is about to send lets it go again.
    fn stay_for_center(&mut self) {
        let has_news = self.recall.is_some() || !self.recorder.is_done();
        if let Phase::Closed { leave_at, .. } = &mut self.phase {
            leave_at.take_if(|_| has_news);
        }
    }

    /// Whether any seat has ever connected.
    pub(super) fn has_players(&self) -> bool {
        self.seats.iter().any(|seat| seat.has_connected)
    }

    /// Whether the center will hear no more from it.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.recorder.is_abandoned() && self.recall.is_none()
    }

    /// The caller adds the seats' secrets and its address, and the rest of any offer.
    pub(super) fn take_recall(&mut self) -> Option<wire::Recall> {
        let is_from_lost_time = self.recall.take()? == RecallCause::OpenedInLostTime;
        // A match whose room has been let go may have been deleted since. One that no seat has come
        // to may have been refused to its matchmaker.
        let is_in_use = self.has_players()
            && match self.phase {
                Phase::Closed { closing, stored, .. } => {
                    !stored && closing.cause() != Cause::Cancelled
                }
                _ => true,
            };
        let offer = (is_from_lost_time || is_in_use).then(|| wire::Offer {
            header: Some(self.header.wire.clone()),
            start_hash: self.start_hash.map(|hash| hash.0.into()).unwrap_or_default(),
            ..Default::default()
        });
        Some(wire::Recall {
            offer,
            is_from_lost_time,
            has_players: self.has_players(),
            moves: self.moves.clone(),
            was_failover: self.incoming_move.was_failover,
            inherited_chunks: self.incoming_move.inherited_chunks,
            orders: Some(wire::Orders::clone(&self.orders)),
            ..Default::default()
        })
    }

    /// The connected seats whose clients would not hear of a move while they play here.
    pub(super) fn old_client_seats(&self) -> SeatSet {
        let is_old = |seat: &Seat| !self.seats[seat.index()].follows_moves;
        match self.log.tags {
            Some(_) => self.present().iter().filter(is_old).collect(),
            None => NO_CHECK_INS,
        }
    }
}
