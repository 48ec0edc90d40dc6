//! Matches of format 1, where one record had the fields of every stage.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use tickwarden_api::{CancelReason, Verify};
use tickwarden_judge::FailoverVote;
use tickwarden_proto::{Message, wire};
use tickwarden_store::{Format1, Queued, Result, Transaction, UnixMs};

use super::Page;
use crate::archive::ReplayFile;
use crate::checks::{Counting, Job, Purpose};
use crate::matches::{
    Ended, Head, Judged, Loaded, Match, Move, Orders, Play, Questions, Recheck, Revision, Room,
    RoomKey, Stage,
};
use crate::messages::{self, Kept, Setup};

#[derive(Deserialize)]
struct OldMatch {
    room_id: RoomKey,
    request_digest: String,
    verify: Verify,
    has_build: bool,
    program: Option<String>,
    region: Option<String>,
    centers: Vec<String>,
    created_at: UnixMs,
    stage: OldStage,
    server_id: String,
    address: String,
    head: Head,
    forfeited_seats: u32,
    orders: Orders,
    petition: FailoverVote,
    last_epoch: u32,
    moves: Vec<Move>,
    play_ended_at: Option<UnixMs>,
    spectator_secret: [u8; 32],
    asked: u32,
    answered: u32,
    upload_frames: Vec<u32>,
    job: Option<OldJob>,
    check_jobs: u32,
    revisions: Vec<Revision>,
    drafts: Vec<String>,
    has_expired_frames: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldStage {
    Vetting,
    Unplaced,
    Offered(IgnoredAny),
    Rejected(IgnoredAny),
    Loading,
    Running,
    Counting,
    Checking,
    Finished,
    Cancelled { reason: CancelReason, missing_seats: u32 },
}

#[derive(Deserialize)]
struct OldJob {
    purpose: Purpose,
    queued_at: UnixMs,
    attempts: u32,
    lease: Option<OldLease>,
    questions: u32,
}

#[derive(Deserialize)]
struct OldLease {
    token: u64,
    until: UnixMs,
}

pub(super) fn convert(tx: &mut Transaction<'_>, old: &Format1<'_>, page: Page<'_>) -> Result<()> {
    let keys = |id: &str| [format!("offer/{id}"), format!("lobby/booking/{id}")];
    let beside = old.get(page.iter().flat_map(|(id, _)| keys(id)))?;
    for (id, json) in page {
        let [offer, booking] = keys(id).map(|key| beside.get(&key));
        let setup = offer.and_then(|bytes| wire::Offer::decode(bytes.clone()).ok());
        match (serde_json::from_slice::<OldMatch>(json), setup) {
            (Ok(record), Some(setup)) => record.convert(tx, id, setup, booking.is_some()),
            (_, setup) => {
                tx.put_damaged::<Match>(id, json);
                match (setup, offer) {
                    (Some(setup), _) => messages::put::<Setup>(tx, id, setup),
                    (None, Some(bytes)) => tx.put_damaged::<Kept<Setup>>(id, bytes),
                    (None, None) => {}
                }
                replays_named_in(json)
                    .into_iter()
                    .for_each(|name| tx.put(&ReplayFile::new(id, &name)));
            }
        }
    }
    Ok(())
}

/// Of a record that cannot be read, so that deleting its match still removes them.
fn replays_named_in(json: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(json);
    let names = text.split(r#""replay":""#).skip(1).filter_map(|rest| rest.get(..64));
    names.filter(|name| hex::decode(name).is_ok()).map(String::from).collect()
}

impl OldMatch {
    /// One that has no room yet is dropped: whoever asked for it has been refused, and asks again.
    fn convert(self, tx: &mut Transaction<'_>, id: &str, setup: wire::Offer, is_for_lobby: bool) {
        let Some(stage) = self.stage() else { return };
        let record = Match {
            id: id.into(),
            room_id: self.room_id,
            request_digest: self.request_digest,
            game: setup.header.as_ref().map_or(String::new(), |header| header.game.clone()),
            has_build: self.has_build,
            program: self.program,
            verify: self.verify,
            region: self.region,
            centers: self.centers,
            created_at: self.created_at,
            spectator_secret: self.spectator_secret,
            is_for_lobby,
            check_jobs: self.check_jobs,
            fork: None,
            deadline: None,
            is_streamed: false,
            stage,
        };
        if let Some(OldJob { purpose, queued_at, attempts, lease, questions }) = self.job {
            let mut job = Job::new(&record, purpose, queued_at);
            (job.item.questions, job.schedule.attempts) = (questions, attempts);
            // Its check server goes on with it.
            if let Some(OldLease { token, until }) = lease {
                (job.schedule.token, job.item.renewed_until) = (Some(token), Some(until));
                (job.schedule.ready_at, job.schedule.leased_at) = (None, Some(queued_at));
            }
            tx.put(&job);
        }
        if let Stage::Counting(ended) = &record.stage {
            tx.put(&Queued::new("", ended.at, Counting { match_id: id.into() }));
        }
        let files = self.revisions.into_iter().map(|revision| revision.replay).chain(self.drafts);
        for name in files.filter(|_| !self.has_expired_frames) {
            tx.put(&ReplayFile::new(id, &name));
        }
        Loaded { record, setup }.insert(tx);
    }

    /// An offer of a move is dropped too, and is made again while it is still wanted.
    fn stage(&self) -> Option<Stage> {
        let play = Play {
            server_id: self.server_id.clone(),
            address: self.address.clone(),
            head: self.head,
            forfeited_seats: self.forfeited_seats,
            orders: self.orders,
            moves: self.moves.clone(),
            upload_frames: self.upload_frames.clone(),
            ..Play::default()
        };
        let (at, has_expired_frames) =
            (self.play_ended_at.unwrap_or_default(), self.has_expired_frames);
        let ended = Ended { play: play.clone(), at, has_expired_frames };
        Some(match self.stage {
            OldStage::Vetting
            | OldStage::Unplaced
            | OldStage::Offered(_)
            | OldStage::Rejected(_) => return None,
            OldStage::Loading | OldStage::Running => Stage::Hosted(Room {
                play,
                vote: self.petition.clone(),
                last_epoch: self.last_epoch,
                questions: Questions {
                    asked: self.asked,
                    answered: self.answered,
                    has_job: self.job.is_some(),
                },
                ..Room::default()
            }),
            OldStage::Counting => Stage::Counting(ended),
            OldStage::Checking => Stage::Checking(ended),
            OldStage::Finished => Stage::Finished(Judged {
                ended,
                revisions: self.revisions.clone(),
                recheck: self.job.as_ref().map(|job| Recheck::Queued { since: job.queued_at }),
            }),
            OldStage::Cancelled { reason, missing_seats } => {
                Stage::Cancelled { ended, reason, missing_seats }
            }
        })
    }
}

#[derive(Deserialize)]
struct OldRoom {
    room_id: RoomKey,
}

/// Each page gives a segment for every match that it has chunks of.
pub(super) fn convert_chunks(
    tx: &mut Transaction<'_>,
    old: &Format1<'_>,
    page: Page<'_>,
) -> Result<()> {
    let mut logs = BTreeMap::<_, Vec<_>>::new();
    for (key, bytes) in page {
        if let Some((id, Ok(index))) = key.split_once('/').map(|(id, index)| (id, index.parse())) {
            logs.entry(id).or_default().push((index, bytes.clone()));
        }
    }
    let keys = |id: &str| [format!("match/{id}"), format!("offer/{id}")];
    let beside = old.get(logs.keys().flat_map(|id| keys(id)))?;
    for (id, chunks) in logs {
        let [record, offer] = keys(id).map(|key| beside.get(&key));
        let record = record.and_then(|json| serde_json::from_slice::<OldRoom>(json).ok());
        let offered = || wire::Offer::decode(offer?.clone()).ok()?.room_id.try_into().ok();
        if let Some(log) = record.map(|it| it.room_id.0).or_else(offered) {
            tx.import_log(&log, chunks);
        }
    }
    Ok(())
}
