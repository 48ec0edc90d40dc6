//! End claims, disputes, and how a room closes.

use tickwarden_link::Time;
use tickwarden_proto::limits::{
    CLAIM_GRACE, FIRST_REVIEW_SECONDS, MAX_CLAIMS_PER_SEAT, MAX_SEATS, MAX_SUMMARY_BYTES,
    ROOM_LINGER,
};
use tickwarden_proto::replay::Claim;
use tickwarden_proto::wire::Receipt;
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::dismissed::Reason;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{Seat, SeatSet, wire};

use super::{Output, Phase, Room};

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
            state.claim = Some(claim.clone());
            self.recorder.claims.push(claim);
            self.dispute_at.get_or_insert(now + CLAIM_GRACE);
            self.review_claims(out);
        }
    }

    fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.seats.iter().filter_map(|seat| seat.claim.as_ref())
    }

    pub(super) fn review_claims(&mut self, out: &mut Vec<Output>) {
        let (playing, claimed) = (self.playing(), self.seats_where(|seat| seat.claim.is_some()));
        match self.phase {
            Phase::Ending { .. } if claimed.covers(playing) => self.close(Cause::Ended, out),
            Phase::Running { .. } if claimed.covers(playing) => {
                if tickwarden_judge::claims_close_room(&self.header.roster, playing, self.claims())
                {
                    self.close(Cause::Agreed, out);
                } else {
                    self.raise_dispute();
                }
            }
            _ => {}
        }
    }

    /// Asks for the referee with the next report. Play goes on meanwhile.
    pub(super) fn raise_dispute(&mut self) {
        self.dispute_at = None;
        self.disputed_frame =
            self.claims().map(|claim| claim.frame).fold(self.disputed_frame, Ord::max);
    }

    /// A winner claims, so an ending is normally noticed. But if the winners are bots, nobody has
    /// a reason to, and the referee must be asked now and then.
    pub(super) fn review_if_unopposed(&mut self) {
        let first = FIRST_REVIEW_SECONDS * self.header.setup.frame_rate;
        let frame = self.log.last_frame();
        if frame.0.is_multiple_of(first)
            && (frame.0 / first).is_power_of_two()
            && self.header.roster.teams_among(self.playing()) < 2
        {
            self.disputed_frame = frame;
        }
    }

    pub(super) fn close(&mut self, cause: Cause, out: &mut Vec<Output>) {
        if !self.is_open() {
            return;
        }
        let missing = if cause == Cause::NotLoaded {
            self.playing() - self.present()
        } else {
            SeatSet::EMPTY
        };
        let closing = wire::Closing { cause: cause.into(), missing_seats: missing.0 };
        self.hashes.flush(&mut self.recorder.hashes);
        self.recorder.finish(closing);
        self.phase = Phase::Closed { closing, stored: false, leave_at: None };
        self.announce_closing(out);
    }

    pub(super) fn take_receipt(&mut self, now: Time, receipt: Receipt, out: &mut Vec<Output>) {
        match receipt {
            Receipt::Stored => {}
            Receipt::Settled => self.close(Cause::Referee, out),
            Receipt::Disowned => {
                self.close(Cause::Interrupted, out);
                self.recorder.abandon();
            }
        }
        if let Phase::Closed { stored, leave_at: leave_at @ None, .. } = &mut self.phase
            && self.recorder.is_done()
        {
            (*stored, *leave_at) = (receipt != Receipt::Disowned, Some(now + ROOM_LINGER));
            self.announce_closing(out);
        }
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
