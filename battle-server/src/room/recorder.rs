//! Cuts the log and the evidence into chunks for the center.

use std::collections::VecDeque;

use tickwarden_proto::limits::CHUNK_SHARE_BYTES;
use tickwarden_proto::replay::{self, Claim, HashReport};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::{Epoch, FrameNo, Message, SeatSet, log, wire};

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
    /// These go beside the chunks, one at a time, and into no replay.
    pub(super) uploads: VecDeque<wire::Upload>,
    next_index: u32,
    /// How far the log has been cut.
    offset: u32,
    frame: FrameNo,
    reader: LogReader,
    stage: Stage,
    /// The one with the closing, and whether it is to be given again.
    last_report: Option<wire::RoomReport>,
    pub(super) is_repeat_due: bool,
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Open,
    /// The closing goes into the chunk that takes the last of everything else.
    Closing(wire::Closing),
    Done,
}

impl Recorder {
    /// The center has all of `log` already, in this many chunks.
    pub(super) fn skip(&mut self, log: &RoomLog, chunks: u32) {
        (self.next_index, self.offset, self.frame) = (chunks, log.end(), log.last_frame());
    }

    pub(super) fn finish(&mut self, closing: wire::Closing) {
        if !self.is_done() {
            self.stage = Stage::Closing(closing);
        }
    }

    pub(super) fn abandon(&mut self) {
        self.stage = Stage::Done;
    }

    pub(super) fn is_done(&self) -> bool {
        matches!(self.stage, Stage::Done)
    }

    pub(super) fn has_frames(&self, log: &RoomLog) -> bool {
        !self.is_done() && self.offset < log.end()
    }

    fn has_data(&self, log: &RoomLog) -> bool {
        let Self { hashes, claims, repairs, samples, pauses, uploads, .. } = self;
        self.offset < log.end()
            || !self.snapshot_seats.is_empty()
            || hashes.len() + claims.len() + repairs.len() + samples.len() > 0
            || pauses.len() + uploads.len() > 0
    }

    /// A report with the next chunk, if there is anything new, and whether more is waiting.
    pub(super) fn cut(&mut self, log: &RoomLog, epoch: Epoch) -> Option<(wire::RoomReport, bool)> {
        let is_repeat_due = std::mem::take(&mut self.is_repeat_due);
        if self.is_done() {
            return self
                .last_report
                .as_ref()
                .filter(|_| is_repeat_due)
                .map(|last| (last.clone(), false));
        }
        if matches!(self.stage, Stage::Open) && !self.has_data(log) {
            return None;
        }
        let (frames, is_rest_lost) = match self.take_frames(log) {
            Ok(frames) => (frames, false),
            Err(ReadError::Loading) => return None,
            Err(ReadError::Lost) => (Vec::new(), true),
        };
        if is_rest_lost {
            self.finish(wire::Closing { cause: Cause::Interrupted.into(), missing_seats: 0 });
        }
        let mut chunk = wire::Chunk {
            epoch: epoch.0,
            index: self.next_index,
            frames,
            last_frame: self.frame.0,
            ..Default::default()
        };
        // Evidence never goes ahead of its frames. If those were lost, it would be held against
        // the ones that another server puts in their place.
        let upload = (self.offset == log.end()).then(|| self.take_evidence(&mut chunk)).flatten();
        self.next_index += 1;
        let more = self.has_data(log) && !is_rest_lost;
        if let (Stage::Closing(closing), false) = (self.stage, more) {
            chunk.closing = Some(closing);
            self.stage = Stage::Done;
        }
        let (is_last, chunk) = (self.is_done(), replay::chunk_record(&chunk));
        let report =
            wire::RoomReport { chunk, upload, is_last, epoch: epoch.0, ..Default::default() };
        self.last_report = is_last.then(|| report.clone());
        Some((report, more))
    }

    fn take_evidence(&mut self, chunk: &mut wire::Chunk) -> Option<wire::Upload> {
        chunk.hashes = take_share(&mut self.hashes);
        chunk.claims = take_share(&mut self.claims);
        chunk.repairs = take_share(&mut self.repairs);
        chunk.samples = take_share(&mut self.samples);
        chunk.pauses = take_share(&mut self.pauses);
        chunk.snapshot_seats = std::mem::take(&mut self.snapshot_seats).0;
        self.uploads.pop_front()
    }

    fn take_frames(&mut self, log: &RoomLog) -> Result<Vec<u8>, ReadError> {
        let wanted = self.offset..log.end().min(self.offset + CHUNK_SHARE_BYTES as u32);
        self.reader.load(log, wanted.clone())?;
        let mut bytes = Vec::new();
        self.reader.append_to(log, &mut bytes, wanted);
        let mut rest = &bytes[..];
        while let Ok(Some(_)) = log::take_delimited(&mut rest) {
            self.frame = self.frame.next();
        }
        bytes.truncate(bytes.len() - rest.len());
        self.offset += bytes.len() as u32;
        Ok(bytes)
    }
}

/// Takes as much from the front of `waiting` as one chunk may hold.
fn take_share<T: Clone + Into<W>, W: Message>(waiting: &mut Vec<T>) -> Vec<W> {
    let mut bytes = 0;
    let fits = |item: &W| {
        // With its tag and length.
        bytes += item.encoded_len() + 3;
        bytes <= CHUNK_SHARE_BYTES
    };
    let share: Vec<W> = waiting.iter().cloned().map(Into::into).take_while(fits).collect();
    waiting.drain(..share.len());
    share
}
