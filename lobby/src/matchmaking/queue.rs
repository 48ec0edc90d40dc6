//! Entering and leaving a queue.

use tickwarden_service::{Error, Result};
use tickwarden_store::{Transaction, UnixMs};

use super::{regions, seats};
use crate::groups::parties;
use crate::lobby::Lobby;
use crate::players::accounts;
use crate::records::{Account, InQueue, Party};

/// The members of a party, if all can play now. Errors speak to the member `id`.
pub(super) fn ready(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    party: &Party,
    id: &str,
) -> Result<Vec<Account>> {
    let mut members = party.ids().map(|id| accounts::find(tx, id)).collect::<Result<Vec<_>>>()?;
    let seats = seats::open_seats(lobby, tx, &members)?;
    for member in &mut members {
        let why = match seats.contains_key(&member.id) {
            true if member.id == id => "you are still in a match; finish it or give it up".into(),
            true => format!("{} is still in a match", member.name),
            false if !member.is_here() => format!("{} is not here", member.name),
            false => {
                (member.seat_in, member.notice) = (None, None);
                accounts::save(tx, member);
                continue;
            }
        };
        return Err(Error::Conflict(why));
    }
    Ok(members)
}

/// A party that is in this queue already keeps its place.
pub(crate) fn enter(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
    mode: &str,
) -> Result<()> {
    let party = parties::or_alone(tx, id)?;
    parties::require_leader(tx, &party, id)?;
    let since = party.queued.as_ref().filter(|it| it.mode == mode).map_or(now, |it| it.since);
    enqueue(lobby, tx, now, (party, id), (mode, since))
}

fn enqueue(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    (party, id): (Party, &str),
    (mode, since): (&str, UnixMs),
) -> Result<()> {
    let (teams, size) = (&lobby.mode(mode)?.teams, party.members.len());
    let members = ready(lobby, tx, &party, id)?;
    if teams.iter().all(|&team| usize::from(team) < size) {
        return Err(Error::Conflict(format!(
            "a party queues as one team, and {size} are too many for {mode}"
        )));
    }
    if let Some(member) = members.iter().find(|member| now < member.cooldown_until()) {
        let who = if member.id == id { "you" } else { &member.name };
        let seconds = member.cooldown_until().since(now).as_millis().div_ceil(1000);
        return Err(Error::Conflict(format!(
            "{who} left a match, and can queue again in {seconds} s"
        )));
    }
    let total: i32 = members.iter().map(|member| member.skill(mode).standing.rating).sum();
    let (rating, round_trips_ms) = (total / size as i32, regions::longest_round_trips(&members));
    let queued = Some(InQueue { mode: mode.into(), since, rating, round_trips_ms });
    parties::save(tx, &Party { queued, ..party })
}

/// Gives a player's party its old place back, if all of that party is among `owed` and can play.
/// Returns whether the player is in a queue.
pub(crate) fn restore(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    (id, owed): (&str, &[String]),
    place: (&str, UnixMs),
) -> Result<bool> {
    let restored = tx.attempt(|tx| match parties::or_alone(tx, id)? {
        party if party.queued.is_some() => Ok(()),
        party if party.ids().all(|id| owed.contains(id)) => {
            enqueue(lobby, tx, now, (party, id), place)
        }
        _ => Err(Error::Conflict(String::new())),
    });
    match restored {
        Err(error) if error.is_temporary() => Err(error),
        restored => Ok(restored.is_ok()),
    }
}

/// Takes a player's party out of any queue, and tells the other members `why`.
pub(crate) fn leave(tx: &mut Transaction<'_>, now: UnixMs, id: &str, why: &str) -> Result<()> {
    let account = accounts::find(tx, id)?;
    let Some(party) = parties::of(tx, &account)?.filter(|it| it.queued.is_some()) else {
        return Ok(());
    };
    let notice = format!("Your party left the queue, because {} {why}.", account.name);
    party.ids().filter(|it| *it != id).try_for_each(|it| accounts::tell(tx, now, it, &notice))?;
    parties::save(tx, &Party { queued: None, ..party })
}

/// For a party with a member who is no longer here.
pub(crate) fn turn_out(tx: &mut Transaction<'_>, now: UnixMs, party: Party) -> Result<()> {
    let notice = match party.members.len() {
        1 => "You left the queue, because your page was closed or cut off.",
        _ => "Your party left the queue, because a member's page was closed or cut off.",
    };
    parties::unqueue(tx, now, party, notice)
}

/// The members of a party that was listed as waiting, if it still has that place and can play. One
/// that cannot is taken out of the queue.
pub(super) fn confirm(
    tx: &mut Transaction<'_>,
    now: UnixMs,
    listed: &Party,
) -> Result<Option<Vec<Account>>> {
    let Some(party) = tx.get_if_readable::<Party>(&listed.code)?.filter(|it| it == listed) else {
        return Ok(None);
    };
    let members = accounts::find_all(tx, party.ids())?;
    let can_play = |member: &Account| member.is_here() && member.seat_in.is_none();
    if members.len() == party.members.len() && members.iter().all(can_play) {
        return Ok(Some(members));
    }
    turn_out(tx, now, party).map(|()| None)
}
