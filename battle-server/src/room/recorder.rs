//! Cuts the log and the evidence into chunks for the center, and cuts them again if it loses them.
//!
//! A chunk that is cut again has the same frames. It lacks only the evidence that decides nothing:
//! links' samples, and hashes on which the seats agreed.

use std::collections::{BTreeMap, VecDeque};

use tickwarden_proto::limits::{CHUNK_NAMES_BYTES, CHUNK_SHARE_BYTES};
use tickwarden_proto::replay::{self, Claim, HashReport, Replay};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::{Epoch, FrameNo, Message, SeatSet, wire};

use crate::room_log::{LogReader, ReadError, RoomLog};

#[derive(Default)]
pub(super) struct Recorder {
    /// Evidence that is in no chunk yet.
    pub(super) hashes: Vec<HashReport>,
    pub(super) claims: Vec<Claim>,
    pub(super) repairs: Vec<wire::Repair>,
    pub(super) samples: Vec<wire::LinkSample>,
    pub(super) pauses: Vec<wire::Pause>,
    pub(super) snapshot_seats: SeatSet,
    pub(super) events: Vec<wire::BackendEvent>,
    pub(super) joins: Vec<wire::Join>,
    /// These go beside the chunks, one at a time, and into no replay.
    pub(super) uploads: VecDeque<wire::Upload>,
    /// So does this, of a streamed match's game.
    pub(super) snapshot: Option<wire::Snapshot>,
    /// For the last chunk: how that game ended, or why it could not go on.
    pub(super) last_words: (Option<wire::Claim>, String),
    /// Where each chunk ends: its last frame, and the log's offset after that.
    ends: Vec<(FrameNo, u32)>,
    /// By chunk, the evidence that is worth sending again, as an encoded chunk with nothing else.
    kept: BTreeMap<u32, Box<[u8]>>,
    /// Less than the number of chunks while some are being sent again.
    next_index: u32,
    reader: LogReader,
    stage: Stage,
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Open,
    /// The closing goes into the chunk that takes the last of everything else.
    Closing(wire::Closing),
    /// That chunk has been cut.
    Closed,
    /// The center wants no more.
    Abandoned,
}

impl Recorder {
    /// The center has all of these chunks already. Only the names of a backend's entries are kept.
    pub(super) fn inherit(&mut self, stored: &Replay) {
        (self.ends, self.next_index) = (stored.chunk_ends.clone(), stored.chunks);
        let mut kept = BTreeMap::<u32, wire::Chunk>::new();
        stored
            .events
            .iter()
            .for_each(|(at, it)| kept.entry(*at).or_default().events.push(it.clone()));
        stored
            .joins
            .iter()
            .for_each(|(at, it)| kept.entry(*at).or_default().joins.push(it.clone()));
        self.kept =
            kept.into_iter().map(|(at, chunk)| (at, chunk.encode_to_vec().into())).collect();
    }

    pub(super) fn finish(&mut self, closing: wire::Closing) {
        if matches!(self.stage, Stage::Open | Stage::Closing(_)) {
            self.stage = Stage::Closing(closing);
        }
    }

    pub(super) fn abandon(&mut self) {
        self.stage = Stage::Abandoned;
    }

    pub(super) fn is_abandoned(&self) -> bool {
        matches!(self.stage, Stage::Abandoned)
    }

    /// Whether it has nothing more to give.
    pub(super) fn is_done(&self) -> bool {
        self.is_abandoned() || (matches!(self.stage, Stage::Closed) && !self.is_resending())
    }

    pub(super) fn is_resending(&self) -> bool {
        (self.next_index as usize) < self.ends.len()
    }

    /// Has the chunk with this index come next. A closed log gives at least its last one again, whose
    /// receipt its room waits for.
    pub(super) fn go_back_to(&mut self, index: u32) {
        let last = self.ends.len() as u32 - u32::from(matches!(self.stage, Stage::Closed));
        self.next_index = index.min(last);
    }

    /// Where the chunks before the next one end.
    pub(super) fn cut_through(&self) -> (FrameNo, u32) {
        self.next_index.checked_sub(1).map_or_else(Default::default, |it| self.ends[it as usize])
    }

    pub(super) fn has_frames(&self, log: &RoomLog) -> bool {
        !self.is_done() && self.cut_through().1 < log.end()
    }

    fn has_data(&self, log: &RoomLog) -> bool {
        self.cut_through().1 < log.end() || !self.snapshot_seats.is_empty() || self.has_evidence()
    }

    fn has_evidence(&self) -> bool {
        let Self { hashes, claims, repairs, samples, pauses, events, joins, uploads, .. } = self;
        hashes.len() + claims.len() + repairs.len() + samples.len() + pauses.len() > 0
            || events.len() + joins.len() + uploads.len() > 0
    }

