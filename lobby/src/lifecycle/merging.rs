//! Signing in with a token, and bringing a guest's progress along.

use tickwarden_api::Invalid;
use tickwarden_api::lobby::{SanctionKind, Session};
use tickwarden_proto::breaks_layout;
use tickwarden_proto::limits::{
    MAX_FORMER_IDS, MAX_INVITATIONS, MAX_MUTED_PLAYERS, MAX_NAME_CHARS, TOKEN_SESSION_LIFETIME,
};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Transaction, UnixMs};

use super::{handover, presence};
use crate::groups::{guilds, parties};
use crate::issuer::Identity;
use crate::lobby::Lobby;
use crate::matchmaking::{orders, queue, seats};
use crate::players::{Credential, accounts, sanctions, sessions};
use crate::records::{Account, Alias, Handover, Reminder};
use crate::results::grants;
use crate::text;

impl Lobby {
    /// Signs in whoever a token stands for. The id is a hash, because other players see it and a
    /// subject may be an e-mail address. Given the session of a `guest`, that guest becomes this account.
    pub fn admit(&self, now: UnixMs, identity: &Identity, guest: Option<&str>) -> Result<Session> {
        let id =
            text::id_from("user", format!("{} {}", identity.issuer, identity.subject).as_bytes());
        let name: String =
            identity.name.chars().filter(|&c| !breaks_layout(c)).take(MAX_NAME_CHARS).collect();
        let name = text::name(&name).unwrap_or_else(|_| "Player".into());
        self.store.write(|tx| {
            let guest =
                guest.map(|session| find_guest(tx, now, session, &id)).transpose()?.flatten();
            if !tx.has::<Account>(&id)? {
                let name = guest.as_ref().map_or(&name, |guest| &guest.name).clone();
                let (id, keys) = (id.clone(), sessions::new_keys(self));
                let mut kept = sanctions::of(tx, &id)?;
                let strikes = kept.strikes.take().map_or(Vec::new(), |(strikes, _)| strikes);
                if !strikes.is_empty() {
                    sanctions::save(tx, now, kept)?;
                }
                accounts::insert(
                    tx,
                    &Account { id, name, keys, strikes, seen_at: now, ..Account::default() },
                );
            }
            guest.iter().try_for_each(|guest| merge(self, tx, now, guest, &id))?;
            Ok(sessions::issue(self, &accounts::find(tx, &id)?, now + TOKEN_SESSION_LIFETIME))
        })
    }
}

/// Nothing if it has become this `account` already, as when the answer to that was lost. This works
/// while guests are not let in, so that a lobby can stop taking them and lose nobody.
fn find_guest(
    tx: &Transaction<'_>,
    now: UnixMs,
    session: &str,
    account: &str,
) -> Result<Option<Account>> {
    let refusal = || Error::from(Invalid::at("guest", "must be the session of a guest"));
    let session = Credential::parse(session).map_err(|_| refusal())?;
    match tx.get::<Account>(&session.player)? {
        Some(guest) if guest.is_guest && session.is_valid(now, &guest.keys) => Ok(Some(guest)),
        None if tx.get::<Alias>(&session.player)?.is_some_and(|it| it.account == account) => {
            Ok(None)
        }
        _ => Err(refusal()),
    }
}

fn merge(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    guest: &Account,
    id: &str,
) -> Result<()> {
    let seats = seats::open_seats(lobby, tx, [guest, &accounts::find(tx, id)?])?;
    if seats.len() > 1 {
        return Err(Error::Conflict(
            "the guest and the account are both in a match; finish one first".into(),
        ));
    }
    for player in [&guest.id, id] {
        queue::leave(tx, now, player, "signed in")?;
    }
    take_party(tx, now, &guest.id, id)?;
    take_guild(tx, now, &guest.id, id)?;
    presence::leave(tx, now, &guest.id, |_| true)?;

    let mut account = accounts::find(tx, id)?;
    if seats.contains_key(&guest.id) {
        (account.seat_in, account.device) = (guest.seat_in.clone(), None);
    }
    let played = account.skills.iter().filter(|(_, skill)| skill.has_played());
    let outrated_in = played.map(|(mode, _)| mode.clone()).collect();
    add_progress(&mut account, guest.clone());
    let forgotten = account.former_ids.len().saturating_sub(MAX_FORMER_IDS);
    account.former_ids.drain(..forgotten).for_each(|former| tx.delete::<Alias>(&former));
    grants::save(tx, &account)?;

    accounts::remove(tx, guest);
    tx.put(&Alias { id: guest.id.clone(), account: id.into() });
    Reminder::Guest(guest.id.clone()).cancel(tx);
    let (from, until) = (guest.id.clone(), UnixMs(u64::MAX));
    handover::step(tx, now, &Handover { from, to: Some(id.into()), until, outrated_in })?;
    take_sanctions(tx, now, &guest.id, &account)
}

