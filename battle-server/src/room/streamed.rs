//! A room's side of a streamed match: it feeds its game the log, and closes when that game ends.

use tickwarden_link::Time;
use tickwarden_proto::limits::{CHUNK_SHARE_BYTES, RESUME_WAIT};
use tickwarden_proto::replay::{HashReport, Replay};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::{FrameNo, SeatSet, wire};

use super::{Output, Phase, Room};
use crate::game::{GameFailure, GameNews, GameOrder, GameSpec, Viewer};
use crate::room_log::{LogReader, ReadError};

/// What a room knows of its game.
#[derive(Default)]
pub(super) struct Streamed {
    reader: LogReader,
    /// The last frame that the game has been given, and the log's offset after that.
    given: (FrameNo, u32),
    /// Whether an order has yet to be answered.
    is_busy: bool,
    /// Set once it has been started, and has run any frames that the room came with.
    is_ready: bool,
    /// Those that have yet to be recorded.
    hashes: Vec<HashReport>,
    ending: Option<wire::Claim>,
    failure: Option<GameFailure>,
}

impl Room {
    pub(crate) fn is_streamed(&self) -> bool {
        self.streamed.is_some()
    }

    /// Whether its clock must not start yet.
    pub(super) fn waits_for_game(&self) -> bool {
        self.streamed.as_ref().is_some_and(|game| !game.is_ready)
    }

    /// What its game is to be started with, if it has one. A room that has moved has a `stored` log, and
    /// perhaps a snapshot. That counts only if the log has its hash.
    pub(crate) fn game_spec(
        &self,
        stored: Option<&Replay>,
        snapshot: Option<wire::Snapshot>,
    ) -> Option<GameSpec> {
        let with_hash = |snapshot: wire::Snapshot| {
            let report = stored?.hashes.iter().rfind(|it| it.frame.0 == snapshot.frame)?;
            (report.frame <= self.log.last_frame()).then_some((snapshot, report.hash))
        };
        self.is_streamed().then(|| GameSpec {
            header: self.header.clone(),
            snapshot: snapshot.and_then(with_hash),
            inherited: stored.map(|stored| stored.last_frame),
        })
    }

    /// The next order for its game, if one is due. `viewers` gives those who want the view after a frame.
    ///
    /// # Errors
    /// The frames cannot be read from the disk, or not yet.
    pub(crate) fn next_game_order(
        &mut self,
        viewers: impl FnOnce(FrameNo) -> Vec<Viewer>,
    ) -> Result<Option<GameOrder>, ReadError> {
        let is_free = |game: &&mut Box<Streamed>| !game.is_busy && game.failure.is_none();
        let Some(game) = self.streamed.as_mut().filter(is_free) else { return Ok(None) };
        let (mut order, (after, start)) = (GameOrder::default(), game.given);
        if game.ending.is_none() && start < self.log.end() {
            // A game that is slower than real time must still show something now and then.
            let most = if game.is_ready { self.pace.ceil() as u32 } else { u32::MAX };
            let range = start..self.log.end().min(start + CHUNK_SHARE_BYTES as u32);
            let (frames, count) = game.reader.read_frames(&self.log, range, most)?;
            game.given = (FrameNo(after.0 + count), start + frames.len() as u32);
            order.frames = frames;
        }
        if game.is_ready {
            order.viewers = viewers(game.given.0);
        }
        game.is_busy = !game.is_ready || order.frames.len() + order.viewers.len() > 0;
        Ok(game.is_busy.then_some(order))
    }

    /// The caller has taken the views out.
    pub(super) fn take_game_news(&mut self, now: Time, news: GameNews, out: &mut Vec<Output>) {
        let is_open = self.is_open();
        let Some(game) = &mut self.streamed else { return };
        if let Some(GameFailure::Game(error) | GameFailure::Server(error)) = &news.failure {
            let wire::Header { match_id, game, .. } = &self.header.wire;
            tracing::warn!(match_id, game, error, "a streamed match's game cannot go on");
        }
        (game.is_busy, game.given.0, game.failure) = (false, news.frame, news.failure);
        game.ending = game.ending.take().or(news.ending);
        if is_open {
            let report = |(frame, hash)| HashReport { frame, hash, seats: SeatSet::EMPTY };
            game.hashes.extend(news.hashes.into_iter().map(report));
            self.recorder.snapshot = news.snapshot.or(self.recorder.snapshot.take());
        }
        let has_stopped = game.ending.is_some() || game.failure.is_some();
        if !game.is_ready && (has_stopped || news.frame == self.log.last_frame()) {
            game.is_ready = true;
            if let Phase::Loading { deadline, .. } = &mut self.phase {
                *deadline = (*deadline).max(now + RESUME_WAIT);
            }
            self.start_if_all_loaded(now, out);
        }
        self.record_game(now, out);
    }

    /// Records its game's hashes, and closes if that is over. A room that is loading starts first: until then
    /// the center may not know that it has the match, and would disown a report.
    pub(super) fn record_game(&mut self, now: Time, out: &mut Vec<Output>) {
        let (Some(game), Phase::Running { .. } | Phase::Ending { .. }) =
            (&mut self.streamed, self.phase)
        else {
            return;
        };
        self.recorder.hashes.append(&mut game.hashes);
        let has_run_all = !game.is_busy && game.given.0 == self.log.last_frame();
        let (cause, failure) = match &game.failure {
            _ if game.ending.is_some() => (Cause::GameEnded, None),
            Some(GameFailure::Game(why)) => (Cause::GameFailed, Some(why)),
            Some(GameFailure::Server(why)) => (Cause::Interrupted, Some(why)),
            None if self.has_end_event && has_run_all => (Cause::Ended, None),
            None => return,
        };
        self.recorder.last_words = (game.ending.clone(), failure.cloned().unwrap_or_default());
        self.close(now, cause, out);
    }
}
