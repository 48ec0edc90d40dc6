use tickwarden_proto::replay::Replay;
use tickwarden_proto::{EndCause, Entry, ForfeitCause, FrameNo, Seat, SeatSet};

/// What the server decided, up to the last frame that counts.
pub(crate) struct Timeline {
    forfeits: Vec<(Seat, FrameNo)>,
    pub(crate) surrendered: SeatSet,
    pub(crate) end: Option<EndCause>,
    pub(crate) last: FrameNo,
}

impl Timeline {
    pub(crate) fn through(replay: &Replay, last: FrameNo) -> Self {
        let mut timeline =
            Self { forfeits: Vec::new(), surrendered: SeatSet::EMPTY, end: None, last };
        for (frame, logged) in replay.entries().take_while(|&(frame, _)| frame <= last) {
            match logged.entry {
                Entry::Forfeited { seat, cause } if timeline.forfeited_at(seat).is_none() => {
                    timeline.forfeits.push((seat, frame));
                    if cause == ForfeitCause::Surrendered {
                        timeline.surrendered |= SeatSet::from_iter([seat]);
                    }
                }
                Entry::End { cause } => timeline.end = Some(cause),
                _ => {}
            }
        }
        timeline
    }

    pub(crate) fn forfeited_at(&self, seat: Seat) -> Option<FrameNo> {
        self.forfeits.iter().find(|&&(who, _)| who == seat).map(|&(_, frame)| frame)
    }

    pub(crate) fn forfeited_by(&self, frame: FrameNo) -> SeatSet {
        self.forfeits.iter().filter(|&&(_, at)| at <= frame).map(|&(seat, _)| seat).collect()
    }
}
