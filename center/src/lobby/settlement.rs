//! Follows the lobby's matches to their end. The news of a result is stored with the result, and
//! is taken in the transaction that changes the ratings, so they change exactly once.

use tickwarden_api::MatchState;
use tickwarden_judge::MatchResult;

use super::{accounts, ratings};
use crate::error::Result;
use crate::record::{Booking, BookingStage, Match};
use crate::store::{Store, Transaction};
use crate::view::{self, Tickets};

const PER_ROUND: usize = 256;

/// Any number of centers may do so at once. Each match is tried, so that one that fails holds up no
/// other.
pub(crate) fn take_news(store: &Store) -> Result<()> {
    let ids = store.read().lobby_news(PER_ROUND)?;
    let results: Vec<_> = ids.iter().map(|id| store.write(|store| follow(store, id))).collect();
    results.into_iter().collect()
}

fn follow(store: &mut Transaction<'_>, id: &str) -> Result<()> {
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
    let ended = view::of(store, &record, Tickets::Hidden)?;
    if !matches!(ended.state, MatchState::Finished | MatchState::Cancelled) {
        return Ok(());
    }
    if let Some(result) = ended.result.filter(|_| booking.is_rated) {
        rate(store, &mut booking, &result)?;
    }
    Ok(store.save_booking(&Booking { stage: BookingStage::Settled, ..booking })?)
}

fn rate(store: &mut Transaction<'_>, booking: &mut Booking, result: &MatchResult) -> Result<()> {
    let (mode, mut skills) = (booking.mode as usize, Vec::new());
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
