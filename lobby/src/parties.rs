//! Players who queue or play together.

use std::time::Duration;

use tickwarden_api::Invalid;
use tickwarden_proto::limits::{MAX_PARTY_SIZE, PARTY_LIFETIME, PRESENCE_TIMEOUT};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Transaction, UnixMs};

use crate::lobby::Lobby;
use crate::records::{Account, Party, PartyMember, Perishable};
use crate::{accounts, seats};

/// An account is not written for each visit.
const SEEN_PRECISION: Duration = Duration::from_secs(3600);
/// None of these is taken for another when it is read aloud or copied by hand.
const CODE_SIGNS: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

impl PartyMember {
    pub(crate) fn is_here(&self, now: UnixMs) -> bool {
        now < self.seen_at + PRESENCE_TIMEOUT
    }

    fn is_due(&self, now: UnixMs, id: &str) -> bool {
        self.id == id && self.seen_at + PRESENCE_TIMEOUT / 3 <= now
    }
}

pub(crate) fn of(tx: &Transaction<'_>, account: &Account) -> Result<Option<Party>> {
    Ok(account
        .party
        .as_deref()
        .map(|code| tx.get_if_readable::<Party>(code))
        .transpose()?
        .flatten())
}

/// Forty bits, which nobody finds at the rate at which a player may guess.
fn free_code(lobby: &Lobby, tx: &Transaction<'_>) -> Result<String> {
    let sign = |byte: &u8| char::from(CODE_SIGNS[usize::from(*byte) % CODE_SIGNS.len()]);
    let code: String = lobby.random.bytes::<8>().iter().map(sign).collect();
    let is_free = !tx.has::<Party>(&code)?;
    is_free.then_some(code).ok_or_else(|| Error::Unavailable("no code was found; try again".into()))
}

/// A party that was made only to queue lasts only while it does.
pub(crate) fn save(tx: &mut Transaction<'_>, party: &Party) -> Result<()> {
    if party.members.is_empty() || (!party.is_open && party.queued.is_none()) {
        return disband(tx, party);
    }
    tx.put(party);
    Ok(())
}

pub(crate) fn disband(tx: &mut Transaction<'_>, party: &Party) -> Result<()> {
    for member in &party.members {
        accounts::change(tx, &member.id, |account| account.party = None)?;
    }
    tx.delete::<Party>(&party.code);
    Ok(())
}

