use tickwarden_proto::replay::{Replay, Tenure};
use tickwarden_proto::{EndCause, Entry, ForfeitCause, FrameNo, Seat, SeatSet};

/// What the server decided, up to the last frame that counts.
pub(crate) struct Timeline {
    /// Of the players who had joined by then, without any later forfeit.
    pub(crate) tenures: Vec<Tenure>,
    pub(crate) end: Option<EndCause>,
    pub(crate) last: FrameNo,
}

impl Timeline {
    pub(crate) fn through(replay: &Replay, last: FrameNo) -> Self {
        let so_far =
            |it: &Tenure| Tenure { forfeit: it.forfeit.filter(|it| it.0 <= last), ..it.clone() };
        let tenures = replay.tenures.iter().filter(|it| it.joined_at <= last).map(so_far).collect();
        let entries = replay.entries().take_while(|&(frame, _)| frame <= last);
        let ends = entries.filter_map(|(_, logged)| match logged.entry {
            Entry::End { cause } => Some(cause),
            _ => None,
        });
        Self { tenures, end: ends.last(), last }
    }

    /// That of the seat's last player.
    pub(crate) fn tenure_of(&self, seat: Seat) -> Option<&Tenure> {
        self.tenures.iter().rfind(|tenure| tenure.seat == seat)
    }

    /// It looks only at the last player of each seat.
    pub(crate) fn surrendered_or_kicked(&self) -> SeatSet {
        let is_out = |&seat: &Seat| {
            let forfeit = self.tenure_of(seat).and_then(|tenure| tenure.forfeit);
            matches!(forfeit, Some((_, ForfeitCause::Surrendered | ForfeitCause::Operator)))
        };
        SeatSet(u32::MAX).iter().filter(is_out).collect()
    }
}
