//! Splits in the hashes, and asking the referee. Play goes on meanwhile.

use tickwarden_judge::live;
use tickwarden_link::Time;
use tickwarden_proto::limits::{FIRST_REVIEW_SECONDS, MAX_REPAIRS, VOTE_WAIT};
use tickwarden_proto::state_parts::Sender;
use tickwarden_proto::wire::Policy;
use tickwarden_proto::wire::dismissed::Reason;
use tickwarden_proto::wire::repair::Finder;
use tickwarden_proto::{FrameNo, Seat, SeatSet, StateHash, borrowed, wire};

use super::{Output, Room};

#[derive(Default)]
pub(super) struct Disputes {
    /// How often the room has asked for the referee, how many of those the center has been told of,
    /// and how many have been answered.
    asked: u32,
    told: u32,
    answered: u32,
    /// How many of them were about splits.
    about_splits: u32,
    /// Since when there may have been a split that the referee has not been asked about.
    split_since: Option<Time>,
    /// The seats that have lost their say.
    pub(super) outvoted: SeatSet,
}

impl Disputes {
    /// The count for a report. A question waits until the evidence that raised it has all gone.
    pub(super) fn questions(&mut self, is_evidence_left: bool) -> u32 {
        self.told = if is_evidence_left { self.told } else { self.asked };
        self.told
    }
}

impl Room {
    pub(super) fn voters(&self) -> SeatSet {
        self.header.roster.humans - self.disputes.outvoted
    }

    /// The playing seats whose hashes are compared.
    fn compared(&self) -> SeatSet {
        self.playing() & self.seats_where(|seat| !seat.repairs.is_known_wrong())
    }

    pub(super) fn take_hash(
        &mut self,
        now: Time,
        seat: Seat,
        report: borrowed::FrameHash<'_>,
        out: &mut Vec<Output>,
    ) {
        let frame = FrameNo(report.frame);
        let hash = StateHash::from_slice(report.hash).filter(|_| frame <= self.log.last_frame());
        let Some(hash) = hash else {
            return self.dismiss(now, seat, Reason::Malformed, "a hash is malformed", out);
        };
        self.note_ran(now, seat, frame.0);
        let compared = self.compared();
        if !self.is_open() || !compared.contains(seat) {
            return;
        }
        let Some(sides) = self.hashes.add(seat, frame, hash, compared, &mut self.recorder.hashes)
        else {
            return;
        };
        self.disputes.split_since.get_or_insert(now);
        if self.header.rules.verify() != Policy::Always {
            let losers = live::outvoted(&self.header.roster, self.voters(), &sides);
            for loser in losers.unwrap_or_default().iter() {
                self.disputes.outvoted |= SeatSet::of(loser);
                self.order_repair(loser, frame, Finder::Majority, None, out);
            }
        }
    }

    /// A streamed room has nothing to ask, and no seat of it may have the referee's snapshot.
    pub(super) fn has_referee(&self) -> bool {
        self.header.rules.verify() != Policy::Never && !self.is_streamed()
    }

    /// Asks with the next report.
    pub(super) fn ask_referee(&mut self) {
        self.disputes.asked += u32::from(self.has_referee());
    }

    /// Asks about a split that has lasted, one question at a time. The answer names a seat, and a
    /// seat is named only so often. The limit here is for a referee that can name nobody.
    pub(super) fn review_split(&mut self, now: Time) {
        let Some(since) = self.disputes.split_since else { return };
        if !self.hashes.is_split(self.compared() & self.voters()) {
            self.disputes.split_since = None;
            return;
        }
        let is_vote_open =
            now < since + VOTE_WAIT && live::could_outvote(&self.header, self.voters());
        let Disputes { asked, answered, about_splits, .. } = self.disputes;
        let most = (MAX_REPAIRS + 1) * (self.header.roster.humans.len() + self.backend.joins_heard);
        if !is_vote_open && asked == answered && about_splits < most {
            self.disputes.about_splits += 1;
            self.disputes.split_since = None;
            self.ask_referee();
        }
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
            self.ask_referee();
        }
    }

    pub(super) fn take_ruling(&mut self, now: Time, ruling: wire::Ruling, out: &mut Vec<Output>) {
        let Disputes { asked, answered, .. } = &mut self.disputes;
        *answered = ruling.question.clamp(*answered, *asked);
        if let Some(ending) = ruling.over_at {
            return self.close_after(now, ending, out);
        }
        let snapshot = ruling.snapshot.or(ruling.large_snapshot).map(Sender::new);
        for wire::Divergence { seat, frame } in ruling.divergences {
            // Others may still be split once this one is set aside.
            self.disputes.split_since.get_or_insert(now);
            let seat = Seat(seat.try_into().unwrap_or(u8::MAX));
            self.order_repair(seat, FrameNo(frame), Finder::Referee, snapshot.clone(), out);
        }
        snapshot.inspect(|snapshot| self.offer_snapshot(snapshot, out));
    }
}
