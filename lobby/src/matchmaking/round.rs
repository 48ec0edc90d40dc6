//! One look at every queue.

use tickwarden_api::lobby::ModeRules;
use tickwarden_proto::limits::PAIRED_AT_ONCE;
use tickwarden_service::Result;
use tickwarden_store::{Query, Scan, Transaction, UnixMs};

use super::bookings::{self, Lineup};
use super::pairing::{self, Entry};
use super::regions::OpenRegions;
use super::{backfill, queue};
use crate::groups::parties;
use crate::lobby::Lobby;
use crate::records::{Account, InQueue, Party, Sanctions, WAITING};

/// Seats that are booked in one transaction.
const SEATS_AT_ONCE: usize = 128;

impl Lobby {
    /// Books a match for all who suit each other by now. Any number of centers may do so at once.
    pub fn serve_queues(&self, now: UnixMs) -> Result<()> {
        let (view, modes) = (self.store.read(), &self.rules().modes);
        let queue = |mode: &String| Scan::<Party>::by(&WAITING, mode, PAIRED_AT_ONCE);
        view.prefetch(modes.keys().map(|mode| queue(mode).query()))?;
        let mut outcome = Ok(());
        for (id, mode) in modes {
            let waiting = view.scan(&queue(id))?;
            if !waiting.is_empty() {
                outcome = outcome.and(self.serve_queue(now, (id, mode), waiting));
            }
        }
        outcome
    }

    fn serve_queue(
        &self,
        now: UnixMs,
        (id, mode): (&str, &ModeRules),
        mut waiting: Vec<Party>,
    ) -> Result<()> {
        let has_reported =
            |party: &Party| party.queued.iter().any(|it| !it.round_trips_ms.is_empty());
        let regions = match self.rules().match_of(mode).region {
            None if waiting.iter().any(has_reported) => self.open_regions(now)?,
            _ => OpenRegions::default(),
        };
        if mode.backfill {
            backfill::fill(self, now, id, &regions, &mut waiting)?;
        }
        let entry = |party: &Party| {
            let InQueue { since, rating, round_trips_ms, .. } = party.queued.as_ref()?;
            let (size, waited) = (party.members.len(), now.since(*since));
            Some(Entry {
                size,
                rating: *rating,
                waited,
                regions: regions.near_enough(round_trips_ms, waited),
            })
        };
        waiting.retain(|party| party.queued.is_some());
        let entries: Vec<_> = waiting.iter().filter_map(entry).collect();
        let parties_of = |team: Vec<usize>| team.into_iter().map(|at| &waiting[at]).collect();
        let matches = pairing::pair(&entries, mode).into_iter();
        let matches: Vec<Vec<Vec<_>>> =
            matches.map(|it| it.into_iter().map(parties_of).collect()).collect();
        for some in matches.chunks(SEATS_AT_ONCE.div_ceil(mode.player_seats())) {
            self.store.write(|tx| {
                prefetch(tx, some.iter().flatten().flatten().copied())?;
                some.iter().try_for_each(|teams| {
                    match tx.attempt(|tx| book(self, tx, now, (id, mode), teams, &regions)) {
                        // One damaged record must not hold up the other matches.
                        Err(error) if !error.is_temporary() => Ok(()),
                        booked => booked,
                    }
                })
            })?;
        }
        Ok(())
    }
}

/// All that seating these parties reads.
fn prefetch<'a>(
    tx: &Transaction<'_>,
    parties: impl Iterator<Item = &'a Party> + Clone,
) -> Result<()> {
    let players = || parties.clone().flat_map(Party::ids);
    let codes = Query::ids::<Party>(parties.clone().map(|party| &party.code));
    Ok(tx.prefetch([
        codes,
        Query::ids::<Account>(players()),
        Query::ids::<Sanctions>(players()),
    ])?)
}

fn book(
    lobby: &Lobby,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    mode @ (_, rules): (&str, &ModeRules),
    teams: &[Vec<&Party>],
    regions: &OpenRegions,
) -> Result<()> {
    let mut seats = Vec::new();
    for (team, &size) in teams.iter().zip(&rules.teams) {
        let end = seats.len() + usize::from(size);
        for party in team {
            let Some(members) = queue::confirm(tx, now, party)? else { return Ok(()) };
            let since = party.queued.as_ref().map_or(now, |queued| queued.since);
            seats.extend(members.into_iter().map(|member| Some((member, since))));
        }
        seats.resize(end, None);
    }
    for &party in teams.iter().flatten() {
        parties::save(tx, &Party { queued: None, ..party.clone() })?;
    }
    bookings::book(lobby, tx, now, Lineup { mode, is_private: false, seats }, regions)
}
