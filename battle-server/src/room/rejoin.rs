//! A shortcut for a client that is far behind: the referee's snapshot. The client goes on running
//! the log meanwhile, so it loses nothing if none comes.

use tickwarden_proto::limits::MAX_REJOIN_SNAPSHOTS;
use tickwarden_proto::state_parts::Sender;
use tickwarden_proto::{Seat, SeatSet};

use super::{Output, Room};

impl Room {
    pub(super) fn ask_for_snapshot(&mut self, seat: Seat) {
        let has_referee = self.has_referee();
        let state = &mut self.seats[seat.index()];
        if has_referee && !state.wants_snapshot && state.snapshots_asked < MAX_REJOIN_SNAPSHOTS {
            state.wants_snapshot = true;
            state.snapshots_asked += 1;
            self.recorder.snapshot_seats |= SeatSet::of(seat);
            self.ask_referee();
        }
    }

    pub(super) fn offer_snapshot(&mut self, snapshot: &Sender, out: &mut Vec<Output>) {
        for (seat, state) in (0..).map(Seat).zip(&mut self.seats) {
            if std::mem::take(&mut state.wants_snapshot) && !state.repairs.is_sending_snapshot() {
                let snapshot = snapshot.for_peer(state.inflates);
                out.extend(snapshot.map(|snapshot| Output::StreamSnapshot(seat, snapshot)));
            }
        }
    }
}
