//! Gathers from the clients the frames that the last server had not stored.
//!
//! Nobody is welcomed meanwhile, since the welcome says where the log goes on. A claim is checked
//! against its tag before any of its frames are kept, so a liar costs one MAC.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::{
    FIRST_ARRIVAL_WAIT, LEAST_TAIL_BYTES_PER_S, MAX_TAIL_BYTES, RESUME_WAIT,
};
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::{Entry, Epoch, LogDigest, Seat, SeatSet, log, wire};

use super::{Output, Phase, Presence, Room, SeatState};

pub(super) struct TailCollection {
    /// The seats that have yet to answer.
    awaited: SeatSet,
    /// They are waited for until then.
    pub(super) closes_at: Time,
    /// That of the last stored frame. An earlier epoch's later frames were given up long ago.
    least_epoch: Epoch,
    /// The true claims that are better than `best`, one for a seat at most.
    uploads: Vec<Upload>,
    best: Option<Upload>,
}

struct Upload {
    seat: Seat,
    claim: wire::Tail,
    began_at: Time,
    frames: Vec<u8>,
    /// Of the stored log and those frames.
    digest: LogDigest,
}

/// A later server went on from an earlier one's tail, or else without it.
fn rank(tail: &wire::Tail) -> (u32, u32) {
    (tail.epoch, tail.last_frame)
}

impl Upload {
    fn is_due_at(&self) -> Time {
        let earned = Duration::from_secs(self.frames.len() as u64) / LEAST_TAIL_BYTES_PER_S;
        self.began_at + RESUME_WAIT + earned
    }
}

impl TailCollection {
    /// Players are let in at `opens_at`.
    pub(super) fn new(opens_at: Time, awaited: SeatSet, least_epoch: Epoch) -> Self {
        let (closes_at, (uploads, best)) = (opens_at + FIRST_ARRIVAL_WAIT, Default::default());
        Self { awaited, closes_at, least_epoch, uploads, best }
    }

    /// When it ends, unless more arrives. It is in the past once there is nothing to wait for.
    pub(super) fn deadline(&self) -> Time {
        let answers = if self.awaited.is_empty() { Time::ZERO } else { self.closes_at };
        self.uploads.iter().map(Upload::is_due_at).fold(answers, Time::max)
    }

    pub(super) fn wait_for(&mut self, seat: Seat) {
        self.awaited |= SeatSet::of(seat);
    }

    /// The seat's connection has ended, and any upload with it.
    pub(super) fn interrupt(&mut self, seat: Seat) {
        if self.uploads.extract_if(.., |upload| upload.seat == seat).count() > 0 {
            self.awaited |= SeatSet::of(seat);
        }
    }

    fn complete(&mut self, upload: Upload, seats: usize) {
        if upload.digest.sha256()[..] != upload.claim.log_sha256 {
            return;
        }
        let entries = log::frames(&upload.frames).flatten().flat_map(|it| log::entries(it, seats));
        let mut gone = SeatSet::EMPTY;
        for logged in entries.flatten() {
            match logged.entry {
                Entry::Forfeited { seat, .. } => gone |= SeatSet::of(seat),
                Entry::Joined { seat, .. } => gone = gone - SeatSet::of(seat),
                _ => {}
            }
        }
        self.awaited = self.awaited - gone;
        self.uploads.retain(|other| rank(&other.claim) > rank(&upload.claim));
        self.best = Some(upload);
    }
}

impl Room {
    /// Called in place of the welcome, for a new connection.
    pub(super) fn ask_for_tail(&mut self, now: Time, seat: Seat, out: &mut Vec<Output>) {
        let is_first = !self.has_players();
        let Some(tails) = &mut self.tails else { return };
        tails.interrupt(seat);
        if is_first {
            tails.closes_at = now + RESUME_WAIT;
        }
        let waits_ms = (tails.closes_at - now).as_millis() as u32;
        let wanted = wire::TailWanted { after_frame: self.log.last_frame().0, waits_ms };
        out.push(Output::Notice(seat, Kind::TailWanted(wanted)));
        self.set_presence(now, seat, Presence::Loading { percent: 0 });
    }

    pub(super) fn take_tail(&mut self, now: Time, seat: Seat, claim: wire::Tail) {
        let (Some(tails), Some(tags)) = (&mut self.tails, &self.log.tags) else { return };
        let has_uploaded = tails.uploads.iter().any(|upload| upload.seat == seat);
        tails.awaited = tails.awaited - SeatSet::of(seat);
        let length = claim.log_bytes.saturating_sub(self.log.end()) as usize;
        if now < tails.closes_at
            && !has_uploaded
            && (1..=MAX_TAIL_BYTES).contains(&length)
            && (tails.least_epoch..Epoch::after(&self.moves)).contains(&Epoch(claim.epoch))
            && tails.best.as_ref().is_none_or(|best| rank(&best.claim) < rank(&claim))
            && tags.key.has_tagged(&claim)
        {
            let (frames, digest) = (Vec::new(), tags.digest.clone());
            tails.uploads.push(Upload { seat, claim, began_at: now, frames, digest });
        }
    }

    pub(super) fn take_tail_part(&mut self, seat: Seat, part: &[u8]) {
        let Some(tails) = &mut self.tails else { return };
        let Some(at) = tails.uploads.iter().position(|upload| upload.seat == seat) else { return };
        let upload = &mut tails.uploads[at];
        upload.frames.extend(part);
        upload.digest.add(part);
        if upload.digest.bytes() >= upload.claim.log_bytes {
            let upload = tails.uploads.swap_remove(at);
            tails.complete(upload, self.seats.len());
        }
    }

    /// Goes on from the best tail, and welcomes those who have come.
    pub(super) fn finish_collecting(&mut self, now: Time, out: &mut Vec<Output>) {
        let Some(tails) = self.tails.take() else { return };
        let connected = self.seats_where(SeatState::is_connected);
        if let Some(Upload { claim, frames, .. }) = &tails.best {
            self.adopt_tail(now, Epoch(claim.epoch), frames);
        }
        let logged = self.seats_where(|seat| seat.logged_present);
        if !self.awaits_all()
            && let Phase::Loading { deadline, awaited, .. } = &mut self.phase
        {
            // Those that have not answered have had their time.
            *awaited = ((*awaited & logged) - tails.awaited) | connected;
            *deadline = now + RESUME_WAIT;
        }
        connected.iter().for_each(|seat| self.welcome(now, seat, out));
        self.suspend_if_due(now, out);
        self.start_if_all_loaded(now, out);
    }

    /// Its frames keep their epoch in their tags. Otherwise a part of them, in a client that got it
    /// here, would outrank the whole if this server were lost too.
    fn adopt_tail(&mut self, now: Time, epoch: Epoch, frames: &[u8]) {
        self.append_logged(now, Some(epoch), log::frames(frames).flatten());
        self.postpone_joins();
        let last_frame = self.log.last_frame().0;
        let later = self.moves.iter_mut().filter(|it| Epoch(it.epoch) > epoch);
        later.for_each(|it| it.frame = last_frame);
    }
}
