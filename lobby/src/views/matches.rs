//! Matches, as one player may know them.

use tickwarden_api::lobby::{LobbyMatch, LobbyMatches, LobbySeat, MatchInvitation, SanctionKind};
use tickwarden_api::{MatchState, MatchView, Netcode};
use tickwarden_proto::limits::LOBBY_PAGE_SIZE;
use tickwarden_proto::sha256;
use tickwarden_service::{Error, Result, position_of};
use tickwarden_store::{Position, Query, Scan, UnixMs};

use crate::lobby::Lobby;
use crate::players::{accounts, sanctions};
use crate::records::{
    Booking, BookingStage, Entrant, EntrantState, HistoryEntry, LIVE, OF_PLAYER, PUBLIC_OF_PLAYER,
};

/// A private match gives the same as one that does not exist.
fn no_match(id: &str) -> Error {
    Error::NotFound(format!("there is no match {id}, or it is private"))
}

impl Lobby {
    /// One of the lobby's matches, as the player `viewer` may know it. A private one is shown only to
    /// its players, and for its `invitation`.
    pub fn show_match(
        &self,
        viewer: &str,
        id: &str,
        invitation: Option<&str>,
    ) -> Result<LobbyMatch> {
        // Comparing hashes takes a time that says nothing of the invitation.
        let hash = |text: &str| sha256(text.as_bytes());
        let is_invited = |booking: &Booking| {
            booking
                .invitation
                .as_deref()
                .zip(invitation)
                .is_some_and(|(own, shown)| hash(own) == hash(shown))
        };
        let booking = self.store.read().get::<Booking>(id)?;
        let booking =
            booking.filter(|it| !it.is_private || it.entrant(viewer).is_some() || is_invited(it));
        let booking = booking.ok_or_else(|| no_match(id))?;
        Ok(self.lobby_match(viewer, &booking, self.matches.get(id)?.ok_or_else(|| no_match(id))?))
    }

    /// For a player of the match to pass on. It is the same every time.
    pub fn invite_to_match(&self, now: UnixMs, player: &str, id: &str) -> Result<MatchInvitation> {
        self.store.write(|tx| {
            sanctions::require_none(tx, now, player, SanctionKind::Ban)?;
            let booking =
                tx.get::<Booking>(id)?.filter(|booking| booking.entrant(player).is_some());
            let mut booking =
                booking.ok_or_else(|| Error::NotFound("you had no seat in such a match".into()))?;
            if let Some(invitation) = booking.invitation {
                return Ok(MatchInvitation { invitation });
            }
            let invitation =
                booking.invitation.insert(hex::encode(self.random.bytes::<16>())).clone();
            tx.put(&booking);
            Ok(MatchInvitation { invitation })
        })
    }

    /// A page of a `player`'s matches, or with none of those that are being played. The newest come
    /// first. Private matches are only in the viewer's own list.
    pub fn list_matches(
        &self,
        viewer: &str,
        player: Option<&str>,
        cursor: Option<&str>,
    ) -> Result<LobbyMatches> {
        let (tx, after) = (self.store.read(), position_of(cursor)?);
        let (ids, next): (Vec<_>, _) = match player {
            None => {
                let page =
                    tx.page(&Scan::<Booking>::by(&LIVE, "", LOBBY_PAGE_SIZE).after(after))?;
                (page.records.into_iter().map(|booking| booking.id).collect(), page.next)
            }
            // A cursor names a match, and an entry's id is that with a slash and the player.
            Some(player) => {
                let player =
                    accounts::resolve(&tx, player)?.map_or(player.into(), |account| account.id);
                let index = if player == viewer { &OF_PLAYER } else { &PUBLIC_OF_PLAYER };
                let after = after.map(|it| Position { id: format!("{}/~", it.id), ..it });
                let page = tx.page(
                    &Scan::<HistoryEntry>::by(index, &player, LOBBY_PAGE_SIZE).after(after),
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
            matches.extend(booking.map(|booking| self.lobby_match(viewer, &booking, placed)));
        }
        Ok(LobbyMatches { matches, next_cursor: next.as_ref().map(Position::cursor) })
    }

    /// To anybody who had no seat, the ending comes with the spectators' delay.
    fn lobby_match(&self, viewer: &str, booking: &Booking, placed: MatchView) -> LobbyMatch {
        let had_seat = booking.entrant(viewer).is_some();
        let state = match (placed.state, &booking.stage) {
            (state, BookingStage::Settled) => state,
            (MatchState::Checking | MatchState::Finished, _) if !had_seat => MatchState::Running,
            (state, BookingStage::Held) => state,
            (MatchState::Finished, _) => MatchState::Checking,
            (state, _) => state,
        };
        let is_shown = state == MatchState::Finished;
        // Whoever gave up a match that was cancelled for it has lost rating.
        let is_over = is_shown || state == MatchState::Cancelled;
        let seat = |seat: u8, entrant: Option<&Entrant>| LobbySeat {
            seat,
            team: placed.seats.get(usize::from(seat)).map_or(0, |it| it.team),
            player: entrant.map(|it| it.account.clone().unwrap_or(it.player.clone())),
            name: entrant.map(|it| it.name.clone()),
            rating_change: entrant.filter(|_| is_over).and_then(|it| Some(it.grant.change?.rating)),
            experience: entrant.filter(|_| is_shown).map(|it| it.grant.experience),
        };
        let seated = || booking.entrants.iter().filter(|it| it.state != EntrantState::Joining);
        let holder = |seat: u8| seated().rfind(|entrant| entrant.seat == seat);
        let earlier = seated().filter(|&entrant| holder(entrant.seat) != Some(entrant));
        // A spectator gets the seed and the log, and any player can be one under another name.
        let rules = self.mode(&booking.mode).map(|mode| self.rules().match_of(mode));
        let has_delay = rules.is_ok_and(|rules| rules.spectator_delay_s.is_some());
        LobbyMatch {
            is_watchable: placed.netcode != Netcode::Streamed || has_delay || is_over,
            seats: placed.seats.iter().map(|it| seat(it.seat, holder(it.seat))).collect(),
            earlier_players: earlier.map(|it| seat(it.seat, Some(it))).collect(),
            id: placed.id,
            mode: booking.mode.clone(),
            is_rated: booking.is_rated,
            is_private: booking.is_private,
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
}
