//! Follows the lobby's matches to their end. The news of a result is stored with the result, and
//! is taken in the transaction that changes the ratings, so they change exactly once.

use tickwarden_api::{CancelReason, MatchState, MatchView};
use tickwarden_judge::MatchResult;

use super::{accounts, ratings};
use crate::error::Result;
use crate::orders;
use crate::record::{Booking, BookingStage, Match, UnixMs};
use crate::store::{Store, Transaction};
use crate::view::{self, Tickets};

const PER_ROUND: usize = 256;

/// Any number of centers may do so at once. Each match is tried, so that one that fails holds up no
/// other.
pub(crate) fn take_news(store: &Store, now: UnixMs) -> Result<()> {
    let ids = store.read().lobby_news(PER_ROUND)?;
    let results: Vec<_> =
        ids.iter().map(|id| store.write(|store| follow(store, now, id))).collect();
    results.into_iter().collect()
}

fn follow(store: &mut Transaction<'_>, now: UnixMs, id: &str) -> Result<()> {
    if !store.take_lobby_news(id)? {
        return Ok(());
    }
    let Some(mut booking) = store.booking(id)? else { return Ok(()) };
    let Some(record) = store.find(id)?.filter(Match::is_placed) else {
        // One that never had a room is still being seen to.
        if !matches!(booking.stage, BookingStage::Wanted { .. }) {
            store.remove_booking(&booking);
        }
        return Ok(());
    };
    let seen = view::of(store, &record, Tickets::Hidden)?;
    let is_deserted = booking.entrants().all(|(seat, _)| record.gone_seats().contains(seat));
    match (seen.state, &seen.result) {
        // Bots would play on in a room that others could use. Any other match ends by itself.
        (MatchState::Running, _) if is_deserted && has_bots_on_both_teams(&booking) => {
            return orders::desert(store, now, record).map(drop);
        }
        (MatchState::Loading, _) if is_deserted => {
            return orders::desert(store, now, record).map(drop);
        }
        (MatchState::Cancelled, _) => explain(store, &booking, &record, &seen)?,
        (_, Some(result)) if booking.is_rated => rate(store, &mut booking, result)?,
        (_, Some(_)) => {}
        (_, None) => return Ok(()),
    }
    for (_, entrant) in booking.entrants().filter(|_| seen.result.is_some()) {
        accounts::change(store, &entrant.id, |account| account.has_played = true)?;
    }
    Ok(store.save_booking(&Booking { stage: BookingStage::Settled, ..booking })?)
}

fn has_bots_on_both_teams(booking: &Booking) -> bool {
    booking.seats.chunks(booking.mode.team_size()).all(|team| team.iter().any(Option::is_none))
}

/// Tells those who were still waiting why their match was cancelled.
fn explain(
    store: &mut Transaction<'_>,
    booking: &Booking,
    record: &Match,
    cancelled: &MatchView,
) -> Result<()> {
    let missing = booking.entrants().filter(|(seat, _)| cancelled.missing_seats.contains(&seat.0));
    let missing: Vec<_> = missing.map(|(_, entrant)| &entrant.name[..]).collect();
    let why = match cancelled.reason {
        Some(CancelReason::NotLoaded) => format!("{} did not load", missing.join(", ")),
        Some(CancelReason::ServerLost) => "its server was lost".into(),
        Some(CancelReason::Deserted) => return Ok(()),
        Some(CancelReason::Operator) | None => "an operator stopped it".into(),
    };
    let notice = format!("Your match was cancelled, because {why}.");
    for (_, entrant) in booking.entrants().filter(|&(seat, _)| !record.gone_seats().contains(seat))
    {
        accounts::change(store, &entrant.id, |account| account.notice = Some(notice.clone()))?;
    }
    Ok(())
}

fn rate(store: &mut Transaction<'_>, booking: &mut Booking, result: &MatchResult) -> Result<()> {
    let (mode, mut skills) = (booking.mode, Vec::new());
    for entrant in booking.seats.iter_mut().flatten() {
        let now = store.account(&entrant.id)?.map_or(ratings::NEWCOMER, |it| it.skills[mode]);
        skills.push(*entrant.before.get_or_insert(now));
    }
    for (seat, entrant) in booking.seats.iter_mut().flatten().enumerate() {
        let new = ratings::change(result, &skills, seat);
        let old = std::mem::replace(&mut entrant.change, new);
        if old != new {
            accounts::change(store, &entrant.id, |account| account.skills[mode].revise(old, new))?;
        }
    }
    Ok(())
}
