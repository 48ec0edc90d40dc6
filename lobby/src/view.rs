//! What a player is shown.

use std::time::Duration;

use tickwarden_api::Netcode;
use tickwarden_api::lobby::{
    Leaderboard, LobbyMatch, LobbyMatches, LobbySeat, Me, Member, Mode, OpenMatch, Party, Player,
    Rules, Waiting,
};
use tickwarden_api::{Invalid, MatchState, MatchView};
use tickwarden_proto::limits::{LEADERBOARD_SIZE, LOBBY_PAGE_SIZE};
use tickwarden_proto::sha256;
use tickwarden_service::{Error, Result};
use tickwarden_store::{Position, Query, Scan, Transaction, UnixMs};

use crate::lobby::Lobby;
use crate::records::{
    self, Account, Booking, BookingStage, HistoryEntry, InQueue, LIVE, OF_PLAYER, RANKINGS,
};
use crate::seats::{self, OpenSeat};
use crate::{accounts, pairing, parties};

impl Lobby {
    /// A player's name and ratings.
    pub fn player(&self, id: &str) -> Result<Player> {
        Ok(accounts::player(&accounts::find(&self.store.read(), id)?))
    }

    /// The players with the highest ratings.
    pub fn leaderboard(&self, mode: Mode) -> Result<Leaderboard> {
        let ranking = RANKINGS[Mode::ALL.iter().position(|it| *it == mode).unwrap_or(0)];
        let best = self.store.read().scan(&Scan::by(ranking, "", LEADERBOARD_SIZE))?;
        Ok(Leaderboard { players: best.iter().map(accounts::player).collect() })
    }

    /// How a player stands. Asking also shows that it is still here. Its ticket names `centers`, which
    /// come of this player's own request and never of another's.
    pub fn me(&self, now: UnixMs, id: &str, centers: &[String]) -> Result<Me> {
        let mut tx = self.store.read();
        if parties::is_touch_due(&tx, now, id)? {
            self.store.write(|tx| parties::touch(tx, now, id))?;
            tx = self.store.read();
        }
        let account = accounts::find(&tx, id)?;
        let own = parties::of(&tx, &account)?;
        let seat = seats::open_seat(&tx, &*self.matches, &account, Some(centers))?;
        let mut me = Me {
            tag: String::new(),
            player: accounts::player(&account),
            queue: own.as_ref().and_then(|party| party.queued).map(|queued| waiting(now, queued)),
            party: own.filter(|it| it.is_open).map(|it| party(&tx, now, it)).transpose()?,
            open_match: seat.map(open_match),
            loadout: account.loadout,
            notice: account.notice,
        };
        me.tag = hex::encode(&sha256(serde_json::json!(me).to_string().as_bytes())[..8]);
        Ok(me)
    }

    /// The lobby shows only the matches that it made.
    pub(crate) fn booking(&self, id: &str) -> Result<Booking> {
        self.store.read().get(id)?.ok_or_else(|| no_match(id))
    }

    /// One of those, as the player `viewer` may know it.
    pub fn show_match(&self, now: UnixMs, viewer: &str, id: &str) -> Result<LobbyMatch> {
        let booking = self.booking(id)?;
        Ok(lobby_match(
            &self.config.rules,
            now,
            viewer,
            &booking,
            self.matches.get(id, None)?.ok_or_else(|| no_match(id))?,
        ))
    }