/// The guest's party is the one on the screen, so it is the one that stays.
fn take_party(tx: &mut Transaction<'_>, now: UnixMs, guest: &str, id: &str) -> Result<()> {
    if parties::of_player(tx, guest)?.is_some() {
        parties::leave(tx, now, id)?;
    }
    let Some(mut party) = parties::of_player(tx, guest)? else { return Ok(()) };
    party.members.iter_mut().filter(|it| it.id == guest).for_each(|it| it.id = id.into());
    accounts::change(tx, guest, |account| account.party = None)?;
    accounts::change(tx, id, |account| account.party = Some(party.code.clone()))?;
    parties::save(tx, &party)
}

/// An account that has a guild stays in that.
fn take_guild(tx: &mut Transaction<'_>, now: UnixMs, guest: &str, id: &str) -> Result<()> {
    let (guest, has_guild) =
        (accounts::find(tx, guest)?, guilds::of(tx, &accounts::find(tx, id)?)?.is_some());
    let Some(mut guild) = guilds::of(tx, &guest)?.filter(|_| !has_guild) else {
        if let Some(left) = &guest.guild {
            let name = &left.guild.name;
            accounts::tell(
                tx,
                now,
                id,
                &format!("You left {name}, since your account has a guild."),
            )?;
        }
        return guilds::leave(tx, now, &guest.id);
    };
    guild.members.iter_mut().filter(|it| it.id == guest.id).for_each(|it| it.id = id.into());
    guilds::save(tx, &guild);
    accounts::change(tx, id, |account| account.guild = guest.guild)
}

/// Signing in is no way out of a sanction, for the guest or for the account.
fn take_sanctions(
    tx: &mut Transaction<'_>,
    now: UnixMs,
    guest: &str,
    account: &Account,
) -> Result<()> {
    let (mut old, mut all) = (sanctions::of(tx, guest)?, sanctions::of(tx, &account.id)?);
    all.all.append(&mut old.all);
    all.all.sort_by_key(|sanction| sanction.since_unix_ms);
    let [is_banned, is_muted] =
        [SanctionKind::Ban, SanctionKind::Mute].map(|it| all.of_kind(now, it).is_some());
    sanctions::save(tx, now, old).and_then(|()| sanctions::save(tx, now, all))?;
    if is_banned {
        parties::leave(tx, now, &account.id)?;
        guilds::leave_if_banned_for_good(tx, now, &account.id)?;
    }
    match is_banned || is_muted {
        true => orders::give(tx, now, account, |it| {
            (it.is_expelled, it.mute_order) = (is_banned, Some(true))
        }),
        false => Ok(()),
    }
}

/// Counts and experience add up. Two ratings do not, so in a mode that both have played the account's stays.
fn add_progress(account: &mut Account, mut guest: Account) {
    for (mode, skill) in guest.skills {
        let Some(own) = account.skills.get_mut(&mode).filter(|own| own.has_played()) else {
            account.skills.insert(mode, skill);
            continue;
        };
        own.standing.wins += skill.standing.wins;
        own.standing.losses += skill.standing.losses;
        own.standing.draws += skill.standing.draws;
        let held = guest.held.iter_mut().filter(|held| held.mode == mode);
        held.filter_map(|held| held.grant.change.as_mut()).for_each(|change| change.rating = 0);
    }
    account.experience += guest.experience;
    account.held.append(&mut guest.held);
    account.has_played |= guest.has_played;
    account.loadout = guest.loadout.or(account.loadout.take());
    account.round_trips_ms.append(&mut guest.round_trips_ms);
    account.strikes.append(&mut guest.strikes);
    account.strikes.sort_by_key(|strike| strike.at);
    guest.invitations.retain(|new| account.invitations.iter().all(|it| it.id != new.id));
    account.invitations.append(&mut guest.invitations);
    account.invitations.truncate(MAX_INVITATIONS);
    guest.muted_players.retain(|new| account.muted_players.iter().all(|it| it.id != new.id));
    account.muted_players.append(&mut guest.muted_players);
    account.muted_players.truncate(MAX_MUTED_PLAYERS);
    account.former_ids.push(guest.id);
}
