//! Finding players, and all that is kept about one.

use tickwarden_api::lobby::{
    Export, MatchRecord, PlayerFile, PlayerQuery, PlayerReport, Players, SanctionKind,
    SanctionedPlayer, SanctionedPlayers,
};
use tickwarden_proto::limits::{EXPORT_PAGE_SIZE, LOBBY_PAGE_SIZE};
use tickwarden_service::{Result, position_of};
use tickwarden_store::{Position, Query, Scan, UnixMs};

use crate::lobby::Lobby;
use crate::players::accounts::{self, Sight};
use crate::players::sanctions;
use crate::records::{
    ABOUT, Account, Booking, HistoryEntry, IN_FORCE, MADE_BY, NameEntry, OF_PLAYER, Report,
    Sanctions, is_in_force,
};
use crate::results::strikes;
use crate::{text, views};

/// Of the reports about one player, in its file.
const REPORTS_SHOWN: usize = 100;

impl Lobby {
    /// A page of the players whose names begin so.
    pub fn search_players(&self, PlayerQuery { name, cursor }: &PlayerQuery) -> Result<Players> {
        let scan = Scan::<NameEntry>::prefixed(&text::search_key(name)?, LOBBY_PAGE_SIZE);
        let tx = self.store.read();
        let page = tx.page(&scan.after(position_of(cursor.as_deref())?))?;
        let found = accounts::find_all(&tx, page.records.iter().map(|entry| &entry.player))?;
        let players =
            found.iter().map(|it| accounts::view(self.rules(), it, Sight::Whole)).collect();
        Ok(Players { players, next_cursor: page.next.as_ref().map(Position::cursor) })
    }

    /// A page of those who are banned or muted.
    pub fn list_sanctioned(&self, now: UnixMs, cursor: Option<&str>) -> Result<SanctionedPlayers> {
        let (tx, scan) = (self.store.read(), Scan::<Sanctions>::by(&IN_FORCE, "", LOBBY_PAGE_SIZE));
        let page = tx.page(&scan.after(position_of(cursor)?))?;
        let found = accounts::find_all(&tx, page.records.iter().map(|it| &it.player))?;
        let listed = page.records.iter().map(|it| SanctionedPlayer {
            id: it.player.clone(),
            name: found.iter().find(|account| account.id == it.player).map(|it| it.name.clone()),
            sanctions: it.in_force(now).cloned().collect(),
        });
        let players = listed.filter(|it| !it.sanctions.is_empty()).collect();
        Ok(SanctionedPlayers { players, next_cursor: page.next.as_ref().map(Position::cursor) })
    }

    /// There is one for a deleted account too, while it has a sanction or a report.
    pub fn player_file(&self, now: UnixMs, id: &str) -> Result<PlayerFile> {
        let tx = self.store.read();
        let account = accounts::resolve(&tx, id)?;
        let id = account.as_ref().map_or(id, |account| &account.id);
        let (sanctions, reports) =
            (sanctions::of(&tx, id)?, tx.scan(&Scan::<Report>::by(&ABOUT, id, REPORTS_SHOWN))?);
        if account.is_none() && sanctions.all.is_empty() && reports.is_empty() {
            return Err(accounts::missing(id));
        }
        let account = account.as_ref();
        Ok(PlayerFile {
            id: id.into(),
            player: account.map(|it| accounts::view(self.rules(), it, Sight::Whole)),
            former_ids: account.map(|it| it.former_ids.clone()).unwrap_or_default(),
            is_here: account.is_some_and(Account::is_here),
            seen_unix_ms: account.map(|it| it.seen_at.0),
            left_matches: account.map(|it| self.left_matches(now, it)).unwrap_or_default(),
            cooldown_s: account.map_or(0, |it| views::seconds_until(now, it.cooldown_until())),
            ban: sanctions.of_kind(now, SanctionKind::Ban).cloned(),
            mute: sanctions.of_kind(now, SanctionKind::Mute).cloned(),
            past_sanctions: sanctions
                .all
                .iter()
                .filter(|it| !is_in_force(it, now))
                .cloned()
                .collect(),
            reports: reports.into_iter().map(|report| report.0).collect(),
        })
    }

    fn left_matches(&self, now: UnixMs, account: &Account) -> Vec<String> {
        strikes::recent(self, now, account).map(|strike| strike.match_id.clone()).collect()
    }

    /// All that is kept about a player, with one page of its matches.
    pub fn export(&self, now: UnixMs, id: &str, cursor: Option<&str>) -> Result<Export> {
        let tx = self.store.read();
        let account = accounts::resolve(&tx, id)?.ok_or_else(|| accounts::missing(id))?;
        let scan = Scan::<HistoryEntry>::by(&OF_PLAYER, &account.id, EXPORT_PAGE_SIZE);
        let page = tx.page(&scan.after(position_of(cursor)?))?;
        tx.prefetch([Query::ids::<Booking>(page.records.iter().map(|entry| &entry.match_id))])?;
        let mut matches = Vec::new();
        for entry in &page.records {
            let Some(booking) = tx.get_if_readable::<Booking>(&entry.match_id)? else { continue };
            // An account has two seats in a match if it has since been merged with its opponent.
            let own = booking.entrants.iter().filter(|it| it.account.as_ref() == Some(&account.id));
            matches.extend(own.map(|entrant| MatchRecord {
                id: booking.id.clone(),
                mode: booking.mode.clone(),
                created_unix_ms: booking.created_at.0,
                seat: entrant.seat,
                name: entrant.name.clone(),
                rating_change: entrant.grant.change.map(|change| change.rating),
                experience: entrant.grant.experience,
            }));
        }
        let reports = tx.scan(&Scan::<Report>::by(&MADE_BY, &account.id, EXPORT_PAGE_SIZE))?;
        Ok(Export {
            player: accounts::view(self.rules(), &account, Sight::Whole),
            invitations: views::invitations(now, &account),
            left_matches: self.left_matches(now, &account),
            sanctions: sanctions::of(&tx, &account.id)?.all,
            reports: reports
                .into_iter()
                .map(|it| PlayerReport { note: String::new(), ..it.0 })
                .collect(),
            matches,
            next_cursor: page.next.as_ref().map(Position::cursor),
            former_ids: account.former_ids,
            seen_unix_ms: account.seen_at.0,
            loadout: account.loadout,
            guild_role: account.guild.map(|membership| membership.role),
            round_trips_ms: account.round_trips_ms,
            muted_players: account.muted_players,
        })
    }
}
