//! Players who queue or play together. Whatever changes who is in a party writes the party, so of
//! two such changes at once, one sees the other.

use tickwarden_api::Invalid;
use tickwarden_proto::limits::{MAX_PARTY_SIZE, PARTY_LIFETIME, PRESENCE_TIMEOUT};

use super::{accounts, bookings};
use crate::error::{Error, Result};
use crate::record::{Account, Party, PartyMember, Perishable, UnixMs};
use crate::store::Transaction;

/// None of these is taken for another when it is read aloud or copied by hand.
const CODE_SIGNS: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

/// Forty bits, which nobody finds at the rate at which a player may guess.
pub(crate) type CodeBytes = [u8; 8];

impl PartyMember {
    pub(super) fn is_here(&self, now: UnixMs) -> bool {
        now < self.seen_at + PRESENCE_TIMEOUT
    }
}

pub(super) fn of(store: &Transaction<'_>, account: &Account) -> Result<Option<Party>> {
    Ok(account.party.as_deref().map(|code| store.party(code)).transpose()?.flatten())
}

fn free_code(store: &Transaction<'_>, random: CodeBytes) -> Result<String> {
    let sign = |byte: &u8| char::from(CODE_SIGNS[usize::from(*byte) % CODE_SIGNS.len()]);
    let code: String = random.iter().map(sign).collect();
    let is_free = store.party(&code)?.is_none();
    is_free.then_some(code).ok_or_else(|| Error::Unavailable("no code was found; try again".into()))
}

/// A party that was made only to queue lasts only while it does.
pub(super) fn save(store: &mut Transaction<'_>, party: &Party) -> Result<()> {
    if party.members.is_empty() || (!party.is_open && party.queued.is_none()) {
        return disband(store, party);
    }
    Ok(store.save_party(party)?)
}

pub(super) fn disband(store: &mut Transaction<'_>, party: &Party) -> Result<()> {
    for member in &party.members {
        accounts::change(store, &member.id, |account| account.party = None)?;
    }
    Ok(store.remove_party(&party.code)?)
}

/// The player's party, or a new one of its own, which is not stored yet.
fn or_alone(
    store: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
    random: CodeBytes,
) -> Result<Party> {
    if let Some(party) = of(store, &accounts::find(store, id)?)? {
        return Ok(party);
    }
    let code = free_code(store, random)?;
    accounts::change(store, id, |account| account.party = Some(code.clone()))?;
    let members = vec![PartyMember { id: id.into(), team: 0, seen_at: now }];
    Ok(Party { code, is_open: false, members, queued: None })
}

/// Gives the player a party that others can join, unless it has one.
pub(crate) fn open(
    store: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
    random: CodeBytes,
) -> Result<()> {
    let party = or_alone(store, now, id, random)?;
    if !party.is_open {
        store.remind(now + PARTY_LIFETIME, &Perishable::Party(party.code.clone()));
        save(store, &Party { is_open: true, queued: None, ..party })?;
    }
    Ok(())
}

/// A newcomer goes to the smaller team, so two friends start out as opponents.
pub(crate) fn join(store: &mut Transaction<'_>, now: UnixMs, id: &str, code: &str) -> Result<()> {
    let code: String = code.to_ascii_uppercase().matches(char::is_alphanumeric).collect();
    let party = store.party(&code)?.filter(|party| party.is_open);
    let mut party = party.ok_or_else(|| Error::NotFound("no party has that code".into()))?;
    if party.members.iter().any(|member| member.id == id) {
        return Ok(());
    }
    if party.queued.is_some() || party.members.len() >= MAX_PARTY_SIZE {
        let why = if party.queued.is_some() { "is in a queue" } else { "is full" };
        return Err(Error::Conflict(format!("that party {why}")));
    }
    leave(store, id)?;
    let in_team = |team| party.members.iter().filter(|member| member.team == team).count();
    let team = (in_team(1) < in_team(0)).into();
    party.members.push(PartyMember { id: id.into(), team, seen_at: now });
    accounts::change(store, id, |account| (account.party, account.notice) = (Some(code), None))?;
    save(store, &party)
}

