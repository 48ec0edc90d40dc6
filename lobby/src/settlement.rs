//! Follows the lobby's matches to their end. A booking keeps what each result did to each rating, so
//! hearing of a result twice changes nothing, and a later revision replaces it.

use tickwarden_api::{CancelReason, MatchState, MatchView};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Position, Query, Scan, Transaction, UnixMs};

use crate::lobby::Lobby;
use crate::ratings::Scored;
use crate::records::{Account, Booking, BookingStage, LIVE, Score};
use crate::{accounts, ratings, seats};

const PATROLLED_AT_ONCE: usize = 256;

impl Lobby {
    /// Takes the webhook for a match: it has a result, has lost a seat, or is cancelled or deleted.
    /// Any number of centers may do so at once.
    pub fn hear_of(&self, now: UnixMs, id: &str) -> Result<()> {
        let is_deserted = self.store.write(|tx| self.follow(tx, id))?;
        match is_deserted.then(|| self.matches.desert(now, id)) {
            // It has just ended.
            None | Some(Err(Error::Conflict(_))) => Ok(()),
            Some(done) => done,
        }
    }

    /// Returns whether the match holds a room that no player will come back to.
    fn follow(&self, tx: &mut Transaction<'_>, id: &str) -> Result<bool> {
        // Read before the match, so that whoever has seen an older result cannot commit after this.
        let Some(mut booking) = tx.get::<Booking>(id)? else { return Ok(false) };
        let Some(seen) = self.matches.get(id, None)? else {
            // One that never had a room is still being seen to.
            if !matches!(booking.stage, BookingStage::Wanted { .. }) {
                Booking::remove(tx, id);
            }
            return Ok(false);
        };
        if seats::has_room(&seen) {
            // Bots would play on in a room that others could use. Any other match ends by itself.
            let would_linger =
                seen.state == MatchState::Loading || has_bots_on_both_teams(&booking);
            return Ok(would_linger && seen.seats.iter().all(|seat| seat.bot || seat.forfeited));
        }
        tx.prefetch([Query::ids::<Account>(booking.entrants().map(|(_, it)| &it.id))])?;
        match &seen.result {
            Some(result) if booking.is_rated => rate(tx, &mut booking, &ratings::scores(result))?,
            Some(_) => {}
            None if seen.state != MatchState::Cancelled => return Ok(false),
            None if matches!(booking.stage, BookingStage::Settled) => return Ok(false),
            None => {
                explain(tx, &booking, &seen)?;
                if booking.is_rated && seen.reason == Some(CancelReason::Deserted) {
                    rate(tx, &mut booking, &leavers_lose(&seen))?;
                }
            }
        }
        for (_, entrant) in booking.entrants().filter(|_| seen.result.is_some()) {
            accounts::change(tx, &entrant.id, |account| account.has_played = true)?;
        }
        Booking { stage: BookingStage::Settled, ..booking }.insert(tx);
        Ok(false)
    }
}

/// Goes round the live bookings, and settles any whose webhook came while it could not be read.
#[derive(Default)]
pub struct Patrol(Option<Position>);

impl Patrol {
    /// Looks at the next page of them.
    pub fn step(&mut self, lobby: &Lobby, now: UnixMs) -> Result<()> {
        let scan = Scan::<Booking>::by(&LIVE, "", PATROLLED_AT_ONCE).after(self.0.take());
        let page = lobby.store.read().page(&scan)?;
        self.0 = page.next;
        let ids: Vec<_> = page.records.iter().map(|booking| &booking.id[..]).collect();
        let views = lobby.matches.get_many(&ids)?;
        let is_open = |id: &str| {
            views.iter().any(|it| it.id == id && it.result.is_none() && it.reason.is_none())
        };
        ids.into_iter().filter(|id| !is_open(id)).try_for_each(|id| match lobby.hear_of(now, id) {
            Err(error) if error.is_unreadable() => Ok(()),
            heard => heard,
        })
    }
}

fn leavers_lose(cancelled: &MatchView) -> Vec<Scored> {
    let score = |seat| cancelled.missing_seats.contains(&seat).then_some(Score::Loss);
    cancelled.seats.iter().map(|it| Scored { team: it.team, score: score(it.seat) }).collect()
}

fn has_bots_on_both_teams(booking: &Booking) -> bool {
    booking.seats.chunks(booking.mode.team_size()).all(|team| team.iter().any(Option::is_none))
}

/// Tells those who were still waiting why their match was cancelled.
fn explain(tx: &mut Transaction<'_>, booking: &Booking, cancelled: &MatchView) -> Result<()> {
    let missing = booking.entrants().filter(|(seat, _)| cancelled.missing_seats.contains(&seat.0));
    let missing: Vec<_> = missing.map(|(_, entrant)| &entrant.name[..]).collect();
    let why = match cancelled.reason {
        Some(CancelReason::NotLoaded) => format!("{} did not load", missing.join(", ")),
        Some(CancelReason::MissingAsset) => "one of its files was lost".into(),
        Some(CancelReason::ServerLost) => "its server was lost".into(),
        Some(CancelReason::Deserted) if missing.is_empty() => return Ok(()),
        Some(CancelReason::Deserted) => format!("{} left before the start", missing.join(", ")),
        Some(CancelReason::Operator | CancelReason::Expired) | None => {
            "an operator stopped it".into()
        }
    };
    let notice = format!("Your match was cancelled, because {why}.");
    let has_stayed = |seat: usize| cancelled.seats.get(seat).is_some_and(|seat| !seat.forfeited);
    for (_, entrant) in booking.entrants().filter(|(seat, _)| has_stayed(seat.index())) {
        accounts::change(tx, &entrant.id, |account| account.notice = Some(notice.clone()))?;
    }
    Ok(())
}

fn rate(tx: &mut Transaction<'_>, booking: &mut Booking, scores: &[Scored]) -> Result<()> {
    let (mode, mut skills) = (booking.mode, Vec::new());
    for entrant in booking.seats.iter_mut().flatten() {
        // If an account is damaged, the patrol comes back once it is mended or deleted.
        let now = tx.get::<Account>(&entrant.id)?.map_or(ratings::NEWCOMER, |it| it.skills[mode]);
        skills.push(*entrant.before.get_or_insert(now));
    }
    for (seat, entrant) in booking.seats.iter_mut().flatten().enumerate() {
        let new = ratings::change(scores, &skills, seat);
        let old = std::mem::replace(&mut entrant.change, new);
        if old != new {
            accounts::change(tx, &entrant.id, |account| account.skills[mode].revise(old, new))?;
        }
    }
    Ok(())
}
