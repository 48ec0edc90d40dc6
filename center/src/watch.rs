//! All that spectators are shown. It passes one check, [`Horizon`], which holds back frames,
//! snapshots and the result alike.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use tickwarden_api::SpectatorView;
use tickwarden_proto::limits::{MAX_FEED_BYTES, WATCHED_REPLAY_BYTES};
use tickwarden_proto::wire::feed::End;
use tickwarden_proto::{Secret, SpectatorTicket, log, replay, wire};

use crate::error::{Error, Result};
use crate::record::{Match, Stage, UnixMs};
use crate::store::{Store, Transaction};
use crate::{StoreError, results, view};

/// Makes a ticket. It is not stored: its pass shows that it was made here.
pub(crate) fn issue(
    store: &Transaction<'_>,
    id: &str,
    centers: Vec<String>,
    nonce: [u8; 16],
) -> Result<SpectatorView> {
    let record = view::find_placed(store, id)?;
    results::require_frames(&record)?;
    let header = store.header(id)?;
    let pass = Secret(record.spectator_secret).pass(nonce);
    let build_sha256 = view::wasm_sha256(&record, &header);
    let ticket =
        SpectatorTicket { match_id: record.id, game: header.game, centers, pass, build_sha256 };
    Ok(SpectatorView {
        spectator_delay_s: header.rules.unwrap_or_default().spectator_delay_s,
        ticket: ticket.encode(),
    })
}

/// How much of a match a spectator may see by now.
pub(crate) struct Horizon {
    record: Match,
    header: wire::Header,
    /// The newest frame.
    frame: u32,
    /// Whether it may know that play has ended.
    is_past_the_end: bool,
}

impl Horizon {
    /// In play the delay is counted in frames, so that a pause or an outage never lets a spectator
    /// catch up. Afterwards it runs out a second at a time, which looks the same from outside.
    pub(crate) fn of(
        store: &Transaction<'_>,
        now: UnixMs,
        id: &str,
        pass: Option<&Secret>,
    ) -> Result<Self> {
        let opens = |record: &Match| {
            pass.is_some_and(|pass| Secret(record.spectator_secret).has_made(pass))
        };
        let record =
            store.find(id)?.filter(opens).ok_or(Error::Unauthorized("spectator's pass"))?;
        let header = store.header(id)?;
        let frame_rate = header.setup.as_ref().map_or(0, |setup| setup.frame_rate);
        let delay_s = u64::from(header.rules.unwrap_or_default().spectator_delay_s);
        let over_for_s = record.play_ended_at.map(|end| now.0.saturating_sub(end.0) / 1000);
        let held_back = delay_s.saturating_sub(over_for_s.unwrap_or(0)) as u32 * frame_rate;
        Ok(Self {
            frame: record.head.last_frame.saturating_sub(held_back),
            is_past_the_end: over_for_s.is_some() && held_back == 0,
            record,
            header,
        })
    }

    pub(crate) fn snapshot(&self, store: &Transaction<'_>) -> Result<wire::Snapshot> {
        let snapshot =
            store.snapshot(&self.record.id)?.filter(|snapshot| snapshot.frame <= self.frame);
        snapshot.ok_or_else(|| Error::NotFound("there is no snapshot to show".into()))
    }

    pub(crate) fn feed(self, store: &Store, sealed: &SealedLogs, after: u32) -> Result<wire::Feed> {
        results::require_frames(&self.record)?;
        let mut page = Page { bytes: Vec::new(), last: after, horizon: self.frame };
        let end = match (&self.record.stage, self.record.revisions.last()) {
            (Stage::Cancelled { .. }, _) => Some(End::IsCancelled(true)),
            (_, Some(revision)) => {
                if after < self.frame {
                    page.add(1, &sealed.of(store, &self.record, &revision.replay)?);
                }
                self.is_past_the_end.then(|| End::ResultJson(revision.proof.result_json.clone()))
            }
            (_, None) => page.add_chunks(&store.read(), &self.record).map(|()| None)?,
        };
        Ok(wire::Feed {
            setup: self.header.setup.filter(|_| after == 0),
            delay_s: self.header.rules.unwrap_or_default().spectator_delay_s,
            frames: page.bytes,
            horizon: if end == Some(End::IsCancelled(true)) { 0 } else { self.frame },
            end,
        })
    }
}

/// The frames of one answer.
struct Page {
    bytes: Vec<u8>,
    last: u32,
    horizon: u32,
}

impl Page {
    /// Takes what it may of a stretch of log that begins with frame `first`. Returns whether it
    /// could take more.
    fn add(&mut self, first: u32, stretch: &[u8]) -> bool {
        let frames = (first..).zip(log::frames(stretch).map_while(std::result::Result::ok));
        for (number, frame) in frames.skip((self.last + 1).saturating_sub(first) as usize) {
            if number > self.horizon || self.bytes.len() + frame.len() >= MAX_FEED_BYTES {
                return false;
            }
            log::put_delimited(&mut self.bytes, frame);
            self.last = number;
        }
        self.last < self.horizon
    }

    /// If the match is sealed meanwhile, its chunks go, and the page is short. The next is not.
    fn add_chunks(&mut self, store: &Transaction<'_>, record: &Match) -> Result<()> {
        let read = |index| -> Result<Option<wire::Chunk>> {
            let bytes = store.chunk(&record.id, index)?;
            Ok(bytes
                .map(|bytes| replay::read_chunk_record(&bytes))
                .transpose()
                .map_err(StoreError::damaged)?)
        };
        if self.last >= self.horizon {
            return Ok(());
        }
        let (mut low, mut high) = (0, record.head.chunks);
        while low < high {
            let middle = low.midpoint(high);
            let Some(chunk) = read(middle)? else { return Ok(()) };
            if chunk.last_frame > self.last { high = middle } else { low = middle + 1 }
        }
        for index in low..record.head.chunks {
            let Some(chunk) = read(index)? else { break };
            let count = log::frames(&chunk.frames).count() as u32;
            if !self.add((chunk.last_frame + 1).saturating_sub(count), &chunk.frames) {
                break;
            }
        }
        Ok(())
    }
}

/// The logs of finished matches, by their replay's name. Spectators go on asking for these for as
/// long as the delay, and each would otherwise have the whole file read every time.
pub(crate) struct SealedLogs(Cache<String, Arc<[u8]>, ByLength>);

#[derive(Clone)]
struct ByLength;

impl Weighter<String, Arc<[u8]>> for ByLength {
    fn weight(&self, name: &String, log: &Arc<[u8]>) -> u64 {
        (name.len() + log.len()) as u64
    }
}

impl SealedLogs {
    pub(crate) fn new() -> Self {
        // Only a guide to how it is laid out.
        const USUAL_COUNT: usize = 32;
        Self(Cache::with_weighter(USUAL_COUNT, WATCHED_REPLAY_BYTES as u64, ByLength))
    }

    fn of(&self, store: &Store, record: &Match, name: &str) -> Result<Arc<[u8]>> {
        self.0.get_or_insert_with(name, || {
            Ok(results::read(record, &results::log(store, record)?)?.log().into())
        })
    }
}
