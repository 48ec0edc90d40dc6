//! From players who are ready to a match that a center creates. The booking is stored first, so
//! that a center which dies in between leaves the rest to another.

use serde_json::json;
use tickwarden_api::lobby::Mode;
use tickwarden_api::{MatchRequest, Netcode, SeatRequest, Surrender};
use tickwarden_proto::limits::HTTP_TIMEOUT;
use tickwarden_service::{Error, Poll, Result};
use tickwarden_store::{Claim, Query, Queued, Transaction, UnixMs};

use crate::lobby::Lobby;
use crate::records::{Booking, BookingStage, Entrant, MATCH_ID_PREFIX, Party, Wanted};
use crate::seats::{self, OpenSeat};
use crate::{accounts, parties};

pub(crate) struct Lineup {
    pub(crate) mode: Mode,
    pub(crate) is_rated: bool,
    /// The players' ids, team by team. `None` stands for a bot.
    pub(crate) seats: Vec<Option<String>>,
}

/// Forfeits a player's seat from outside its room, which may be loading or out of reach. A rated
/// match that has not started is cancelled instead, so that nobody plays it short-handed.
pub(crate) fn give_up(lobby: &Lobby, tx: &Transaction<'_>, now: UnixMs, id: &str) -> Result<()> {
    let open = seats::open_seat(tx, &*lobby.matches, &accounts::find(tx, id)?, None)?;
    let Some(OpenSeat { booking, seat, placed }) = open else { return Ok(()) };
    placed.ok_or_else(|| Error::Conflict("the match is still being set up".into()))?;
    match lobby.matches.surrender(
        now,
        &booking.id,
        seat,
        Surrender { cancel_if_loading: booking.is_rated },
    ) {
        // It has just ended.
        Err(Error::Conflict(_)) => Ok(()),
        done => done,
    }
}

/// An unrated match for a player or its party, with bots in the empty seats.
pub(crate) fn book_private(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    leader: &str,
    mode: Mode,
) -> Result<()> {
    let (party, mut seats) = (parties::ready(lobby, tx, now, leader)?, Vec::new());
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
    parties::save(tx, &Party { queued: None, ..party })?;
    book(lobby, tx, now, Lineup { mode, is_rated: false, seats })
}

pub(crate) fn book(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    Lineup { mode, is_rated, seats: players }: Lineup,
) -> Result<()> {
    let (id, rules) = (
        format!("{MATCH_ID_PREFIX}{}", hex::encode(lobby.random.bytes::<12>())),
        &lobby.config.rules,
    );
    let (mut seats, mut requested) = (Vec::new(), Vec::new());
    for (seat, player) in players.iter().enumerate() {
        let account = player.as_deref().map(|player| accounts::find(tx, player)).transpose()?;
        let loadout = account.as_ref().and_then(|account| account.loadout.as_ref());
        requested.push(SeatRequest {
            player: player.clone().unwrap_or_default(),
            team: (seat / mode.team_size()) as u32,
            bot: player.is_none(),
            open: false,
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
        accounts::change(tx, player, |account| account.last_match = Some(id.clone()))?;
    }
    let names: Vec<_> = seats.iter().map(|seat| seat.as_ref().map(|it| &it.name)).collect();
    let mut request = rules.request(requested, json!({"lobby": {"mode": mode, "names": names}}));
    request.netcode = request.netcode.or(is_rated.then_some(Netcode::Streamed));
    let stage = BookingStage::Wanted { request: json!(request).to_string() };
    Booking { id, mode, is_rated, created_at: now, stage, seats }.insert(tx);
    Ok(())
}

impl Lobby {
    /// Waits for up to `most` matches that are to be created, each with its id. If this center dies
    /// with one, it falls due again.
    pub fn claim_bookings(
        &self,
        now: UnixMs,
        most: usize,
    ) -> Result<Poll<Vec<(String, MatchRequest)>>> {
        let claim =
            Claim { queue: String::new(), now, most, until: Some(now + HTTP_TIMEOUT), token: 0 };
        let due = match self.store.claim_or_wait::<Wanted>(&claim)? {
            Ok(due) => due,
            Err(later) => return Ok(Poll::Pending(later)),
        };
        let ids = || due.iter().map(|wanted| &wanted.item.match_id);
        self.store.write(|tx| {
            tx.prefetch([Query::ids::<Booking>(ids())])?;
            let mut requests = Vec::new();
            for id in ids() {
                let request = match tx.get_if_readable::<Booking>(id)?.map(|booking| booking.stage)
                {
                    Some(BookingStage::Wanted { request }) => serde_json::from_str(&request).ok(),
                    _ => None,
                };
                match request {
                    Some(request) => requests.push((id.clone(), request)),
                    None => conclude(self, tx, id, Some("its booking is damaged"))?,
                }
            }
            Ok(Poll::Ready(requests))
        })
    }

    /// Records how creating a match went. One that exists after all is kept, whatever `failure` says.
    pub fn conclude(&self, id: &str, failure: Option<&Error>) -> Result<()> {
        // Only so can the lobby learn that a game has no view, or that a fleet runs no games.
        let cannot_stream = self.config.rules.every_match.netcode.is_none()
            && matches!(failure, Some(Error::Invalid(it)) if it.field.as_deref() == Some("netcode"));
        if cannot_stream && self.store.write(|tx| book_again_as_lockstep(tx, id))? {
            return Ok(());
        }
        let why = failure.map(|error| {
            tracing::warn!(match_id = id, %error, "the lobby could not create a match");
            error.for_strangers()
        });
        self.store.write(|tx| conclude(self, tx, id, why.as_deref()))
    }
}

/// Returns whether it was waiting to be created as a streamed match.
fn book_again_as_lockstep(tx: &mut Transaction<'_>, id: &str) -> Result<bool> {
    let Some(mut booking) = tx.get_if_readable::<Booking>(id)? else { return Ok(false) };
    let BookingStage::Wanted { request } = &mut booking.stage else { return Ok(false) };
    let streamed =
        serde_json::from_str::<MatchRequest>(request).ok().filter(|it| it.netcode.is_some());
    let Some(streamed) = streamed else { return Ok(false) };
    *request = json!(MatchRequest { netcode: None, ..streamed }).to_string();
    booking.insert(tx);
    Ok(true)
}

fn conclude(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    id: &str,
    failure: Option<&str>,
) -> Result<()> {
    tx.delete::<Queued<Wanted>>(id);
    let booking = tx.get_if_readable::<Booking>(id)?;
    let Some(booking) = booking.filter(|it| matches!(it.stage, BookingStage::Wanted { .. })) else {
        return Ok(());
    };
    if !lobby.matches.get_many(&[id])?.is_empty() {
        Booking { stage: BookingStage::Placed, ..booking }.insert(tx);
        return Ok(());
    }
    let notice = format!("The match could not start: {}.", failure.unwrap_or("it was deleted"));
    for (_, entrant) in booking.entrants() {
        accounts::change(tx, &entrant.id, |account| account.notice = Some(notice.clone()))?;
    }
    Booking::remove(tx, id);
    Ok(())
}
