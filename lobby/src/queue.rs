//! The queues for rated matches.

use tickwarden_api::lobby::Mode;
use tickwarden_proto::limits::PAIRED_AT_ONCE;
use tickwarden_service::{Error, Result};
use tickwarden_store::{Query, Scan, Transaction, UnixMs};

use crate::lobby::Lobby;
use crate::pairing::{self, Entry};
use crate::records::{Account, InQueue, Party, WAITING};
use crate::{accounts, bookings, parties};

/// A party that is in this queue already keeps its place.
pub(crate) fn enter(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    id: &str,
    mode: Mode,
) -> Result<()> {
    let mut party = parties::ready(lobby, tx, now, id)?;
    let size = party.members.len();
    if size > mode.team_size() {
        return Err(Error::Conflict(format!(
            "a party queues as one team, and {size} are too many for {mode}"
        )));
    }
    let mut total = 0;
    for member in &party.members {
        total += accounts::find(tx, &member.id)?.skills[mode].standing.rating;
    }
    let kept = party.queued.filter(|queued| queued.mode == mode);
    party.queued = kept.or(Some(InQueue { mode, since: now, rating: total / size as i32 }));
    parties::save(tx, &party)
}

pub(crate) fn leave(tx: &mut Transaction<'_>, id: &str) -> Result<()> {
    match parties::of(tx, &accounts::find(tx, id)?)? {
        Some(party) => parties::save(tx, &Party { queued: None, ..party }),
        None => Ok(()),
    }
}

impl Lobby {
    /// Books a match for all who suit each other by now. Any number of centers may do so at once.
    pub fn serve_queues(&self, now: UnixMs) -> Result<()> {
        let is_here = |party: &Party| party.members.iter().all(|member| member.is_here(now));
        let queue = |mode: Mode| Scan::<Party>::by(&WAITING, &mode.to_string(), PAIRED_AT_ONCE);
        let view = self.store.read();
        view.prefetch(Mode::ALL.map(|mode| queue(mode).query()))?;
        for mode in Mode::ALL {
            let (here, gone): (Vec<_>, _) = view.scan(&queue(mode))?.into_iter().partition(is_here);
            for listed in &gone {
                self.store.write(|tx| match unchanged(tx, listed)?.filter(|it| !is_here(it)) {
                    Some(party) => turn_out(tx, party),
                    None => Ok(()),
                })?;
            }
            let entries: Vec<_> = here.iter().map(|party| entry(party, now)).collect();
            for teams in pairing::pair(&entries, mode.team_size()) {
                let teams = teams.map(|team| team.into_iter().map(|at| &here[at]).collect());
                match self.store.write(|tx| book(self, tx, now, mode, &teams)) {
                    // A player whose account is damaged cannot ask any more, and so soon drops out.
                    Err(error) if !error.is_temporary() => {}
                    booked => booked?,
                }
            }
        }
        Ok(())
    }
}

fn entry(party: &Party, now: UnixMs) -> Entry {
    let (rating, since) = party.queued.map_or((0, now), |queued| (queued.rating, queued.since));
    Entry { size: party.members.len(), rating, waited: now.since(since) }
}

/// A party as it is now, if it still has the place that it was listed with.
fn unchanged(tx: &Transaction<'_>, listed: &Party) -> Result<Option<Party>> {
    let is_same = |party: &Party| {
        party.queued == listed.queued && party.members.len() == listed.members.len()
    };
    Ok(tx.get_if_readable::<Party>(&listed.code)?.filter(is_same))
}

fn turn_out(tx: &mut Transaction<'_>, party: Party) -> Result<()> {
    let notice = match party.members.len() {
        1 => "You left the queue, because your page was closed or cut off.",
        _ => "Your party left the queue, because a member's page was closed or cut off.",
    };
    parties::tell(tx, &party, Some(notice))?;
    parties::save(tx, &Party { queued: None, ..party })
}

fn book(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    mode: Mode,
    teams: &[Vec<&Party>; 2],
) -> Result<()> {
    let members = teams.iter().flatten().flat_map(|party| &party.members);
    let codes = Query::ids::<Party>(teams.iter().flatten().map(|party| &party.code));
    tx.prefetch([codes, Query::ids::<Account>(members.map(|member| &member.id))])?;
    let found = teams.iter().flatten().map(|listed| unchanged(tx, listed));
    let Some(found) = found.collect::<Result<Option<Vec<_>>>>()? else { return Ok(()) };
    let mut seats = Vec::new();
    for party in found {
        seats.extend(party.members.iter().map(|member| Some(member.id.clone())));
        parties::save(tx, &Party { queued: None, ..party })?;
    }
    bookings::book(lobby, tx, now, bookings::Lineup { mode, is_rated: true, seats })
}