/// The player's party, or a new one of its own, which is not stored yet.
fn or_alone(lobby: &Lobby, tx: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<Party> {
    if let Some(party) = of(tx, &accounts::find(tx, id)?)? {
        return Ok(party);
    }
    let code = free_code(lobby, tx)?;
    accounts::change(tx, id, |account| account.party = Some(code.clone()))?;
    let members = vec![PartyMember { id: id.into(), team: 0, seen_at: now }];
    Ok(Party { code, is_open: false, members, queued: None })
}

/// Gives the player a party that others can join, unless it has one.
pub(crate) fn open(lobby: &Lobby, tx: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<()> {
    let party = or_alone(lobby, tx, now, id)?;
    if !party.is_open {
        Perishable::Party(party.code.clone()).remind(tx, now + PARTY_LIFETIME);
        save(tx, &Party { is_open: true, queued: None, ..party })?;
    }
    Ok(())
}

/// A newcomer goes to the smaller team, so two friends start out as opponents.
pub(crate) fn join(tx: &mut Transaction<'_>, now: UnixMs, id: &str, code: &str) -> Result<()> {
    let code: String = code.to_ascii_uppercase().matches(char::is_alphanumeric).collect();
    let party = tx.get_if_readable::<Party>(&code)?.filter(|party| party.is_open);
    let mut party = party.ok_or_else(|| Error::NotFound("no party has that code".into()))?;
    if party.members.iter().any(|member| member.id == id) {
        return Ok(());
    }
    if party.queued.is_some() || party.members.len() >= MAX_PARTY_SIZE {
        let why = if party.queued.is_some() { "is in a queue" } else { "is full" };
        return Err(Error::Conflict(format!("that party {why}")));
    }
    leave(tx, id)?;
    let in_team = |team| party.members.iter().filter(|member| member.team == team).count();
    let team = (in_team(1) < in_team(0)).into();
    party.members.push(PartyMember { id: id.into(), team, seen_at: now });
    accounts::change(tx, id, |account| (account.party, account.notice) = (Some(code), None))?;
    save(tx, &party)
}

fn require_leader(party: &Party, id: &str) -> Result<()> {
    let is_leader = party.members.first().is_some_and(|leader| leader.id == id);
    is_leader.then_some(()).ok_or(Error::Forbidden("only the party's leader can do that"))
}

/// The party gets a new code, so that whoever is put out stays out.
pub(crate) fn expel(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    leader: &str,
    member: &str,
) -> Result<()> {
    let Some(party) = of(tx, &accounts::find(tx, leader)?)? else { return Ok(()) };
    require_leader(&party, leader)?;
    if party.members.iter().all(|it| it.id != member) {
        return Ok(());
    }
    let code = free_code(lobby, tx)?;
    tx.delete::<Party>(&party.code);
    for it in &party.members {
        accounts::change(tx, &it.id, |account| account.party = Some(code.clone()))?;
    }
    Perishable::Party(code.clone()).remind(tx, now + PARTY_LIFETIME);
    tx.put(&Party { code, ..party });
    leave(tx, member)?;
    let notice = "The leader removed you from the party.";
    accounts::change(tx, member, |account| account.notice = Some(notice.into()))
}

pub(crate) fn leave(tx: &mut Transaction<'_>, id: &str) -> Result<()> {
    let Some(mut party) = of(tx, &accounts::find(tx, id)?)? else { return Ok(()) };
    party.members.retain(|member| member.id != id);
    accounts::change(tx, id, |account| account.party = None)?;
    if party.queued.take().is_some() {
        tell(tx, &party, Some("Your party left the queue, because a member left the party."))?;
    }
    save(tx, &party)
}

/// Replaces every member's notice.
pub(crate) fn tell(tx: &mut Transaction<'_>, party: &Party, notice: Option<&str>) -> Result<()> {
    party.members.iter().try_for_each(|member| {
        accounts::change(tx, &member.id, |account| account.notice = notice.map(String::from))
    })
}

pub(crate) fn change_team(tx: &mut Transaction<'_>, account: &Account, team: u8) -> Result<()> {
    if team > 1 {
        return Err(Invalid::at("team", "must be 0 or 1").into());
    }
    let party = of(tx, account)?.filter(|party| party.is_open);
    let mut party = party.ok_or_else(|| Error::Conflict("only a party has teams".into()))?;
    party.members.iter_mut().filter(|it| it.id == account.id).for_each(|it| it.team = team);
    save(tx, &party)
}

/// Whether [`touch`] would write anything, which it seldom does.
pub(crate) fn is_touch_due(tx: &Transaction<'_>, now: UnixMs, id: &str) -> Result<bool> {
    let account = accounts::find(tx, id)?;
    let members = of(tx, &account)?.map_or(Vec::new(), |party| party.members);
    Ok(account.seen_at + SEEN_PRECISION <= now || members.iter().any(|it| it.is_due(now, id)))
}

/// Notes that a player's page is open.
pub(crate) fn touch(tx: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<()> {
    let account = accounts::find(tx, id)?;
    if account.seen_at + SEEN_PRECISION <= now {
        accounts::change(tx, id, |account| account.seen_at = now)?;
    }
    let Some(mut party) = of(tx, &account)? else { return Ok(()) };
    let Some(member) = party.members.iter_mut().find(|it| it.is_due(now, id)) else {
        return Ok(());
    };
    member.seen_at = now;
    save(tx, &party)
}

/// The party that `id` leads, if all of it can play now.
pub(crate) fn ready(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
) -> Result<Party> {
    touch(tx, now, id)?;
    let party = or_alone(lobby, tx, now, id)?;
    require_leader(&party, id)?;
    for member in &party.members {
        let account = accounts::find(tx, &member.id)?;
        let why = match seats::open_seat(tx, &*lobby.matches, &account, None)? {
            Some(_) if member.id == id => {
                "you are still in a match; finish it or give it up".into()
            }
            Some(_) => format!("{} is still in a match", account.name),
            None if !member.is_here(now) => format!("{} is not here", account.name),
            None => continue,
        };
        return Err(Error::Conflict(why));
    }
    tell(tx, &party, None).map(|()| party)
}
