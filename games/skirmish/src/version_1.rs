//! Plays `skirmish@1` natively. Its rules are today's, but it knows no open seat, join or backend event.

use tickwarden_sim_core::{Entry, Frame, FrameBuf, Setup};

/// Its name and version.
pub const GAME: &str = "skirmish@1";

/// The setup as that version reads it.
pub fn setup(setup: &Setup) -> Setup {
    let mut setup = setup.clone();
    setup.seats.iter_mut().for_each(|seat| seat.open = false);
    setup
}

/// The frame without what that version skips.
pub fn frame(frame: Frame<'_>) -> FrameBuf {
    let mut known = FrameBuf::new(frame.number());
    let is_known =
        |entry: &Entry<'_>| !matches!(entry, Entry::Backend { .. } | Entry::Joined { .. });
    frame.entries().filter(is_known).for_each(|entry| known.push(entry));
    known
}
