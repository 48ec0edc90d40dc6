//! A backend posts an event, and waits until it is in the stored log.

use tickwarden_api::{EventRequest, EventView, Invalid};
use tickwarden_proto::Seat;
use tickwarden_service::{Error, Poll, Result};
use tickwarden_store::{Query, Transaction, UnixMs};

use super::backend::{EventRow, Posted};
use super::driver::Loaded;
use super::machine::Event;
use crate::core::Core;
use crate::messages::id_under;

/// Takes the event unless the match has it already, and waits on the match's topic for its frame. It
/// may be called any number of times.
pub(crate) fn post(
    core: &Core,
    now: UnixMs,
    id: &str,
    request: &EventRequest,
) -> Result<Poll<EventView>> {
    let event =
        Posted { id: request.id.clone(), seat: request.seat, data: request.data.to_string() };
    core.store.write(|tx| {
        let row_id = id_under(id, &event.id);
        tx.prefetch(Loaded::queries([id]).into_iter().chain([Query::ids::<EventRow>([&row_id])]))?;
        let mut loaded = Loaded::find_placed(tx, id)?;
        if let Some(EventRow { event_id, frame, digest, .. }) = tx.get(&row_id)? {
            require_same(&event, digest)?;
            return Ok(Poll::Ready(EventView { id: event_id, frame }));
        }
        take(core, tx, now, &mut loaded, &event).map(|()| Poll::Pending(None))
    })
}

fn take(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    loaded: &mut Loaded,
    event: &Posted,
) -> Result<()> {
    let waiting = loaded.record.room().into_iter().flat_map(|room| &room.play.backend.waiting);
    if let Some(earlier) = waiting.clone().find(|it| it.id == event.id) {
        return require_same(event, Some(earlier.digest()));
    }
    let seat = event.seat.map_or(Ok(()), |seat| loaded.require_seat(Seat(seat)));
    seat.map_err(|why| Invalid::at("seat", why.to_string()))?;
    loaded.apply(core, tx, now, Event::Posted(event.clone())).map_err(|error| match error {
        Error::Conflict(why) => Error::Conflict(format!("the event is not in the log: {why}")),
        other => other,
    })
}

fn require_same(event: &Posted, digest: Option<String>) -> Result<()> {
    match digest.is_none_or(|digest| digest == event.digest()) {
        true => Ok(()),
        false => Err(Error::Conflict(format!(
            "event {} exists with another body; use a new id",
            event.id
        ))),
    }
}

/// For a caller who can wait no longer.
pub(crate) fn still_waiting() -> Error {
    let why = "the event waits for the match's next frame; post it again to learn which that is";
    Error::Unavailable(why.into())
}
