//! Makes an embedded store's index again from its sealed replays, when it has been lost.

use std::collections::BTreeMap;

use tickwarden_api::{GameHost, GameView, KeyView, ProofView, Verify};
use tickwarden_proto::random_bytes;
use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire::{self, Policy};

use crate::record::{Head, KeyRecord, Match, Revision, Stage, UnixMs};
use crate::store::{Store, Transaction};
use crate::{Game, StoreError, games};

type Result<T> = std::result::Result<T, StoreError>;

/// An index without a signing key is new, or lost. The keys are written last, so a rebuild that is
/// cut short is done again.
pub(crate) fn if_lost(store: &Store, bundled: &[Game]) -> Result<()> {
    let files = if store.read().key(0)?.is_none() { store.replays.list()? } else { Vec::new() };
    if files.is_empty() {
        return Ok(());
    }
    tracing::warn!(
        replays = files.len(),
        "the index is lost, and is being rebuilt from the replays"
    );
    let mut signers = BTreeMap::new();
    for (written_at, name) in files {
        let (replay, revision) = match read(store, written_at, name) {
            Ok(found) => found,
            Err(error @ StoreError::Damaged(_)) => {
                tracing::error!(%error, "a replay is left out");
                continue;
            }
            Err(error) => return Err(error),
        };
        signers.entry(revision.proof.public_key.clone()).or_insert([written_at; 2])[1] = written_at;
        let header = &replay.header.wire;
        let is_bundled = bundled
            .iter()
            .any(|game| game.id == header.game && game.build_sha256[..] == header.build_sha256);
        let game = if is_bundled { None } else { game_of(store, header)? };
        store.write(|store| {
            game.iter().for_each(|game| store.save_game(game));
            add_revision(store, &replay, game.clone().and_then(games::program_of), revision.clone())
        })?;
    }
    let mut signers: Vec<_> = signers.into_iter().collect();
    signers.sort_by_key(|&(_, times)| times);
    store.write(|store| {
        for (number, (public_key, [first, last])) in signers.iter().cloned().enumerate() {
            let view =
                KeyView { public_key, created_unix_ms: first.0, retired_unix_ms: Some(last.0) };
            store.save_key(&KeyRecord { number, view, seed: None });
        }
        Ok(())
    })
}

fn read(store: &Store, judged_at: UnixMs, name: String) -> Result<(Replay, Revision)> {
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

/// Nothing if the match had no build, or that is lost.
fn game_of(store: &Store, header: &wire::Header) -> Result<Option<GameView>> {
    let (name, version) = header.game.split_once('@').unwrap_or_default();
    let sha256 = hex::encode(&header.build_sha256);
    let known = store.read().game(name, version)?;
    if known.is_some() || store.builds.download(&sha256)?.is_none() {
        return Ok(known.filter(|game| game.sha256 == sha256));
    }
    let build = store.builds.read(&sha256)?;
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
    store: &mut Transaction<'_>,
    replay: &Replay,
    program: Option<String>,
    revision: Revision,
) -> Result<()> {
    let header = &replay.header.wire;
    let found =
        store.find(&header.match_id)?.filter(|found| found.created_at.0 == header.created_unix_ms);
    let mut record = found.unwrap_or_else(|| Match {
        verify: match replay.header.rules.verify() {
            Policy::Always => Verify::Always,
            Policy::Disputes => Verify::Disputes,
            Policy::Never => Verify::Never,
        },
        has_build: replay.header.build_sha256().is_some(),
        program,
        stage: Stage::Finished,
        head: Head { epoch: 0, chunks: replay.chunks, last_frame: replay.last_frame.0 },
        play_ended_at: Some(revision.judged_at),
        ..Match::new(&header.match_id, UnixMs(header.created_unix_ms), random_bytes)
    });
    let number = revision.proof.revision;
    let beaten = record.revisions.extract_if(.., |other| other.proof.revision == number);
    record.drafts.extend(beaten.map(|other| other.replay).filter(|name| *name != revision.replay));
    record.revisions.push(revision);
    record.revisions.sort_by_key(|revision| revision.proof.revision);
    store.save_offer(
        &record.id,
        &wire::Offer { header: Some(header.clone()), ..Default::default() },
    );
    store.save(&record)
}