fn require_leader(party: &Party, id: &str) -> Result<()> {
    let is_leader = party.members.first().is_some_and(|leader| leader.id == id);
    is_leader.then_some(()).ok_or(Error::Forbidden("only the party's leader can do that"))
}

/// The party gets a new code, so that whoever is put out stays out.
pub(crate) fn expel(
    store: &mut Transaction<'_>,
    now: UnixMs,
    leader: &str,
    member: &str,
    random: CodeBytes,
) -> Result<()> {
    let Some(party) = of(store, &accounts::find(store, leader)?)? else { return Ok(()) };
    require_leader(&party, leader)?;
    if party.members.iter().all(|it| it.id != member) {
        return Ok(());
    }
    let code = free_code(store, random)?;
    store.remove_party(&party.code)?;
    for it in &party.members {
        accounts::change(store, &it.id, |account| account.party = Some(code.clone()))?;
    }
    store.remind(now + PARTY_LIFETIME, &Perishable::Party(code.clone()));
    store.save_party(&Party { code, ..party })?;
    leave(store, member)?;
    let notice = "The leader removed you from the party.";
    accounts::change(store, member, |account| account.notice = Some(notice.into()))
}

pub(crate) fn leave(store: &mut Transaction<'_>, id: &str) -> Result<()> {
    let Some(mut party) = of(store, &accounts::find(store, id)?)? else { return Ok(()) };
    party.members.retain(|member| member.id != id);
    accounts::change(store, id, |account| account.party = None)?;
    if party.queued.take().is_some() {
        tell(store, &party, Some("Your party left the queue, because a member left the party."))?;
    }
    save(store, &party)
}

/// Replaces every member's notice.
pub(super) fn tell(store: &mut Transaction<'_>, party: &Party, notice: Option<&str>) -> Result<()> {
    party.members.iter().try_for_each(|member| {
        accounts::change(store, &member.id, |account| account.notice = notice.map(String::from))
    })
}

pub(super) fn change_team(store: &mut Transaction<'_>, account: &Account, team: u8) -> Result<()> {
    if team > 1 {
        return Err(Invalid::at("team", "must be 0 or 1").into());
    }
    let party = of(store, account)?.filter(|party| party.is_open);
    let mut party = party.ok_or_else(|| Error::Conflict("only a party has teams".into()))?;
    party.members.iter_mut().filter(|it| it.id == account.id).for_each(|it| it.team = team);
    save(store, &party)
}

pub(super) fn touch(store: &mut Transaction<'_>, now: UnixMs, account: &Account) -> Result<()> {
    let Some(mut party) = of(store, account)? else { return Ok(()) };
    let is_due =
        |it: &&mut PartyMember| it.id == account.id && it.seen_at + PRESENCE_TIMEOUT / 3 <= now;
    let Some(member) = party.members.iter_mut().find(is_due) else { return Ok(()) };
    member.seen_at = now;
    save(store, &party)
}

/// The party that `id` leads, if all of it can play now.
pub(super) fn ready(
    store: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
    random: CodeBytes,
) -> Result<Party> {
    accounts::touch(store, now, id)?;
    let party = or_alone(store, now, id, random)?;
    require_leader(&party, id)?;
    for member in &party.members {
        let account = accounts::find(store, &member.id)?;
        let why = match bookings::open_seat(store, &account)? {
            Some(_) if member.id == id => {
                "you are still in a match; finish it or give it up".into()
            }
            Some(_) => format!("{} is still in a match", account.name),
            None if !member.is_here(now) => format!("{} is not here", account.name),
            None => continue,
        };
        return Err(Error::Conflict(why));
    }
    tell(store, &party, None).map(|()| party)
}
