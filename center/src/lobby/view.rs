//! What a player is shown.

use std::time::Duration;

use tickwarden_api::lobby::{
    Leaderboard, LobbyMatch, LobbyMatches, LobbySeat, Me, Member, Mode, OpenMatch, Party, Player,
    Standings, Waiting,
};
use tickwarden_api::{Invalid, MatchState};
use tickwarden_proto::limits::{LEADERBOARD_SIZE, LOBBY_PAGE_SIZE};
use tickwarden_proto::sha256;

use super::bookings::{self, OpenSeat};
use super::{accounts, pairing, parties};
use crate::StoreError;
use crate::error::{Error, Result};
use crate::record::{self, Account, Booking, BookingStage, Match, Queued, UnixMs};
use crate::store::{Bookings, Place, Transaction};
use crate::view::{self, Tickets};

pub(crate) fn player(account: &Account) -> Player {
    let [one_vs_one, two_vs_two] = Mode::ALL.map(|mode| account.skills[mode].standing);
    Player {
        id: account.id.clone(),
        name: account.name.clone(),
        is_guest: account.is_guest,
        standings: Standings { one_vs_one, two_vs_two },
    }
}

pub(crate) fn leaderboard(store: &Transaction<'_>, mode: Mode) -> Result<Leaderboard> {
    Ok(Leaderboard { players: store.best(mode, LEADERBOARD_SIZE)?.iter().map(player).collect() })
}

/// The ticket names `centers`, which come of this player's own request and never of another's.
pub(crate) fn me(store: &Transaction<'_>, now: UnixMs, id: &str, centers: &[String]) -> Result<Me> {
    let account = accounts::find(store, id)?;
    let (own, seat) = (parties::of(store, &account)?, bookings::open_seat(store, &account)?);
    let mut me = Me {
        tag: String::new(),
        player: player(&account),
        queue: own.as_ref().and_then(|party| party.queued).map(|queued| waiting(now, queued)),
        party: own.filter(|it| it.is_open).map(|it| party(store, now, it)).transpose()?,
        open_match: seat.map(|seat| open_match(store, seat, centers)).transpose()?,
        loadout: account.loadout,
        notice: account.notice,
    };
    me.tag = hex::encode(&sha256(serde_json::json!(me).to_string().as_bytes())[..8]);
    Ok(me)
}

fn waiting(now: UnixMs, Queued { mode, since, .. }: Queued) -> Waiting {
    let waited = now.since(since);
    Waiting { mode, waited_s: waited.as_secs() as u32, window: pairing::window(waited) }
}

fn party(store: &Transaction<'_>, now: UnixMs, party: record::Party) -> Result<Party> {
    let mut members = Vec::new();
    for member in &party.members {
        let Some(Account { id, name, loadout, .. }) = store.account(&member.id)? else { continue };
        members.push(Member { id, name, team: member.team, loadout, is_here: member.is_here(now) });
    }
    let leader = members.first().map(|leader| leader.id.clone()).unwrap_or_default();
    Ok(Party { code: party.code, leader, members })
}

fn open_match(store: &Transaction<'_>, open: OpenSeat, centers: &[String]) -> Result<OpenMatch> {
    let record = open.record.map(|record| Match { centers: centers.into(), ..record });
    let placed = record.map(|record| view::of(store, &record, Tickets::Shown)).transpose()?;
    let ticket = placed.and_then(|placed| placed.seats.into_iter().nth(open.seat.index())?.ticket);
    Ok(OpenMatch { id: open.match_id, ticket })
}

/// The lobby shows only the matches that it made.
pub(crate) fn find_booking(store: &Transaction<'_>, id: &str) -> Result<Booking> {
    store.booking(id)?.ok_or_else(|| Error::NotFound(format!("there is no match {id}")))
}

/// As `viewer` may know it: to anybody who had no seat, the ending comes with the spectators' delay.
pub(crate) fn lobby_match(
    store: &Transaction<'_>,
    now: UnixMs,
    viewer: &str,
    id: &str,
) -> Result<LobbyMatch> {
    let (booking, record) = (find_booking(store, id)?, view::find_placed(store, id)?);
    let placed = view::of(store, &record, Tickets::Hidden)?;
    let header = store.header(id)?;
    let spectator_delay_s = header.rules.unwrap_or_default().spectator_delay_s;
    let delay = Duration::from_secs(spectator_delay_s.into());
    let is_held = booking.seat_of(viewer).is_none()
        && record.play_ended_at.is_none_or(|ended_at| now < ended_at + delay);
    let state = match (placed.state, &booking.stage) {
        (MatchState::Checking | MatchState::Finished, _) if is_held => MatchState::Running,
        (state, BookingStage::Settled) => state,
        (MatchState::Finished, _) => MatchState::Checking,
        (state, _) => state,
    };
    let is_shown = state == MatchState::Finished;
    let seats = placed.seats.iter().zip(&booking.seats).map(|(seat, entrant)| LobbySeat {
        seat: seat.seat,
        team: seat.team,
        player: entrant.as_ref().map(|it| it.id.clone()),
        name: entrant.as_ref().map(|it| it.name.clone()),
        rating_change: entrant.as_ref().filter(|_| is_shown).and_then(|it| Some(it.change?.rating)),
    });
    Ok(LobbyMatch {
        seats: seats.collect(),
        id: placed.id,
        mode: booking.mode,
        is_rated: booking.is_rated,
        state,
        game: placed.game,
        created_unix_ms: placed.created_unix_ms,
        frame_rate: header.setup.map_or(0, |setup| setup.frame_rate),
        spectator_delay_s,
        result: placed.result.filter(|_| is_shown),
        reason: placed.reason,
        missing_seats: placed.missing_seats,
    })
}

pub(crate) fn page(
    store: &Transaction<'_>,
    now: UnixMs,
    viewer: &str,
    listing: Bookings<'_>,
    cursor: Option<&str>,
) -> Result<LobbyMatches> {
    let cursor = cursor.map(str::parse::<Place>).transpose();
    let cursor = cursor.map_err(|()| Invalid::at("cursor", "must be a page's `next_cursor`"))?;
    let mut places = store.bookings(listing, cursor.as_ref(), LOBBY_PAGE_SIZE + 1)?;
    let has_more = places.len() > LOBBY_PAGE_SIZE;
    places.truncate(LOBBY_PAGE_SIZE);
    let ids = || places.iter().map(|place| &place.id[..]);
    store.fetch_matches(ids()).and_then(|()| store.fetch_offers(ids()))?;
    let mut matches = Vec::new();
    for id in ids() {
        match lobby_match(store, now, viewer, id) {
            Err(Error::NotFound(_) | Error::Store(StoreError::Vanished)) => {}
            found => matches.push(found?),
        }
    }
    let next_cursor = places.last().filter(|_| has_more).map(Place::to_string);
    Ok(LobbyMatches { matches, next_cursor })
}
