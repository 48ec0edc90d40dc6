//! Who had each seat, and when.

use std::ops::RangeInclusive;

use super::Replay;
use crate::{Entry, ForfeitCause, FrameNo, Header, Roster, Seat, SeatSet};

/// One player's time in one seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tenure {
    /// The seat.
    pub seat: Seat,
    /// The matchmaker's id for the player. It is empty if the log does not say.
    pub player: String,
    /// The frame in which the player joined. It is the start for one that the header names.
    pub joined_at: FrameNo,
    /// When and why the player forfeited.
    pub forfeit: Option<(FrameNo, ForfeitCause)>,
    /// The frame in which the seat's next player joined.
    pub replaced_at: Option<FrameNo>,
}

impl Tenure {
    fn new(seat: Seat, player: String, joined_at: FrameNo) -> Self {
        Self { seat, player, joined_at, forfeit: None, replaced_at: None }
    }

    /// The frames for which whatever the seat said is this player's word.
    pub fn frames(&self) -> RangeInclusive<FrameNo> {
        self.joined_at..=FrameNo(self.replaced_at.map_or(u32::MAX, |frame| frame.0 - 1))
    }

    /// Whether this player had the seat after this frame, and had not forfeited.
    pub fn is_playing_after(&self, frame: FrameNo) -> bool {
        self.frames().contains(&frame) && self.forfeit.is_none_or(|(at, _)| frame < at)
    }
}

/// How the seats stand after some frame. The others are bots', or open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Holdings {
    /// Those that have a player.
    pub playing: SeatSet,
    /// Those that had one.
    pub forfeited: SeatSet,
}

impl Replay {
    /// The roster as it was in this frame, without the seats that got their first player later.
    pub fn roster_at(&self, frame: FrameNo) -> Roster {
        let mut roster = self.header.roster.clone();
        let joined = self.tenures.iter().filter(|it| it.joined_at <= frame).map(|it| it.seat);
        roster.humans = self.first_players() | joined.collect();
        roster
    }

    fn first_players(&self) -> SeatSet {
        let seats = self.header.roster.all.iter().zip(&self.header.setup.seats);
        seats.filter(|(_, setup)| !setup.bot && !setup.open).map(|(seat, _)| seat).collect()
    }

    /// By the log alone, so also within the frames that a fork was given.
    pub fn holdings_after(&self, frame: FrameNo) -> Holdings {
        let (mut playing, mut forfeited) = (self.first_players(), SeatSet::EMPTY);
        for (_, logged) in self.entries().take_while(|&(number, _)| number <= frame) {
            let (seat, from, to) = match logged.entry {
                Entry::Joined { seat, .. } => (seat, &mut forfeited, &mut playing),
                Entry::Forfeited { seat, .. } => (seat, &mut playing, &mut forfeited),
                _ => continue,
            };
            (*from, *to) = (*from - SeatSet::of(seat), *to | SeatSet::of(seat));
        }
        Holdings { playing, forfeited }
    }
}

/// Those of the players that the header names.
pub(super) fn at_start(header: &Header) -> Vec<Tenure> {
    header.roster.humans.iter().map(|seat| named_in(header, seat)).collect()
}

fn named_in(header: &Header, seat: Seat) -> Tenure {
    Tenure::new(seat, header.wire.players[seat.index()].clone(), FrameNo::START)
}

/// Takes note of the log's next entry. A fork's header names those who go on after the frames that it
/// was given, so the comings and goings in those frames are nobody's here.
pub(super) fn follow(tenures: &mut Vec<Tenure>, header: &Header, frame: FrameNo, entry: Entry<'_>) {
    let (Entry::Joined { seat, .. } | Entry::Forfeited { seat, .. }) = entry else { return };
    if frame <= header.forked_at() {
        tenures.retain(|tenure| tenure.seat != seat);
        tenures.extend(matches!(entry, Entry::Joined { .. }).then(|| named_in(header, seat)));
        return;
    }
    let last = tenures.iter_mut().rfind(|tenure| tenure.seat == seat);
    if let Entry::Forfeited { cause, .. } = entry {
        last.into_iter().for_each(|last| _ = last.forfeit.get_or_insert((frame, cause)));
    } else {
        last.into_iter().for_each(|last| last.replaced_at = Some(frame));
        tenures.push(Tenure::new(seat, String::new(), frame));
    }
}
