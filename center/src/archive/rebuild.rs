//! Makes an embedded store's index again from its sealed replays, when it has been lost.

use std::collections::BTreeMap;

use tickwarden_api::{GameHost, GameView, KeyView, ProofView};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire;
use tickwarden_service::Result;
use tickwarden_store::{Store, StoreError, Transaction, UnixMs};

use super::{ReplayFile, SigningKeyRecord, keys, replay_files};
use crate::core::Core;
use crate::games::{self, Published};
use crate::matches::backend::Backend;
use crate::matches::{Ended, Head, Judged, Loaded, Match, Play, Prefix, Revision, RoomKey, Stage};

/// An index without a signing key is new, or lost. The keys are written last, so a rebuild that is
/// cut short is done again.
pub(crate) fn if_lost(core: &Core) -> Result<()> {
    let Core { store, bundled, .. } = core;
    let files =
        if store.read().count(&keys::all())? == 0 { store.replays.list()? } else { Vec::new() };
    if files.is_empty() {
        return Ok(());
    }
    tracing::warn!(
        replays = files.len(),
        "the index is lost, and is being rebuilt from the replays"
    );
    crate::assets::rebuild(core)?;
    let mut signers = BTreeMap::new();
    for (written_at, name) in files {
        let (replay, revision) = match read(store, written_at, name) {
            Ok(found) => found,
            Err(error @ StoreError::Damaged(_)) => {
                tracing::error!(%error, "a replay is left out");
                continue;
            }
            Err(error) => return Err(error.into()),
        };
        signers.entry(revision.proof.public_key.clone()).or_insert([written_at; 2])[1] = written_at;
        let header = &replay.header.wire;
        let is_bundled = bundled
            .iter()
            .any(|game| game.id == header.game && game.build_sha256[..] == header.build_sha256);
        let game = if is_bundled { None } else { game_of(store, header)? };
        store.write(|tx| {
            game.iter().for_each(|game| tx.put(&Published(game.clone())));
            add_revision(
                core,
                tx,
                &replay,
                game.clone().and_then(games::program_of),
                revision.clone(),
            )
        })?;
    }
    let mut signers: Vec<_> = signers.into_iter().collect();
    signers.sort_by_key(|&(_, times)| times);
    store.write(|tx| {
        for (number, (public_key, [first, last])) in signers.iter().cloned().enumerate() {
            let view =
                KeyView { public_key, created_unix_ms: first.0, retired_unix_ms: Some(last.0) };
            tx.put(&SigningKeyRecord { number, view, seed: None });
        }
        Ok(())
    })
}

/// Those in the intact replays that have been written for a match, in order.
pub(crate) fn revisions_of(tx: &Transaction<'_>, now: UnixMs, id: &str) -> Result<Vec<Revision>> {
    let mut revisions = BTreeMap::new();
    for ReplayFile { name, .. } in tx.scan(&replay_files::of(id))? {
        match read(tx.store(), now, name) {
            Ok((_, revision)) => _ = revisions.insert(revision.proof.revision, revision),
            Err(error) if error.is_temporary() => return Err(error.into()),
            Err(error) => tracing::error!(%error, "a replay is left out"),
        }
    }
    Ok(revisions.into_values().collect())
}

pub(super) fn read(
    store: &Store,
    judged_at: UnixMs,
    name: String,
) -> tickwarden_store::Result<(Replay, Revision)> {
    let damaged =
        |why: &dyn std::fmt::Display| StoreError::Damaged(format!("replays/{name}.twr: {why}"));
    let replay = Replay::read(&store.replays.read(&name)?).map_err(|error| damaged(&error))?;
    tickwarden_api::validate_id("id", &replay.header.wire.match_id)
        .map_err(|error| damaged(&error))?;
    let sealed = replay.proof.as_ref().zip(replay.result.as_ref());
    let (proof, result) = sealed
        .filter(|(proof, result)| proof.holds_for(result))
        .ok_or_else(|| damaged(&"it has no true signature"))?;
    let proof = ProofView::new(proof, String::from_utf8_lossy(result).into());
    Ok((replay, Revision { judged_at, replay: name, proof }))
}

/// Nothing if the match had no build, or that is lost or damaged.
fn game_of(store: &Store, header: &wire::Header) -> Result<Option<GameView>> {
    let (name, version) = header.game.split_once('@').unwrap_or_default();
    let sha256 = hex::encode(&header.build_sha256);
    if let Some(Published(known)) = store.read().get(&Published::id_of(name, version))? {
        return Ok(Some(known).filter(|game| game.sha256 == sha256));
    }
    let Some(build) = store.builds.read_if_intact(&sha256)? else { return Ok(None) };
    Ok(Some(GameView {
        name: name.into(),
        version: version.into(),
        host: GameHost::of(&build),
        sha256,
        bytes: build.len() as u64,
        published_unix_ms: Some(header.created_unix_ms),
    }))
}

/// Files come oldest first. Of two for one revision, the earlier was never committed.
fn add_revision(
    core: &Core,
    tx: &mut Transaction<'_>,
    replay: &Replay,
    program: Option<String>,
    revision: Revision,
) -> Result<()> {
    let header = &replay.header.wire;
    let found =
        tx.get::<Match>(&header.match_id)?.filter(|it| it.created_at.0 == header.created_unix_ms);
    let head = Head { epoch: 0, chunks: replay.chunks, last_frame: replay.last_frame.0 };
    let joins = replay.joins.iter().map(|(_, join)| join.into()).collect();
    let backend = Backend { joins, ..Backend::default() };
    let first = || Ended {
        play: Play { head, backend, ..Play::default() },
        at: revision.judged_at,
        ..Ended::default()
    };
    let ended = found.as_ref().and_then(Match::ended).cloned().unwrap_or_else(first);
    let mut revisions = found.map_or(Vec::new(), |found| found.revisions().to_vec());
    revisions.retain(|other| other.proof.revision != revision.proof.revision);
    tx.put(&ReplayFile::new(&header.match_id, &revision.replay));
    revisions.push(revision);
    revisions.sort_by_key(|revision| revision.proof.revision);
    let record = Match {
        id: header.match_id.clone(),
        room_id: RoomKey(core.random.bytes()),
        request_digest: String::new(),
        game: header.game.clone(),
        has_build: replay.header.build_sha256().is_some(),
        program,
        verify: replay.header.rules.verify().into(),
        region: None,
        centers: Vec::new(),
        created_at: UnixMs(header.created_unix_ms),
        spectator_secret: core.random.bytes(),
        is_for_lobby: false,
        check_jobs: 0,
        fork: header.from.as_ref().map(|_| Prefix::of(replay, replay.header.forked_at(), 0)),
        is_streamed: replay.header.rules.is_streamed,
        deadline: (replay.header.rules.offline)
            .map(|rules| UnixMs(header.created_unix_ms + 1000 * u64::from(rules.deadline_s))),
        stage: Stage::Finished(Judged { ended, revisions, recheck: None }),
    };
    Loaded { record, setup: wire::Offer { header: Some(header.clone()), ..Default::default() } }
        .insert(tx);
    Ok(())
}
