//! What an operator or a backend can have done to a match that has a room.

use tickwarden_api::{CancelReason, ForfeitRequest, JoinRequest, MatchState, MatchView};
use tickwarden_proto::{Seat, SeatSet};
use tickwarden_service::{Error, Poll, Result};
use tickwarden_store::{Transaction, UnixMs};

use super::driver::Loaded;
use super::machine::Event;
use super::seats;
use super::stage::Stage;
use super::view::{self, Tickets};
use crate::core::Core;
use crate::messages::{Kept, OrdersMail, id_under};

#[derive(Clone, Debug)]
pub(crate) enum Order {
    /// The match is to have no result.
    Cancel,
    /// The same, since one of its assets is not to be had.
    CancelForAsset,
    End,
    /// Its players have all left, and only bots would play on.
    Desert,
    Kick(Seat, ForfeitRequest),
    /// A kick that the seat's own player has asked for, and that the log shows as such.
    Surrender(Seat, ForfeitRequest),
    /// Gives the seat a new secret, which makes its old ticket worthless.
    Reissue(Seat),
    /// Gives a seat that has no player to this one.
    Give(Seat, JoinRequest),
    /// The same by the lobby, which alone chooses the players of its matches.
    Backfill(Seat, JoinRequest),
    /// Whether the seat's chat is to reach nobody.
    Mute(Seat, bool),
    Suspend,
}

/// An order that is stored. It stands whether or not the room hears it.
#[derive(Debug)]
pub(crate) struct Given {
    /// It has the tickets only after [`Order::Reissue`] and [`Order::Give`].
    pub(crate) view: MatchView,
    /// The id of the mail that tells the room.
    pub(crate) mail: String,
}

pub(crate) fn give(core: &Core, now: UnixMs, id: &str, order: &Order) -> Result<Given> {
    core.store.write(|tx| {
        let (mut loaded, mut tickets) = (Loaded::find_placed(tx, id)?, Tickets::Hidden);
        if let Order::Kick(seat, _)
        | Order::Surrender(seat, _)
        | Order::Reissue(seat)
        | Order::Mute(seat, _) = order
        {
            require_player(&loaded, *seat)?;
        }
        let has_not_started = loaded.record.state() == MatchState::Loading
            || matches!(
                loaded.record.stage,
                Stage::Cancelled { reason: CancelReason::Deserted, .. }
            );
        let event = match *order {
            Order::Give(..) if loaded.record.is_for_lobby => {
                return Err(Error::Conflict("the lobby chooses the players of its matches".into()));
            }
            Order::Give(seat, ref join) | Order::Backfill(seat, ref join) => {
                loaded.require_seat(seat)?;
                tickets = Tickets::Shown;
                let Some(event) = seats::give(core, tx, &mut loaded, (seat, join))? else {
                    return given(tx, &loaded, tickets);
                };
                event
            }
            Order::Mute(seat, is_muted) => Event::Mute { seat, is_muted },
            Order::Suspend => Event::Suspend,
            Order::Cancel => {
                Event::Cancel { reason: CancelReason::Operator, missing: SeatSet::EMPTY }
            }
            Order::CancelForAsset => {
                Event::Cancel { reason: CancelReason::MissingAsset, missing: SeatSet::EMPTY }
            }
            Order::End => Event::End,
            Order::Desert => Event::Deserted,
            Order::Kick(seat, how) | Order::Surrender(seat, how)
                if how.cancel_if_loading && has_not_started =>
            {
                Event::Cancel { reason: CancelReason::Deserted, missing: SeatSet::of(seat) }
            }
            Order::Kick(seat, _) => Event::Kick { seat, is_surrender: false },
            Order::Surrender(seat, _) => Event::Kick { seat, is_surrender: true },
            Order::Reissue(seat) => {
                loaded.renew_secret(core, tx, seat);
                tickets = Tickets::Shown;
                Event::Reissued(seat)
            }
        };
        loaded.apply(core, tx, now, event)?;
        given(tx, &loaded, tickets)
    })
}

fn given(tx: &Transaction<'_>, loaded: &Loaded, tickets: Tickets) -> Result<Given> {
    let server_id = loaded.record.play().map_or("", |play| &play.server_id);
    Ok(Given { view: view::of(tx, loaded, tickets)?, mail: id_under(server_id, &loaded.record.id) })
}

/// Waits on the match's topic until its room has heard the orders in this mail.
pub(crate) fn heard(tx: &Transaction<'_>, mail: &str) -> Result<Poll<()>> {
    Ok(if tx.has::<Kept<OrdersMail>>(mail)? { Poll::Pending(None) } else { Poll::Ready(()) })
}

fn require_player(loaded: &Loaded, seat: Seat) -> Result<()> {
    loaded.require_seat(seat)?;
    match loaded.header().setup.unwrap_or_default().seats.get(seat.index()) {
        _ if loaded.human_seats().contains(seat) => Ok(()),
        Some(setup) if setup.bot => Err(Error::Conflict(format!("the game plays seat {seat}"))),
        _ => Err(Error::Conflict(format!("seat {seat} is open, and has no player"))),
    }
}
