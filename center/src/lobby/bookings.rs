//! From players who are ready to a match that a center creates. The booking is stored first, so
//! that a center which dies in between leaves the rest to another.

use serde_json::json;
use tickwarden_api::lobby::{Mode, Rules};
use tickwarden_api::{MatchRequest, SeatRequest};
use tickwarden_proto::Seat;
use tickwarden_proto::limits::HTTP_TIMEOUT;

use super::accounts;
use super::parties::{self, CodeBytes};
use crate::error::{Error, Result};
use crate::orders;
use crate::record::{Account, Booking, BookingStage, Entrant, Match, Party, UnixMs};
use crate::store::{Bookings, Transaction};

pub(super) struct Wanted<'a> {
    pub(super) id: &'a str,
    pub(super) mode: Mode,
    pub(super) is_rated: bool,
    /// The players' ids, team by team. Nothing stands for a bot.
    pub(super) seats: Vec<Option<String>>,
}

/// A seat that its player can still go to.
pub(super) struct OpenSeat {
    pub(super) match_id: String,
    pub(super) seat: Seat,
    /// Nothing until it has a room.
    pub(super) record: Option<Match>,
}

pub(crate) fn new_id(random: [u8; 12]) -> String {
    format!("{}{}", Booking::ID_PREFIX, hex::encode(random))
}

/// A player who has forfeited is free, though the match goes on.
pub(super) fn open_seat(store: &Transaction<'_>, account: &Account) -> Result<Option<OpenSeat>> {
    let booking = account.last_match.as_deref().map(|id| store.booking(id)).transpose()?.flatten();
    let Some((seat, booking)) = booking.and_then(|it| Some((it.seat_of(&account.id)?, it))) else {
        return Ok(None);
    };
    let record = store.find(&booking.id)?.filter(Match::is_placed);
    let is_open = match &record {
        Some(record) => record.has_room() && !record.gone_seats().contains(seat),
        None => matches!(booking.stage, BookingStage::Wanted { .. }),
    };
    Ok(is_open.then_some(OpenSeat { match_id: booking.id, seat, record }))
}

/// Forfeits a player's seat from outside its room, which may be loading or out of reach.
pub(crate) fn give_up(store: &mut Transaction<'_>, id: &str) -> Result<()> {
    match open_seat(store, &accounts::find(store, id)?)? {
        Some(OpenSeat { record: None, .. }) => {
            Err(Error::Conflict("the match is still being set up".into()))
        }
        Some(OpenSeat { record: Some(record), seat, .. }) => {
            orders::surrender(store, record, seat).map(drop)
        }
        None => Ok(()),
    }
}

/// An unrated match for a player or its party, with bots in the empty seats.
pub(crate) fn book_private(
    store: &mut Transaction<'_>,
    now: UnixMs,
    rules: &Rules,
    leader: &str,
    mode: Mode,
    (id, code): (&str, CodeBytes),
) -> Result<()> {
    let (party, mut seats) = (parties::ready(store, now, leader, code)?, Vec::new());
    for team in 0..2 {
        let members = party.members.iter().filter(|member| member.team == team);
        let mut team: Vec<_> = members.map(|member| Some(member.id.clone())).collect();
        if team.len() > mode.team_size() {
            let size = team.len();
            return Err(Error::Conflict(format!("a team of {size} is too large for {mode}")));
        }
        team.resize(mode.team_size(), None);
        seats.append(&mut team);
    }
    parties::save(store, &Party { queued: None, ..party })?;
    book(store, now, rules, Wanted { id, mode, is_rated: false, seats })
}

pub(super) fn book(
    store: &mut Transaction<'_>,
    now: UnixMs,
    rules: &Rules,
    Wanted { id, mode, is_rated, seats: players }: Wanted<'_>,
) -> Result<()> {
    let (mut seats, mut requested) = (Vec::new(), Vec::new());
    for (seat, player) in players.iter().enumerate() {
        let account = player.as_deref().map(|player| accounts::find(store, player)).transpose()?;
        let loadout = account.as_ref().and_then(|account| account.loadout.as_ref());
        requested.push(SeatRequest {
            player: player.clone().unwrap_or_default(),
            team: (seat / mode.team_size()) as u32,
            bot: player.is_none(),
            data: loadout.and_then(|name| rules.loadouts.get(name)).cloned(),
        });
        seats.push(account.map(|it| Entrant {
            id: it.id,
            name: it.name,
            before: None,
            change: None,
        }));
    }
    for player in players.iter().flatten() {
        accounts::change(store, player, |account| account.last_match = Some(id.into()))?;
    }
    let names: Vec<_> = seats.iter().map(|seat| seat.as_ref().map(|it| &it.name)).collect();
    let request = rules.request(requested, json!({"lobby": {"mode": mode, "names": names}})).into();
    let stage = BookingStage::Wanted { request, due_at: now };
    let booking = Booking { id: id.into(), mode, is_rated, created_at: now, stage, seats };
    Ok(store.save_booking(&booking)?)
}

/// Takes a match that is to be created. If this center dies with it, it falls due again.
pub(crate) fn claim(
    store: &mut Transaction<'_>,
    now: UnixMs,
) -> Result<Option<(String, MatchRequest)>> {
    let Some(first) = store.bookings(Bookings::Wanted, None, 1)?.pop() else { return Ok(None) };
    let Some(mut booking) = store.booking(&first.id)? else { return Ok(None) };
    let request = match &mut booking.stage {
        BookingStage::Wanted { request, due_at } if *due_at <= now => {
            *due_at = now + HTTP_TIMEOUT;
            MatchRequest::clone(request)
        }
        _ => return Ok(None),
    };
    store.save_booking(&booking)?;
    Ok(Some((booking.id, request)))
}

/// Records how creating it went. A match that exists after all is kept, whatever `failure` says.
pub(crate) fn conclude(store: &mut Transaction<'_>, id: &str, failure: Option<&str>) -> Result<()> {
    let booking = store.booking(id)?.filter(|it| matches!(it.stage, BookingStage::Wanted { .. }));
    let Some(booking) = booking else { return Ok(()) };
    if store.find(id)?.is_some_and(|record| record.is_placed()) {
        return Ok(store.save_booking(&Booking { stage: BookingStage::Placed, ..booking })?);
    }
    let notice = format!("The match could not start: {}.", failure.unwrap_or("it was deleted"));
    for (_, entrant) in booking.entrants() {
        accounts::change(store, &entrant.id, |account| account.notice = Some(notice.clone()))?;
    }
    store.remove_booking(&booking);
    Ok(())
}