    /// A report with the next chunk, if there is anything new, and whether more is waiting.
    pub(super) fn cut(&mut self, log: &RoomLog, epoch: Epoch) -> Option<(wire::RoomReport, bool)> {
        let is_idle = matches!(self.stage, Stage::Open) && !self.has_data(log);
        if self.is_done() || (is_idle && !self.is_resending()) {
            return None;
        }
        let (index, (after, start)) = (self.next_index, self.cut_through());
        let end = self.ends.get(index as usize).map(|&(_, end)| end);
        let end = end.unwrap_or_else(|| log.end().min(start + CHUNK_SHARE_BYTES as u32));
        let (frames, count) = match self.reader.read_frames(log, start..end, u32::MAX) {
            Ok(read) => read,
            Err(ReadError::Loading) => return None,
            Err(ReadError::Lost) => {
                self.give_up_rest();
                Default::default()
            }
        };
        let end = (FrameNo(after.0 + count), start + frames.len() as u32);
        let (rest, upload) = match self.is_resending() {
            true => (self.kept_evidence(index), None),
            false => self.add_chunk(log, end),
        };
        self.next_index += 1;
        let mut chunk = wire::Chunk { epoch: epoch.0, index, frames, last_frame: end.0.0, ..rest };
        let is_last = chunk.closing.is_some();
        let suspension = chunk.closing.take_if(|it| it.cause() == Cause::Suspended);
        let report = wire::RoomReport {
            chunk: replay::chunk_record(&chunk),
            is_last,
            is_suspended: suspension.is_some(),
            missing_seats: suspension.map_or(0, |it| it.missing_seats),
            epoch: epoch.0,
            log_bytes: end.1,
            upload,
            snapshot: self.snapshot.take_if(|it| it.frame <= end.0.0),
            ..Default::default()
        };
        let is_closing = matches!(self.stage, Stage::Closing(_));
        Some((report, !self.is_done() && (self.is_resending() || is_closing || self.has_data(log))))
    }

    /// The disk has lost the frames from the next chunk on, so that one closes the log.
    fn give_up_rest(&mut self) {
        let closing = wire::Closing { cause: Cause::Interrupted.into(), missing_seats: 0 };
        let last = wire::Chunk { closing: Some(closing), ..Default::default() };
        let end = self.cut_through();
        self.ends.truncate(self.next_index as usize);
        self.ends.push(end);
        self.kept.insert(self.next_index, last.encode_to_vec().into());
        self.stage = Stage::Closed;
    }

    fn kept_evidence(&self, index: u32) -> wire::Chunk {
        let kept = self.kept.get(&index).map_or(&[][..], |bytes| bytes);
        wire::Chunk::decode(kept).expect("it was encoded here")
    }

    /// Notes a new chunk that has this `end`, and gives all of it but its frames and numbers.
    fn add_chunk(
        &mut self,
        log: &RoomLog,
        end: (FrameNo, u32),
    ) -> (wire::Chunk, Option<wire::Upload>) {
        let mut chunk = wire::Chunk::default();
        // Evidence never goes ahead of its frames. If those were lost, it would be held against
        // the ones that another server puts in their place.
        let upload = (end.1 == log.end()).then(|| self.take_evidence(&mut chunk)).flatten();
        self.ends.push(end);
        if let (Stage::Closing(closing), true) =
            (self.stage, end.1 == log.end() && !self.has_evidence())
        {
            (chunk.closing, self.stage) = (Some(closing), Stage::Closed);
            (chunk.server_ending, chunk.server_failure) = std::mem::take(&mut self.last_words);
        }
        if could_decide(&chunk) {
            self.kept.insert(self.next_index, chunk.encode_to_vec().into());
        }
        (chunk, upload)
    }

    fn take_evidence(&mut self, chunk: &mut wire::Chunk) -> Option<wire::Upload> {
        chunk.hashes = take_share(&mut self.hashes, CHUNK_SHARE_BYTES);
        chunk.claims = take_share(&mut self.claims, CHUNK_SHARE_BYTES);
        chunk.repairs = take_share(&mut self.repairs, CHUNK_SHARE_BYTES);
        chunk.samples = take_share(&mut self.samples, CHUNK_SHARE_BYTES);
        chunk.pauses = take_share(&mut self.pauses, CHUNK_SHARE_BYTES);
        chunk.events = take_share(&mut self.events, CHUNK_NAMES_BYTES);
        chunk.joins = take_share(&mut self.joins, CHUNK_NAMES_BYTES);
        chunk.snapshot_seats = std::mem::take(&mut self.snapshot_seats).0;
        self.uploads.pop_front()
    }
}

/// Whether a result or a later server could depend on this chunk's evidence.
fn could_decide(chunk: &wire::Chunk) -> bool {
    let wire::Chunk { hashes, claims, repairs, pauses, closing, snapshot_seats, .. } = chunk;
    let has_split =
        hashes.windows(2).any(|it| it[0].frame == it[1].frame && it[0].hash != it[1].hash);
    has_split
        || hashes.iter().any(|report| report.frame == 0)
        || claims.len() + repairs.len() + pauses.len() > 0
        || chunk.events.len() + chunk.joins.len() > 0
        || closing.is_some()
        || *snapshot_seats != 0
}

/// Takes as much from the front of `waiting` as one chunk may hold.
fn take_share<T: Clone + Into<W>, W: Message>(waiting: &mut Vec<T>, share_bytes: usize) -> Vec<W> {
    let mut bytes = 0;
    let fits = |item: &W| {
        // With its tag and length.
        bytes += item.encoded_len() + 3;
        bytes <= share_bytes
    };
    let share: Vec<W> = waiting.iter().cloned().map(Into::into).take_while(fits).collect();
    waiting.drain(..share.len());
    share
}
