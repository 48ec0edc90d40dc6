//! Seals each result into a signed replay. A match keeps every result that it has had.

use tickwarden_api::{MatchView, ProofView};
use tickwarden_judge::MatchResult;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Download, Files, LogCursor, Query, StoreError, Transaction, UnixMs};

use super::{ReplayFile, keys, rebuild};
use crate::core::Core;
use crate::fleet;
use crate::matches::view::{self, Tickets};
use crate::matches::{Event, Loaded, Match, Play, Recheck, Revision};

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

fn log_in(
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

fn deleted(record: &Match) -> Error {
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

/// Writes the replay for the result that `judge` gives, if it gives one. The file is safe before
/// any revision points to it. `also` is part of the commit that comes before the writing.
pub(crate) fn seal(
    core: &Core,
    now: UnixMs,
    loaded @ Loaded { record, .. }: &Loaded,
    judge: impl FnOnce(&Replay) -> Option<MatchResult>,
    also: impl Fn(&mut Transaction<'_>) -> Result<()>,
) -> Result<Option<Revision>> {
    let (revision, file) = match find_announced(core, now, record)? {
        Some(announced) => (announced, None),
        None => match sign(core, now, loaded, judge)? {
            Some((revision, file)) => (revision, Some(file)),
            None => return Ok(None),
        },
    };
    core.store.write(|tx| {
        also(tx)?;
        let stored = tx.get::<Match>(&record.id)?.filter(|it| it.room_id == record.room_id);
        if stored.ok_or_else(|| deleted(record))?.revisions().len() != record.revisions().len() {
            return Err(Error::Conflict("another center has just done this".into()));
        }
        note_file(tx, record, &revision);
        Ok(())
    })?;
    if let Some(file) = file {
        core.store.replays.add(&file)?;
        let key = pointer_key(record);
        core.store.pointers.iter().try_for_each(|it| it.put(&key, &revision.replay))?;
    }
    Ok(Some(revision))
}

fn next_revision(record: &Match) -> u32 {
    record.revisions().last().map_or(1, |last| last.proof.revision + 1)
}

fn sign(
    core: &Core,
    now: UnixMs,
    loaded @ Loaded { record, .. }: &Loaded,
    judge: impl FnOnce(&Replay) -> Option<MatchResult>,
) -> Result<Option<(Revision, Vec<u8>)>> {
    let view = core.store.read();
    view.prefetch([keys::all().query(), Query::logs([&record.room_id.0])])?;
    let mut file = log_in(core, &view, loaded)?;
    let replay = read_to_judge(record, &file)?;
    let Some(result) = judge(&replay) else { return Ok(None) };
    let result = serde_json::to_string(&result).expect("a result is plain data");
    let (key, revision) = (keys::current(core, &view, now)?, next_revision(record));
    let proof = replay::seal(&mut file, &replay.header, revision, result.as_bytes(), &key);
    let (replay, proof) = (Files::name_of(&file), ProofView::new(&proof, result));
    Ok(Some((Revision { judged_at: now, replay, proof }, file)))
}

/// That of the match's next revision.
fn pointer_key(record: &Match) -> String {
    format!("{}-{}", hex::encode(record.room_id.0), next_revision(record))
}

fn note_file(tx: &mut Transaction<'_>, record: &Match, revision: &Revision) {
    let pointer = tx.store().pointers.as_ref().map(|_| pointer_key(record));
    tx.put(&ReplayFile { match_id: record.id.clone(), name: revision.replay.clone(), pointer });
}

/// The match's next revision, if that has been sealed already. It may have been announced and then lost
/// with the database's last commits, so it stands whatever a new judging would give.
fn find_announced(core: &Core, now: UnixMs, record: &Match) -> Result<Option<Revision>> {
    let Some(pointers) = &core.store.pointers else { return Ok(None) };
    let Some(name) = pointers.get(&pointer_key(record))? else { return Ok(None) };
    match rebuild::read(&core.store, now, name) {
        Ok((replay, revision)) => {
            let is_own = replay.header.wire.match_id == record.id;
            Ok(Some(revision).filter(|it| is_own && it.proof.revision == next_revision(record)))
        }
        Err(StoreError::Damaged(_)) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Gives a match the result that was announced for it, and returns whether there was one. This is for a
/// match that would never be sealed: it has no frame of its own stored, or would be left suspended.
pub(crate) fn recover(
    core: &Core,
    tx: &mut Transaction<'_>,
    now: UnixMs,
    loaded: &mut Loaded,
) -> Result<bool> {
    let play =
        Play { head: loaded.log_end(tx)?, ..loaded.record.play().cloned().unwrap_or_default() };
    let is_to_be_sealed = play.has_started() && !play.outlasts_its_room();
    let announced = if is_to_be_sealed { None } else { find_announced(core, now, &loaded.record)? };
    let Some(revision) = announced else { return Ok(false) };
    note_file(tx, &loaded.record, &revision);
    loaded.apply(core, tx, now, Event::Recovered(revision)).map(|()| true)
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
