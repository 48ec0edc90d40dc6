//! The queues for rated matches.

use tickwarden_api::lobby::{Mode, Rules};
use tickwarden_proto::limits::PAIRED_AT_ONCE;

use super::pairing::{self, Entry};
use super::parties::{self, CodeBytes};
use super::{accounts, bookings};
use crate::error::{Error, Result};
use crate::record::{Party, Queued, UnixMs};
use crate::store::{Store, Transaction};

/// A party that is in this queue already keeps its place.
pub(crate) fn enter(
    store: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
    mode: Mode,
    random: CodeBytes,
) -> Result<()> {
    let mut party = parties::ready(store, now, id, random)?;
    let size = party.members.len();
    if size > mode.team_size() {
        return Err(Error::Conflict(format!(
            "a party queues as one team, and {size} are too many for {mode}"
        )));
    }
    let mut total = 0;
    for member in &party.members {
        total += accounts::find(store, &member.id)?.skills[mode].standing.rating;
    }
    let kept = party.queued.filter(|queued| queued.mode == mode);
    party.queued = kept.or(Some(Queued { mode, since: now, rating: total / size as i32 }));
    parties::save(store, &party)
}

pub(crate) fn leave(store: &mut Transaction<'_>, id: &str) -> Result<()> {
    match parties::of(store, &accounts::find(store, id)?)? {
        Some(party) => parties::save(store, &Party { queued: None, ..party }),
        None => Ok(()),
    }
}

/// Books a match for all who suit each other by now. Any number of centers may do so at once.
pub(crate) fn serve(
    store: &Store,
    now: UnixMs,
    rules: &Rules,
    mut random: impl FnMut() -> [u8; 12],
) -> Result<()> {
    let is_here = |party: &Party| party.members.iter().all(|member| member.is_here(now));
    for mode in Mode::ALL {
        let (here, gone): (Vec<_>, _) =
            store.read().queue(mode, PAIRED_AT_ONCE)?.into_iter().partition(is_here);
        for listed in &gone {
            store.write(|store| {
                match unchanged(store, listed)?.filter(|party| !is_here(party)) {
                    Some(party) => turn_out(store, party),
                    None => Ok(()),
                }
            })?;
        }
        let entries: Vec<_> = here.iter().map(|party| entry(party, now)).collect();
        for teams in pairing::pair(&entries, mode.team_size()) {
            let teams = teams.map(|team| team.into_iter().map(|at| &here[at]).collect());
            let id = bookings::new_id(random());
            store.write(|store| book(store, now, rules, &id, mode, &teams))?;
        }
    }
    Ok(())
}

fn entry(party: &Party, now: UnixMs) -> Entry {
    let (rating, since) = party.queued.map_or((0, now), |queued| (queued.rating, queued.since));
    Entry { size: party.members.len(), rating, waited: now.since(since) }
}

/// A party as it is now, if it still has the place that it was listed with.
fn unchanged(store: &Transaction<'_>, listed: &Party) -> Result<Option<Party>> {
    let is_same = |party: &Party| {
        party.queued == listed.queued && party.members.len() == listed.members.len()
    };
    Ok(store.party(&listed.code)?.filter(is_same))
}

fn turn_out(store: &mut Transaction<'_>, party: Party) -> Result<()> {
    let notice = match party.members.len() {
        1 => "You left the queue, because your page was closed or cut off.",
        _ => "Your party left the queue, because a member's page was closed or cut off.",
    };
    parties::tell(store, &party, Some(notice))?;
    parties::save(store, &Party { queued: None, ..party })
}

fn book(
    store: &mut Transaction<'_>,
    now: UnixMs,
    rules: &Rules,
    id: &str,
    mode: Mode,
    teams: &[Vec<&Party>; 2],
) -> Result<()> {
    let found = teams.iter().flatten().map(|listed| unchanged(store, listed));
    let Some(found) = found.collect::<Result<Option<Vec<_>>>>()? else { return Ok(()) };
    let mut seats = Vec::new();
    for party in found {
        seats.extend(party.members.iter().map(|member| Some(member.id.clone())));
        parties::save(store, &Party { queued: None, ..party })?;
    }
    bookings::book(store, now, rules, bookings::Wanted { id, mode, is_rated: true, seats })
}