    /// A page of a `player`'s matches, or with none of those that are being played. The newest come
    /// first.
    pub fn list_matches(
        &self,
        now: UnixMs,
        viewer: &str,
        player: Option<&str>,
        cursor: Option<&str>,
    ) -> Result<LobbyMatches> {
        let unreadable = || Invalid::at("cursor", "must be a page's `next_cursor`");
        let after =
            cursor.map(|it| Position::from_cursor(it).ok_or_else(unreadable)).transpose()?;
        let tx = self.store.read();
        let (ids, next): (Vec<_>, _) = match player {
            None => {
                let page =
                    tx.page(&Scan::<Booking>::by(&LIVE, "", LOBBY_PAGE_SIZE).after(after))?;
                (page.records.into_iter().map(|booking| booking.id).collect(), page.next)
            }
            // A cursor names a match, and an entry's id is that with a slash and the player.
            Some(player) => {
                let after = after.map(|it| Position { id: format!("{}/~", it.id), ..it });
                let page = tx.page(
                    &Scan::<HistoryEntry>::by(&OF_PLAYER, player, LOBBY_PAGE_SIZE).after(after),
                )?;
                let next =
                    page.next.map(|it| Position { id: it.id.split('/').take(1).collect(), ..it });
                (page.records.into_iter().map(|entry| entry.match_id).collect(), next)
            }
        };
        tx.prefetch([Query::ids::<Booking>(&ids)])?;
        let mut matches = Vec::new();
        for placed in self.matches.get_many(&ids.iter().map(String::as_str).collect::<Vec<_>>())? {
            let booking = tx.get_if_readable::<Booking>(&placed.id)?;
            matches.extend(
                booking
                    .map(|booking| lobby_match(&self.config.rules, now, viewer, &booking, placed)),
            );
        }
        Ok(LobbyMatches { matches, next_cursor: next.as_ref().map(Position::cursor) })
    }
}

fn no_match(id: &str) -> Error {
    Error::NotFound(format!("there is no match {id}"))
}

fn waiting(now: UnixMs, InQueue { mode, since, .. }: InQueue) -> Waiting {
    let waited = now.since(since);
    Waiting { mode, waited_s: waited.as_secs() as u32, window: pairing::window(waited) }
}

fn party(tx: &Transaction<'_>, now: UnixMs, party: records::Party) -> Result<Party> {
    tx.prefetch([Query::ids::<Account>(party.members.iter().map(|member| &member.id))])?;
    let mut members = Vec::new();
    for member in &party.members {
        let Some(Account { id, name, loadout, .. }) = tx.get_if_readable::<Account>(&member.id)?
        else {
            continue;
        };
        members.push(Member { id, name, team: member.team, loadout, is_here: member.is_here(now) });
    }
    let leader = members.first().map(|leader| leader.id.clone()).unwrap_or_default();
    Ok(Party { code: party.code, leader, members })
}

fn open_match(OpenSeat { booking, seat, placed }: OpenSeat) -> OpenMatch {
    let ticket = placed.and_then(|placed| placed.seats.into_iter().nth(seat.index())?.ticket);
    OpenMatch { id: booking.id, ticket }
}

/// To anybody who had no seat, the ending comes with the spectators' delay.
fn lobby_match(
    rules: &Rules,
    now: UnixMs,
    viewer: &str,
    booking: &Booking,
    placed: MatchView,
) -> LobbyMatch {
    let delay = Duration::from_secs(placed.spectator_delay_s.into());
    let is_held = booking.seat_of(viewer).is_none()
        && placed.ended_unix_ms.is_none_or(|ended_at| now < UnixMs(ended_at) + delay);
    let state = match (placed.state, &booking.stage) {
        (MatchState::Checking | MatchState::Finished, _) if is_held => MatchState::Running,
        (state, BookingStage::Settled) => state,
        (MatchState::Finished, _) => MatchState::Checking,
        (state, _) => state,
    };
    let is_shown = state == MatchState::Finished;
    // Whoever gave up a match that was cancelled for it has lost rating.
    let is_over = is_shown || state == MatchState::Cancelled;
    let seats = placed.seats.iter().zip(&booking.seats).map(|(seat, entrant)| LobbySeat {
        seat: seat.seat,
        team: seat.team,
        player: entrant.as_ref().map(|it| it.id.clone()),
        name: entrant.as_ref().map(|it| it.name.clone()),
        rating_change: entrant.as_ref().filter(|_| is_over).and_then(|it| Some(it.change?.rating)),
    });
    // A spectator gets the seed and the log, and any player can be one under another name.
    let has_secrets = placed.netcode == Netcode::Streamed
        && rules.every_match.spectator_delay_s.is_none()
        && !is_over;
    LobbyMatch {
        is_watchable: !has_secrets,
        seats: seats.collect(),
        id: placed.id,
        mode: booking.mode,
        is_rated: booking.is_rated,
        state,
        game: placed.game,
        created_unix_ms: placed.created_unix_ms,
        frame_rate: placed.frame_rate,
        spectator_delay_s: placed.spectator_delay_s,
        result: placed.result.filter(|_| is_shown),
        reason: placed.reason,
        missing_seats: placed.missing_seats,
    }
}
