//! Compares the seats' hashes frame by frame, and keeps the few that a judge needs: one frame a
//! second, and every frame on which two seats begin to differ. It never says who is right.

use std::collections::VecDeque;

use tickwarden_link::prefetch;
use tickwarden_proto::limits::{HASH_WINDOW_FRAMES, MAX_REPEATED_SPLITS};
use tickwarden_proto::replay::HashReport;
use tickwarden_proto::{FrameNo, Header, Seat, SeatSet, StateHash};

pub(super) struct HashComparison {
    hash_every: u32,
    /// Frames at multiples of this are always kept.
    checkpoint_every: u32,
    /// The hashed frames that some seat has yet to report, starting with `first`.
    window: VecDeque<Tally>,
    first: FrameNo,
    seats: Vec<SeatHashes>,
    repeated_splits: u32,
}

#[derive(Clone, Copy, Default)]
struct SeatHashes {
    reported_through: FrameNo,
    /// Its hashes up to this frame date from before a repair.
    stale_through: FrameNo,
    /// The seats that this one is split from now, and has ever been.
    apart_from: SeatSet,
    ever_apart_from: SeatSet,
}

/// One frame's distinct hashes. The first stands apart so that agreement allocates nothing.
#[derive(Default)]
struct Tally {
    first: Option<(StateHash, SeatSet)>,
    others: Vec<(StateHash, SeatSet)>,
    begins_split: bool,
    recorded: SeatSet,
}

impl Tally {
    /// Returns the seats that agree with `seat`, and those that do not.
    fn add(&mut self, seat: Seat, hash: StateHash) -> (SeatSet, SeatSet) {
        let (mut same, mut different) = (SeatSet::EMPTY, SeatSet::EMPTY);
        for (theirs, seats) in self.first.iter_mut().chain(&mut self.others) {
            if *theirs == hash {
                same = *seats;
                *seats |= SeatSet::of(seat);
            } else {
                different |= *seats;
            }
        }
        if self.first.is_none() {
            self.first = Some((hash, SeatSet::of(seat)));
        } else if same.is_empty() {
            self.others.push((hash, SeatSet::of(seat)));
        }
        (same, different)
    }

    fn record(&mut self, frame: FrameNo, evidence: &mut Vec<HashReport>) {
        for &(hash, seats) in self.first.iter().chain(&self.others) {
            if !self.recorded.covers(seats) {
                evidence.push(HashReport { frame, hash, seats: seats - self.recorded });
                self.recorded |= seats;
            }
        }
    }
}

impl HashComparison {
    pub(super) fn prefetch(&self) {
        prefetch(self.window.as_slices().0);
        prefetch(&self.seats[..]);
    }

    pub(super) fn new(header: &Header) -> Self {
        let hash_every = header.rules.hash_every;
        Self {
            hash_every,
            checkpoint_every: header.setup.frame_rate.next_multiple_of(hash_every),
            window: VecDeque::new(),
            first: FrameNo(hash_every),
            seats: vec![SeatHashes::default(); header.setup.seats.len()],
            repeated_splits: 0,
        }
    }

    /// Another server has compared the frames up to this one.
    pub(super) fn skip(&mut self, frame: FrameNo) {
        let hashed = FrameNo(frame.0 - frame.0 % self.hash_every);
        self.first = FrameNo(hashed.0 + self.hash_every);
        self.seats.iter_mut().for_each(|seat| seat.reported_through = hashed);
    }

    pub(super) fn reported_through(&self, seat: Seat) -> FrameNo {
        self.seats[seat.index()].reported_through
    }

