//! A match's log and its results. It keeps every result that it has had.

use tickwarden_api::MatchView;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Download, LogCursor, StoreError, Transaction, UnixMs};

use super::sealing::recover;
use crate::core::Core;
use crate::fleet;
use crate::matches::view::{self, Tickets};
use crate::matches::{Event, Loaded, Match, Recheck, Revision};

/// A match's header and all that the live log has of it, with how many chunks that is.
pub(crate) fn live_log(tx: &Transaction<'_>, loaded: &Loaded) -> Result<(Vec<u8>, u32)> {
    let (mut file, mut cursor) = (replay::opening(&loaded.header()), LogCursor::default());
    if loaded.record.is_placed() || loaded.record.fork.is_some() {
        tx.read_log(&loaded.record.room_id.0, &mut cursor)?
            .into_iter()
            .for_each(|it| file.extend_from_slice(&it));
    }
    Ok((file, cursor.next))
}

/// A match's replay as far as it goes, without any result.
pub(crate) fn log(core: &Core, loaded: &Loaded) -> Result<Vec<u8>> {
    log_in(core, &core.store.read(), loaded)
}

pub(super) fn log_in(
    core: &Core,
    tx: &Transaction<'_>,
    loaded @ Loaded { record, .. }: &Loaded,
) -> Result<Vec<u8>> {
    record.require_frames()?;
    let Some(Revision { replay, proof, .. }) = record.revisions().last() else {
        let (file, chunks) = live_log(tx, loaded)?;
        if !record.is_placed() || record.ended().is_some_and(|it| it.play.head.chunks == chunks) {
            return Ok(file);
        }
        // Its live log is removed when it is sealed, which may have happened meanwhile.
        return match Loaded::find(&core.store.read(), &record.id)? {
            Some(now)
                if now.record.room_id == record.room_id && now.record.revisions().is_empty() =>
            {
                Ok(file)
            }
            Some(now) if now.record.room_id == record.room_id => log(core, &now),
            _ => Err(deleted(record)),
        };
    };
    // This checks its hash: a file that was changed must never be judged, and signed, again.
    let mut file = core.store.replays.read(replay)?;
    file.truncate(proof.replay_bytes as usize);
    Ok(file)
}

pub(super) fn deleted(record: &Match) -> Error {
    Error::NotFound(format!("match {} has just been deleted", record.id))
}

/// The replay of this revision, or of the latest. A match that was cancelled in play has its frames
/// and no result.
pub(crate) fn download(core: &Core, id: &str, revision: Option<&str>) -> Result<Download> {
    let loaded = Loaded::find_placed(&core.store.read(), id)?;
    let record = &loaded.record;
    if record.is_called_off()
        && record.play().is_some_and(|it| it.has_started())
        && revision.is_none()
    {
        return Ok(log(core, &loaded)?.into());
    }
    record.require_replay()?;
    let is_wanted =
        |found: &&Revision| revision.is_none_or(|it| it == found.proof.revision.to_string());
    let found = record.revisions().iter().rfind(is_wanted);
    let missing =
        || Error::NotFound(format!("match {id} has no revision {}", revision.unwrap_or_default()));
    Ok(core.store.replays.require(&found.ok_or_else(missing)?.replay)?)
}

pub(crate) fn read(record: &Match, file: &[u8]) -> Result<Replay> {
    let damaged = |error| StoreError::Damaged(format!("match {}: {error}", record.id));
    Ok(Replay::read(file).map_err(damaged)?)
}

/// The same, unless a later release has set the match up for rules that this one has not.
pub(crate) fn read_to_judge(record: &Match, file: &[u8]) -> Result<Replay> {
    let replay = read(record, file)?;
    match replay.header.wire.judging_version {
        ..=tickwarden_judge::VERSION => Ok(replay),
        later => Err(Error::Unavailable(format!(
            "match {} is judged by version {later} of the rules; upgrade this center",
            record.id
        ))),
    }
}

/// Ends a match whose room will send no more.
pub(crate) fn cut(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    loaded: &mut Loaded,
) -> Result<()> {
    if recover(core, tx, now, loaded)? { Ok(()) } else { loaded.apply(core, tx, now, Event::Cut) }
}

/// Has the referee run a finished match again. Asked again meanwhile, it changes nothing.
pub(crate) fn recheck(core: &Core, now: UnixMs, id: &str) -> Result<MatchView> {
    core.store.write(|tx| {
        let mut loaded = Loaded::find_placed(tx, id)?;
        let is_new = !matches!(loaded.record.recheck(), Some(Recheck::Queued { .. }));
        loaded.apply(core, tx, now, Event::Recheck)?;
        if let Some(program) = loaded.record.program.as_ref().filter(|_| is_new)
            && !fleet::is_installed(tx, now, program)?
        {
            let why = format!("no check server has the program of match {id} installed");
            return Err(Error::Unavailable(why));
        }
        view::of(tx, &loaded, Tickets::Hidden)
    })
}
