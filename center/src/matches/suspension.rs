//! Waits for a match to be suspended, and finds a suspended one a room. Both wait on its topic.

use tickwarden_api::{MatchState, MatchView};
use tickwarden_proto::limits::SERVER_LAPSED;
use tickwarden_service::{Error, Poll, Result};
use tickwarden_store::{Transaction, UnixMs};

use super::creation::WHILE_UNHEARD;
use super::driver::Loaded;
use super::machine::{Event, MoveTerms};
use super::stage::{Room, Stage};
use super::view::{self, Tickets};
use crate::core::Core;
use crate::fleet;

/// Called once the match has been told to suspend.
pub(crate) fn wait(tx: &Transaction<'_>, id: &str) -> Result<Poll<MatchView>> {
    let view = view::find(tx, id)?;
    match view.state {
        MatchState::Suspended => Ok(Poll::Ready(view)),
        MatchState::Loading | MatchState::Running => Ok(Poll::Pending(None)),
        _ => Err(Error::Conflict(format!("match {id} ended before it could be suspended"))),
    }
}

/// For a caller who can wait no longer for either.
pub(crate) fn unanswered() -> Error {
    Error::Unavailable("the battle server has not answered yet; ask again".into())
}

/// Takes the next step towards a room. It may be called any number of times.
pub(crate) fn resume(core: &Core, now: UnixMs, id: &str) -> Result<Poll<MatchView>> {
    core.store.write(|tx| {
        tx.prefetch(Loaded::queries([id]).into_iter().chain([fleet::servers().query()]))?;
        let mut loaded = Loaded::find_placed(tx, id)?;
        match &loaded.record.stage {
            Stage::Hosted(room) if room.play.orders.is_suspended => Ok(Ok(Poll::Pending(None))),
            Stage::Hosted(_) => Ok(Ok(Poll::Ready(view::of(tx, &loaded, Tickets::Shown)?))),
            Stage::Suspended(Room { move_offer: Some(offer), .. }) if now < offer.until => {
                Ok(Ok(Poll::Pending(Some(offer.until))))
            }
            Stage::Suspended(_) => offer(core, tx, now, &mut loaded),
            _ => Err(Error::Conflict(format!("match {id} is not suspended, and has no room"))),
        }
    })?
}

/// The inner error comes with a change that must be committed.
fn offer(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    loaded: &mut Loaded,
) -> Result<Result<Poll<MatchView>>> {
    loaded.apply(core, tx, now, Event::OfferExpired)?;
    let (record, clock) = (&loaded.record, core.clock(now));
    let declined_by =
        if let Stage::Suspended(room) = &record.stage { &room.declined_by[..] } else { &[] };
    let Some(server_id) = core.placement.begin(clock).choose(tx, record, None, declined_by)? else {
        // Those that refused may have room next time.
        loaded.apply(core, tx, now, Event::MoveCalledOff)?;
        return Ok(match now < clock.listening_since + SERVER_LAPSED {
            true => Ok(Poll::Pending(Some(now + WHILE_UNHEARD))),
            false => Err(fleet::explain_no_server(tx, &loaded.record)?),
        });
    };
    // No client has frames to hand in, and the store may have forgotten an earlier offer.
    let terms =
        MoveTerms { server_id, present_seats: Some(0), skips_epochs: true, ..Default::default() };
    loaded.apply(core, tx, now, Event::MoveOfferedTo(terms))?;
    Ok(Ok(Poll::Pending(Some(now))))
}