    /// Takes a hash for a frame that has closed. A seat's frames only ever go forward, so it can
    /// neither take a hash back nor add evidence without end.
    ///
    /// If a split begins on that frame, this gives its sides so far.
    pub(super) fn add(
        &mut self,
        seat: Seat,
        frame: FrameNo,
        hash: StateHash,
        playing: SeatSet,
        evidence: &mut Vec<HashReport>,
    ) -> Option<Vec<SeatSet>> {
        if frame <= self.reported_through(seat) || !frame.0.is_multiple_of(self.hash_every) {
            return None;
        }
        self.seats[seat.index()].reported_through = frame;
        if frame < self.first {
            // Too late to compare with the others, but the referee can still check it.
            let seats = SeatSet::of(seat);
            evidence.extend(self.is_checkpoint(frame).then_some(HashReport { frame, hash, seats }));
            return None;
        }
        let span = (HASH_WINDOW_FRAMES as u32 - 1) * self.hash_every;
        self.retire_below(FrameNo(frame.0.saturating_sub(span)), evidence);

        let at = ((frame.0 - self.first.0) / self.hash_every) as usize;
        self.window.resize_with(self.window.len().max(at + 1), Tally::default);
        let (same, different) = self.window[at].add(seat, hash);
        let is_current = |other: &Seat| self.seats[other.index()].stale_through < frame;
        let different = different.iter().filter(is_current).collect();
        self.window[at].begins_split |= self.note_pairs(seat, frame, same, different);
        let tally = &mut self.window[at];
        let sides = tally.begins_split.then(|| {
            tally.record(frame, evidence);
            tally.first.iter().chain(&tally.others).map(|&(_, seats)| seats).collect()
        });
        if let Some(slowest) = playing.iter().map(|seat| self.reported_through(seat)).min() {
            self.retire_below(FrameNo(slowest.0 + self.hash_every), evidence);
        }
        sides
    }

    /// Whether any two of these seats are split now.
    pub(super) fn is_split(&self, seats: SeatSet) -> bool {
        seats.iter().any(|seat| !(self.seats[seat.index()].apart_from & seats).is_empty())
    }

    /// This seat has a new state. Only its hashes after `stale_through` are compared, and its next
    /// difference from any other is a new split.
    pub(super) fn reset_seat(&mut self, seat: Seat, stale_through: FrameNo) {
        let own = &mut self.seats[seat.index()];
        // Frames that are hashed are multiples, and so must this be.
        own.reported_through = FrameNo(stale_through.0 - stale_through.0 % self.hash_every);
        own.stale_through = stale_through;
        for (other, hashes) in (0..).map(Seat).zip(&mut self.seats) {
            let kept = if other == seat { SeatSet::EMPTY } else { hashes.ever_apart_from };
            hashes.ever_apart_from = kept - SeatSet::of(seat);
            hashes.apart_from = hashes.apart_from & hashes.ever_apart_from;
        }
    }

    /// Keeps what is left in the window, because the room is closing or leaving.
    pub(super) fn flush(&mut self, evidence: &mut Vec<HashReport>) {
        self.retire_below(
            FrameNo(self.first.0 + self.window.len() as u32 * self.hash_every),
            evidence,
        );
    }

    fn is_checkpoint(&self, frame: FrameNo) -> bool {
        frame.0.is_multiple_of(self.checkpoint_every)
    }

    /// Returns whether a split that is worth keeping begins here.
    fn note_pairs(
        &mut self,
        seat: Seat,
        frame: FrameNo,
        same: SeatSet,
        different: SeatSet,
    ) -> bool {
        let before = self.seats[seat.index()];
        // A split ends only at a checkpoint, so each pair begins at most one a second.
        let healed =
            if self.is_checkpoint(frame) { same & before.apart_from } else { SeatSet::EMPTY };
        for other in (different | healed).iter() {
            for (one, two) in [(seat, other), (other, seat)] {
                let (one, two) = (&mut self.seats[one.index()], SeatSet::of(two));
                one.apart_from = if healed.contains(other) {
                    one.apart_from - two
                } else {
                    one.apart_from | two
                };
                one.ever_apart_from |= one.apart_from;
            }
        }
        if before.apart_from.covers(different) {
            return false;
        }
        let is_repeat = before.ever_apart_from.covers(different);
        self.repeated_splits += u32::from(is_repeat);
        !is_repeat || self.repeated_splits <= MAX_REPEATED_SPLITS
    }

    /// Lets go of the frames below `end`, which is a multiple of `hash_every`.
    fn retire_below(&mut self, end: FrameNo, evidence: &mut Vec<HashReport>) {
        while self.first < end
            && let Some(mut tally) = self.window.pop_front()
        {
            if self.is_checkpoint(self.first) {
                tally.record(self.first, evidence);
            }
            self.first.0 += self.hash_every;
        }
        self.first = self.first.max(end);
    }
}
