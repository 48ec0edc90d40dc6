//! Seals a result into a signed replay, in such a way that an announced result never changes.
//!
//! A shared database can go back, and the bucket cannot. So a pointer in the bucket names the replay of
//! each revision, and is believed before any new judging. A center can freeze and write its pointer
//! late, over another's. So the first draft is noted in the database, and all others repeat its result.

use tickwarden_api::ProofView;
use tickwarden_judge::MatchResult;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Files, Query, StoreError, Transaction, UnixMs};

use super::results::{deleted, log_in, read_to_judge};
use super::{ReplayFile, keys, rebuild, replay_files};
use crate::core::Core;
use crate::matches::{Event, Loaded, Match, Play, Revision};

/// A signed replay that has been noted in the database, and has yet to be written.
pub(crate) struct Draft {
    revision: Revision,
    file: Vec<u8>,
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
    // While the bucket is down no draft is noted, as the referee may have failed for the same reason.
    let mut announced = find_announced(core, now, record)?;
    if announced.is_none() {
        let Some(draft) = Draft::note(core, now, loaded, judge, &also)? else { return Ok(None) };
        // Until the note, another result could be announced and then lost by the database.
        announced = find_announced(core, now, record)?;
        if announced.is_none() {
            return draft.write(core, record).map(Some);
        }
    }
    core.store.write(|tx| {
        also(tx)?;
        require_unchanged(tx, record)?;
        announced.iter().for_each(|it| tx.put(&file_row(core, record, it)));
        Ok(announced.clone())
    })
}

impl Draft {
    pub(crate) fn note(
        core: &Core,
        now: UnixMs,
        loaded @ Loaded { record, .. }: &Loaded,
        judge: impl FnOnce(&Replay) -> Option<MatchResult>,
        also: impl Fn(&mut Transaction<'_>) -> Result<()>,
    ) -> Result<Option<Self>> {
        let Some(draft) = Self::sign(core, now, loaded, judge)? else { return Ok(None) };
        let result = &draft.revision.proof.result_json;
        let mut row = file_row(core, record, &draft.revision);
        row.drafted_result = row.pointer.as_ref().map(|_| result.clone());
        core.store.write(|tx| {
            also(tx)?;
            tx.prefetch(Loaded::queries([&record.id[..]]).into_iter().chain([drafts(record)]))?;
            require_unchanged(tx, record)?;
            if drafted_result(tx, record)?.is_some_and(|first| first != *result) {
                return Err(done_by_another());
            }
            tx.put(&row);
            Ok(())
        })?;
        Ok(Some(draft))
    }

    fn sign(
        core: &Core,
        now: UnixMs,
        loaded @ Loaded { record, .. }: &Loaded,
        judge: impl FnOnce(&Replay) -> Option<MatchResult>,
    ) -> Result<Option<Self>> {
        let view = core.store.read();
        view.prefetch([keys::all().query(), Query::logs([&record.room_id.0]), drafts(record)])?;
        let mut file = log_in(core, &view, loaded)?;
        let replay = read_to_judge(record, &file)?;
        let to_json = |result| serde_json::to_string(&result).expect("a result is plain data");
        let Some(result) = drafted_result(&view, record)?.or_else(|| judge(&replay).map(to_json))
        else {
            return Ok(None);
        };
        let (key, revision) = (keys::current(core, &view, now)?, next_revision(record));
        let proof = replay::seal(&mut file, &replay.header, revision, result.as_bytes(), &key);
        let (replay, proof) = (Files::name_of(&file), ProofView::new(&proof, result));
        Ok(Some(Self { revision: Revision { judged_at: now, replay, proof }, file }))
    }

    pub(crate) fn write(self, core: &Core, record: &Match) -> Result<Revision> {
        core.store.replays.add(&self.file)?;
        let key = pointer_key(record);
        core.store.pointers.iter().try_for_each(|it| it.put(&key, &self.revision.replay))?;
        Ok(self.revision)
    }
}

fn require_unchanged(tx: &Transaction<'_>, record: &Match) -> Result<()> {
    let stored = tx.get::<Match>(&record.id)?.filter(|it| it.room_id == record.room_id);
    let stored = stored.ok_or_else(|| deleted(record))?;
    if stored.revisions().len() != record.revisions().len() {
        return Err(done_by_another());
    }
    // The log may have been read while it was short, even if the room has sent it all again by now.
    let end = |it: &Match| it.ended().map(|ended| (ended.at, ended.play.head));
    if end(&stored) != end(record) {
        return Err(Error::Conflict("the database has lost the end of this match".into()));
    }
    Ok(())
}

fn done_by_another() -> Error {
    Error::Conflict("another center has just done this".into())
}

fn next_revision(record: &Match) -> u32 {
    record.revisions().last().map_or(1, |last| last.proof.revision + 1)
}

/// That of the match's next revision.
fn pointer_key(record: &Match) -> String {
    format!("{}-{}", hex::encode(record.room_id.0), next_revision(record))
}

fn file_row(core: &Core, record: &Match, revision: &Revision) -> ReplayFile {
    let pointer = core.store.pointers.as_ref().map(|_| pointer_key(record));
    ReplayFile { pointer, ..ReplayFile::new(&record.id, &revision.replay) }
}

fn drafts(record: &Match) -> Query {
    replay_files::of(&record.id).query()
}

/// The result in any draft of the match's next revision.
fn drafted_result(tx: &Transaction<'_>, record: &Match) -> Result<Option<String>> {
    let (files, key) = (tx.page(&replay_files::of(&record.id))?.records, Some(pointer_key(record)));
    Ok(files.into_iter().filter(|file| file.pointer == key).find_map(|file| file.drafted_result))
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
    tx.put(&file_row(core, &loaded.record, &revision));
    loaded.apply(core, tx, now, Event::Recovered(revision)).map(|()| true)
}
