//! End claims, and how a room closes.

use std::time::Duration;

use tickwarden_judge::live;
use tickwarden_link::Time;
use tickwarden_proto::limits::{
    CLAIM_GRACE, GAME_GRACE, MAX_CLAIMS_PER_SEAT, MAX_SEATS, MAX_SUMMARY_BYTES, ROOM_LINGER,
};
use tickwarden_proto::replay::Claim;
use tickwarden_proto::wire::Receipt;
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::dismissed::Reason;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{Seat, SeatSet, wire};

use super::{Output, Phase, RecallCause, Room};

impl Room {
    pub(super) fn take_claim(
        &mut self,
        now: Time,
        seat: Seat,
        claim: wire::Claim,
        out: &mut Vec<Output>,
    ) {
        let claim = Claim::from_wire(seat, claim).filter(|claim| {
            (1..=self.log.last_frame().0).contains(&claim.frame.0)
                && claim.outcome.places.len() <= MAX_SEATS
                && claim.outcome.summary.len() <= MAX_SUMMARY_BYTES
        });
        let Some(claim) = claim else {
            return self.dismiss(now, seat, Reason::Malformed, "a claim is malformed", out);
        };
        let is_open = self.is_open();
        let state = &mut self.seats[seat.index()];
        if is_open
            && state.claims_made < MAX_CLAIMS_PER_SEAT
            && state.claim.as_ref() != Some(&claim)
        {
            state.claims_made += 1;
            state.claimed_through = state.claimed_through.max(claim.frame);
            state.claim = Some(claim.clone());
            // A player who joined after the ending has no say in it.
            self.recorder.claims.extend((claim.frame >= state.since).then_some(claim));
            self.dispute_at.get_or_insert(now + CLAIM_GRACE);
            self.review_claims(now, out);
        }
    }

    fn claims(&self) -> impl Iterator<Item = &Claim> + Clone {
        self.seats.iter().filter_map(|seat| seat.claim.as_ref())
    }

    /// The log has its `end` event.
    pub(super) fn await_ending(&mut self, now: Time) {
        let grace = if self.is_streamed() { GAME_GRACE } else { CLAIM_GRACE };
        self.phase = Phase::Ending { deadline: now + grace, cause: Cause::Ended };
    }

    pub(super) fn review_claims(&mut self, now: Time, out: &mut Vec<Output>) {
        let (playing, claimed) = (self.playing(), self.seats_where(|seat| seat.claim.is_some()));
        match self.phase {
            _ if self.is_streamed() => {}
            Phase::Ending { cause, .. } if claimed.covers(playing) => self.close(now, cause, out),
            Phase::Running { .. } if claimed.covers(playing) => {
                if live::all_agree(&self.header.roster, playing, self.claims()) {
                    self.close(now, Cause::Agreed, out);
                } else {
                    self.dispute_claims(now, out);
                }
            }
            _ => {}
        }
    }

    /// The claims so far are all that there will be for now, and not all agree.
    pub(super) fn dispute_claims(&mut self, now: Time, out: &mut Vec<Output>) {
        self.dispute_at = None;
        match live::closes_without_all(&self.header, self.playing(), self.voters(), self.claims()) {
            Some(cause) => self.close(now, cause, out),
            None => self.ask_referee(),
        }
    }

    /// The referee has seen the match end on this frame. If that was just now, honest claims are
    /// still on their way.
    pub(super) fn close_after(&mut self, now: Time, ending: u32, out: &mut Vec<Output>) {
        if let Phase::Running { .. } = self.phase {
            let frames_since = self.log.last_frame().0.saturating_sub(ending);
            let since = Duration::from_secs_f64(f64::from(frames_since) / self.pace);
            let deadline = now + CLAIM_GRACE.saturating_sub(since);
            self.end_pause(now, out);
            self.phase = Phase::Ending { deadline, cause: Cause::Referee };
            self.review_claims(now, out);
        }
    }

    pub(super) fn close(&mut self, now: Time, cause: Cause, out: &mut Vec<Output>) {
        if !self.is_open() {
            return;
        }
        let has_waited_in_vain = cause == Cause::Suspended && !self.is_told_to_suspend;
        let missing = if cause == Cause::NotLoaded || has_waited_in_vain {
            self.playing() - self.present() - self.leaving()
        } else {
            SeatSet::EMPTY
        };
        let closing = wire::Closing { cause: cause.into(), missing_seats: missing.0 };
        self.end_pause(now, out);
        self.sample();
        self.hashes.flush(&mut self.recorder.hashes);
        self.seal(closing, out);
    }

    /// Closes a room whose code has panicked. It touches as little as it can, and keeps the log.
    pub(crate) fn abort(&mut self, out: &mut Vec<Output>) {
        if self.is_open() {
            self.seal(wire::Closing { cause: Cause::Interrupted.into(), missing_seats: 0 }, out);
        }
    }

    fn seal(&mut self, closing: wire::Closing, out: &mut Vec<Output>) {
        self.recorder.finish(closing);
        (self.freeze, self.tails) = (None, None);
        self.phase = Phase::Closed { closing, stored: false, leave_at: None };
        self.announce_closing(out);
    }

    pub(super) fn take_receipt(&mut self, now: Time, receipt: Receipt, out: &mut Vec<Output>) {
        match receipt {
            // The recorder has closed the log by itself, because it could not read the rest.
            Receipt::Stored if self.recorder.is_done() => self.close(now, Cause::Interrupted, out),
            Receipt::Stored | Receipt::Resend => {}
            Receipt::Unknown => return self.recall(RecallCause::Doubt),
            Receipt::Moved => return self.mark_moved(now, None, out),
            Receipt::Cancelled => self.give_up(now, Cause::Cancelled, out),
            Receipt::Disowned => self.give_up(now, Cause::Interrupted, out),
        }
        if let Phase::Closed { stored, leave_at: leave_at @ None, .. } = &mut self.phase
            && self.recorder.is_done()
            && self.recall.is_none()
        {
            (*stored, *leave_at) = (receipt == Receipt::Stored, Some(now + ROOM_LINGER));
            self.announce_closing(out);
        }
    }

    /// The center wants no more of this room.
    fn give_up(&mut self, now: Time, cause: Cause, out: &mut Vec<Output>) {
        self.close(now, cause, out);
        self.recorder.abandon();
    }

    fn announce_closing(&self, out: &mut Vec<Output>) {
        if let Some(notice) = self.closed_notice() {
            self.broadcast(&notice, out);
        }
    }

    pub(super) fn closed_notice(&self) -> Option<Kind> {
        let Phase::Closed { closing, stored, .. } = self.phase else { return None };
        let last_frame = self.log.last_frame().0;
        Some(Kind::Closed(wire::Closed { closing: Some(closing), last_frame, stored }))
    }
}
