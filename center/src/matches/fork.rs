//! Reads what a fork takes from its source. That can mean a file, so it is done before the match joins
//! the others that are being created.

use tickwarden_api::{ForkPoint, Invalid, MatchRequest};
use tickwarden_judge::{Basis, MatchResult};
use tickwarden_proto::limits::MAX_IMPORTED_LOG_BYTES;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::{Entry, FrameNo, wire};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Bytes, StoreError};

use super::admission::NewMatch;
use super::driver::Loaded;
use super::stage::{Head, Prefix};
use crate::archive::results;
use crate::core::Core;

/// The part of a new match that comes from another.
pub(crate) struct Source {
    /// The request, with all that it left out filled in.
    pub(super) request: MatchRequest,
    pub(super) prefix: Prefix,
    pub(super) chunks: Vec<Bytes>,
    header: wire::Header,
    input: wire::InputLimits,
}

impl Prefix {
    /// That of this log up to `frame`, in so many chunks.
    pub(crate) fn of(replay: &Replay, frame: FrameNo, chunks: u32) -> Self {
        let (head, held) =
            (Head { epoch: 1, chunks, last_frame: frame.0 }, replay.holdings_after(frame));
        Self { head, playing_seats: held.playing.0, forfeited_seats: held.forfeited.0 }
    }
}

impl Source {
    /// Has a header that was made from the request say, to the byte, what the source's game was told.
    pub(super) fn complete(&self, header: &mut wire::Header) -> Result<()> {
        if header.build_sha256 != self.header.build_sha256 {
            let why =
                format!("{} is no longer the build that the match was played on", header.game);
            return Err(Invalid::at("game", why).into());
        }
        header.setup.clone_from(&self.header.setup);
        header.rules.get_or_insert_default().input = Some(self.input);
        Ok(())
    }
}

/// Gives a fork its source, unless it has been created already.
pub(crate) fn prepare(core: &Core, mut new: NewMatch) -> Result<NewMatch> {
    let Some(ForkPoint { match_id, frame }) = &new.request.from else { return Ok(new) };
    let (tx, frame) = (core.store.read(), FrameNo(*frame));
    tx.prefetch(Loaded::queries([&new.id[..], match_id]))?;
    if Loaded::find(&tx, &new.id)?.is_some_and(|it| it.record.is_placed()) {
        return Ok(new);
    }
    let in_request = |error| match error {
        Error::NotFound(_) | Error::Gone(_) => Invalid::at("from.match", error.to_string()).into(),
        other => other,
    };
    let source = Loaded::find_placed(&tx, match_id).map_err(in_request)?;
    let replay = results::read(&source.record, &results::log(core, &source).map_err(in_request)?)?;
    let last = last_open_frame(&source, &replay)?;
    if frame > last {
        let why = format!(
            "must be at most {last}, which is as far as match {match_id} can be played on from"
        );
        return Err(Invalid::at("from.frame", why).into());
    }
    let request = new.request.clone().completed_from(&replay, frame)?;
    let chunks =
        replay::chunks_of(replay.frames().take(frame.0 as usize).map(|(_, entries)| entries));
    if chunks.iter().map(|chunk| chunk.frames.len()).sum::<usize>() > MAX_IMPORTED_LOG_BYTES {
        let why =
            format!("the log up to there is longer than a fork's {MAX_IMPORTED_LOG_BYTES} bytes");
        return Err(Invalid::at("from.frame", why).into());
    }
    let prefix = Prefix::of(&replay, frame, chunks.len() as u32);
    let chunks = chunks.into_iter().map(|chunk| replay::chunk_record(&chunk).into()).collect();
    let (input, header) = (replay.header.input_limits(), replay.header.wire);
    new.source = Some(Source { request, prefix, chunks, header, input }.into());
    Ok(new)
}

/// The last frame after which the game is not known to have ended.
fn last_open_frame(source: &Loaded, replay: &Replay) -> Result<FrameNo> {
    let result = source.record.revisions().last().map(|last| &last.proof.result_json);
    let result = result.map(|json| serde_json::from_str::<MatchResult>(json)).transpose();
    let judged = result.map_err(StoreError::damaged)?.filter(|it| it.basis != Basis::None);
    let ends = replay.entries().filter(|(_, logged)| matches!(logged.entry, Entry::End { .. }));
    let ending = ends.map(|(frame, _)| frame.0).chain(judged.map(|it| it.frames)).min();
    Ok(ending.map_or(replay.last_frame, |frame| FrameNo(frame.saturating_sub(1))))
}
