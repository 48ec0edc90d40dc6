//! Takes the logs of offline runs, and cancels the runs whose logs never came.

use std::time::Duration;

use tickwarden_api::{CancelReason, Invalid};
use tickwarden_proto::input::MatchSize;
use tickwarden_proto::offline::Upload;
use tickwarden_proto::{Header, SeatSet, Secret, StateHash, replay, sha256, wire};
use tickwarden_service::{Error, Result};
use tickwarden_store::{Bytes, Query, Scan, StoreError, Transaction, UnixMs};

use super::driver::Loaded;
use super::machine::Event;
use super::record::{AWAITED, Match, RoomKey};
use super::stage::{Head, Stage};
use crate::archive::sealing;
use crate::core::Core;

const EXPIRED_AT_ONCE: usize = 256;

/// What an upload has shown.
#[derive(Clone, Debug)]
pub enum Uploader {
    /// The API key.
    Backend,
    /// What may be the pass of the seat's ticket.
    Player(Option<Secret>),
}

/// A run whose log this caller may upload.
pub(crate) struct Run {
    id: String,
    room_id: RoomKey,
    header: Header,
}

impl Run {
    /// Called before any of the log is read.
    pub(crate) fn open(tx: &Transaction<'_>, id: &str, uploader: &Uploader) -> Result<Self> {
        let refusal = || Error::Unauthorized("API key or the seat's pass");
        let loaded = match (Loaded::find_placed(tx, id), uploader) {
            (Err(Error::NotFound(_)), Uploader::Player(_)) => return Err(refusal()),
            (found, _) => found?,
        };
        if let Uploader::Player(pass) = uploader {
            let secrets =
                loaded.human_seats().iter().filter_map(|it| loaded.setup.secrets.get(it.index()));
            let mut secrets = secrets.filter_map(|secret| Secret::from_slice(secret));
            pass.as_ref().filter(|pass| secrets.any(|it| it.has_made(pass))).ok_or_else(refusal)?;
        }
        let header = Header::try_from(loaded.header()).map_err(StoreError::damaged)?;
        if header.rules.offline.is_none() {
            return Err(Error::Conflict(format!("match {id} is not an offline run")));
        }
        Ok(Self { id: id.into(), room_id: loaded.record.room_id, header })
    }

    /// No log that keeps to the run's budget is longer.
    pub(crate) fn longest_log(&self) -> usize {
        let (frame_rate, max_frames) = (self.header.setup.frame_rate, self.header.rules.max_frames);
        MatchSize { humans: 1, frame_rate, max_frames }
            .longest_offline_log(self.header.input_limits())
    }

    /// The same log again changes nothing, and nor does a refusal.
    pub(crate) fn take_log(
        &self,
        core: &Core,
        now: UnixMs,
        log: &[u8],
        hash: Option<StateHash>,
    ) -> Result<()> {
        let (id, log_sha256) = (&self.id, hex::encode(sha256(log)));
        let chunks = Upload { log, hash, unix_ms: now.0 }.to_chunks(&self.header);
        let (chunks, played) =
            chunks.map_err(|why| Invalid::whole(format!("the log is refused: {why}")))?;
        let last_frame = chunks.last().map_or(0, |last| last.last_frame);
        let head = Head { epoch: 0, chunks: chunks.len() as u32, last_frame };
        let records: Vec<Bytes> =
            chunks.into_iter().map(|it| replay::chunk_record(&it).into()).collect();
        core.store.write(|tx| {
            let found = Loaded::find(tx, id)?.filter(|it| it.record.room_id == self.room_id);
            let mut loaded =
                found.ok_or_else(|| Error::NotFound(format!("match {id} has been deleted")))?;
            let record = &loaded.record;
            let why = match (&record.stage, record.play().and_then(|it| it.log_sha256.as_ref())) {
                (_, Some(stored)) if *stored == log_sha256 => return Ok(()),
                (Stage::Offline(_), _) if record.deadline.is_some_and(|it| now <= it) => {
                    self.require_time(played.0, now.since(record.created_at))?;
                    loaded.import(tx, &records);
                    return loaded.apply(core, tx, now, Event::Uploaded(head, log_sha256.clone()));
                }
                (Stage::Offline(_) | Stage::Cancelled { reason: CancelReason::Expired, .. }, _) => {
                    "is past its deadline"
                }
                (Stage::Cancelled { .. }, _) => "was cancelled",
                _ => "has another log already",
            };
            Err(Error::Conflict(format!("match {id} {why}")))
        })
    }

    fn require_time(&self, frames: u32, had: Duration) -> Result<()> {
        let rules @ wire::OfflineRules { max_speed, .. } =
            self.header.rules.offline.unwrap_or_default();
        let played = f64::from(frames) / f64::from(self.header.setup.frame_rate);
        let (needed, had) =
            (if max_speed > 0.0 { played / max_speed } else { 0.0 }, had.as_secs_f64());
        let why =
            format!("the run is faster than `max_speed`: its {frames} frames need {needed:.1} s");
        if needed > f64::from(rules.deadline_s) {
            Err(Error::Conflict(format!("{why}, which is past its deadline")))
        } else if needed > had {
            Err(Error::TooEarly(format!("{why}, and it has had {had:.1} s")))
        } else {
            Ok(())
        }
    }
}

fn awaited(most: usize) -> Scan<Match> {
    Scan::by(&AWAITED, "", most)
}

/// Of the earliest deadline, which tells whether there is anything to do.
pub(crate) fn query() -> Query {
    awaited(1).query()
}

pub(crate) fn expire(core: &Core, view: &Transaction<'_>, now: UnixMs) -> Result<()> {
    let is_late = |it: &Match| {
        matches!(it.stage, Stage::Offline(_)) && it.deadline.is_some_and(|it| it < now)
    };
    if !view.scan(&awaited(1))?.iter().any(is_late) {
        return Ok(());
    }
    let late: Vec<_> = view.scan(&awaited(EXPIRED_AT_ONCE))?.into_iter().filter(is_late).collect();
    core.store.write(|tx| {
        tx.prefetch(Loaded::queries(late.iter().map(|it| &it.id[..])))?;
        for Match { id, .. } in &late {
            // The store may have gone back to before an upload whose result has been announced.
            if let Some(mut loaded) =
                Loaded::find_if_readable(tx, id)?.filter(|it| is_late(&it.record))
                && !sealing::recover(core, tx, now, &mut loaded)?
            {
                let (reason, missing) = (CancelReason::Expired, SeatSet::EMPTY);
                loaded.apply(core, tx, now, Event::Cancel { reason, missing })?;
            }
        }
        Ok(())
    })
}
