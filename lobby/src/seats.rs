//! Whether a player is still in a match.

use tickwarden_api::{MatchState, MatchView};
use tickwarden_proto::Seat;
use tickwarden_service::Result;
use tickwarden_store::Transaction;

use crate::matches::Matches;
use crate::records::{Account, Booking, BookingStage};

/// A seat that its player can still go to.
pub(crate) struct OpenSeat {
    pub(crate) booking: Booking,
    pub(crate) seat: Seat,
    /// `None` until it has a room.
    pub(crate) placed: Option<MatchView>,
}

pub(crate) fn has_room(view: &MatchView) -> bool {
    matches!(view.state, MatchState::Loading | MatchState::Running)
}

/// A player who has forfeited is free, though the match goes on. So is one whose match is damaged.
/// Given `centers`, the match has its tickets.
pub(crate) fn open_seat(
    tx: &Transaction<'_>,
    matches: &dyn Matches,
    account: &Account,
    centers: Option<&[String]>,
) -> Result<Option<OpenSeat>> {
    let booking = account.last_match.as_deref().map(|id| tx.get_if_readable::<Booking>(id));
    let booking =
        booking.transpose()?.flatten().filter(|it| !matches!(it.stage, BookingStage::Settled));
    let Some((seat, booking)) = booking.and_then(|it| Some((it.seat_of(&account.id)?, it))) else {
        return Ok(None);
    };
    let placed = match matches.get(&booking.id, centers) {
        Err(error) if error.is_unreadable() => return Ok(None),
        placed => placed?,
    };
    let is_open = match &placed {
        Some(view) => {
            has_room(view) && view.seats.get(seat.index()).is_some_and(|it| !it.forfeited)
        }
        None => matches!(booking.stage, BookingStage::Wanted { .. }),
    };
    Ok(is_open.then_some(OpenSeat { booking, seat, placed }))
}
