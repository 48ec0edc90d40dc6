//! Brings a diverged client back, and takes its wrong state as evidence.

use tickwarden_link::Time;
use tickwarden_proto::limits::{MAX_REPAIRS, MAX_UPLOAD_BYTES};
use tickwarden_proto::state_parts::{Receiver, Sender};
use tickwarden_proto::wire::dismissed::Reason;
use tickwarden_proto::wire::notice::Kind;
use tickwarden_proto::wire::repair::{Finder, Remedy};
use tickwarden_proto::{FrameNo, Malformed, Seat, wire};

use super::{Output, Phase, Presence, Room, SeatState};

/// One seat's repairs.
#[derive(Default)]
pub(super) struct Repairs {
    /// How many its earlier players have had. The numbers go on from there.
    earlier: u32,
    last: Option<wire::Repair>,
    /// Kept until the repair is done, for a seat that must connect again.
    snapshot: Option<Sender>,
    /// There while the last repair's upload is awaited.
    upload: Option<Receiver>,
}

impl Repairs {
    /// Whether the seat has diverged, and has not repaired itself since.
    pub(super) fn is_known_wrong(&self) -> bool {
        self.last.is_some_and(|repair| repair.repaired_at == 0)
    }

    /// Another server ordered this one. Its snapshot is lost, so the seat runs the log again.
    pub(super) fn restore(&mut self, repair: wire::Repair) {
        self.last = Some(repair);
    }

    /// The seat has a new player.
    pub(super) fn hand_over(&mut self) {
        *self = Self { earlier: self.count(), ..Self::default() };
    }

    fn count(&self) -> u32 {
        self.last.map_or(self.earlier, |last| last.number)
    }

    pub(super) fn is_sending_snapshot(&self) -> bool {
        self.snapshot.is_some()
    }

    fn under_way(&mut self) -> Option<&mut wire::Repair> {
        self.last
            .as_mut()
            .filter(|repair| repair.repaired_at == 0 && repair.remedy() != Remedy::None)
    }
}

impl Room {
    /// Does nothing if this divergence has been dealt with, or it is too late to.
    pub(super) fn order_repair(
        &mut self,
        seat: Seat,
        diverged_at: FrameNo,
        found_by: Finder,
        snapshot: Option<Sender>,
        out: &mut Vec<Output>,
    ) {
        if !matches!(self.phase, Phase::Running { .. }) || !self.playing().contains(seat) {
            return;
        }
        let SeatState { repairs, since, .. } = &mut self.seats[seat.index()];
        if diverged_at < *since || repairs.last.is_some_and(|last| !last.is_behind(diverged_at)) {
            return;
        }
        let (number, earlier) = (repairs.count() + 1, repairs.earlier);
        let remedy = match snapshot {
            _ if number - earlier > MAX_REPAIRS => Remedy::None,
            Some(_) => Remedy::Snapshot,
            None => Remedy::Rerun,
        };
        let repair = wire::Repair {
            seat: seat.0.into(),
            number,
            diverged_at: diverged_at.0,
            found_by: found_by.into(),
            remedy: remedy.into(),
            named_at: self.log.last_frame().0,
            ..Default::default()
        };
        // Without a build, nothing could ever open an upload. Where a majority may settle the
        // match, one is enough, since it is kept until somebody asks for a recheck.
        let most = if found_by == Finder::Majority { 1 } else { MAX_REPAIRS };
        let wants_state = number <= most && self.header.build_sha256().is_some();
        *repairs = Repairs {
            earlier,
            last: Some(repair),
            snapshot: snapshot.filter(|_| remedy == Remedy::Snapshot),
            upload: wants_state.then(|| Receiver::new(MAX_UPLOAD_BYTES)),
        };
        self.recorder.repairs.push(repair);
        self.counters.divergences += 1;
        self.send_repair_order(seat, out);
    }

    /// Tells a seat that is present of the repair or the upload that it owes, if there is one.
    pub(super) fn send_repair_order(&mut self, seat: Seat, out: &mut Vec<Output>) {
        let SeatState { repairs, presence, inflates, .. } = &mut self.seats[seat.index()];
        let is_owed = repairs.under_way().is_some() || repairs.upload.is_some();
        let repair = repairs.last.filter(|_| is_owed && *presence == Presence::Present);
        let Some(wire::Repair { number, diverged_at, .. }) = repair else { return };
        let snapshot = repairs.snapshot.as_ref().and_then(|snapshot| snapshot.for_peer(*inflates));
        let (has_snapshot, wants_state) = (snapshot.is_some(), repairs.upload.is_some());
        let order = wire::RepairOrder { number, diverged_at, has_snapshot, wants_state };
        out.push(Output::Notice(seat, Kind::Repair(order)));
        out.extend(snapshot.map(|snapshot| Output::StreamSnapshot(seat, snapshot)));
    }

    pub(super) fn take_repaired(&mut self, seat: Seat, number: u32) {
        let is_open = self.is_open();
        let state = &mut self.seats[seat.index()];
        let repair = state.repairs.under_way().filter(|repair| is_open && repair.number == number);
        let Some(repair) = repair else { return };
        state.claim = None;
        repair.repaired_at = self.log.last_frame().0;
        let stale_through = self.hashes.reported_through(seat).max(state.claimed_through);
        repair.stale_through = stale_through.0;
        self.recorder.repairs.push(*repair);
        state.repairs.snapshot = None;
        self.hashes.reset_seat(seat, stale_through);
    }

    pub(super) fn take_state(
        &mut self,
        now: Time,
        seat: Seat,
        part: wire::StatePart,
        out: &mut Vec<Output>,
    ) {
        let is_open = self.is_open();
        let Repairs { last: Some(repair), upload, .. } = &mut self.seats[seat.index()].repairs
        else {
            return;
        };
        match upload.as_mut().filter(|_| is_open).map_or(Ok(None), |upload| upload.add(part)) {
            Ok(None) => {}
            Ok(state) => {
                *upload = None;
                let (seat, repair) = (repair.seat, repair.number);
                self.recorder.uploads.push_back(wire::Upload { seat, repair, state });
            }
            Err(Malformed(detail)) => self.dismiss(now, seat, Reason::Malformed, &detail, out),
        }
    }
}
