//! A streamed match's views, from when they arrive until each is due. They take the place of the log.

use std::collections::VecDeque;
use std::sync::Arc;

use tickwarden_codec::Decoder;
use tickwarden_proto::limits::{MAX_CODED_VIEW_BYTES, MAX_UNCONFIRMED_COMMANDS, MAX_VIEW_BYTES};
use tickwarden_proto::{Message, wire};
use tickwarden_sim_core::FrameNo;

use crate::Error;

/// More than a jitter buffer holds at any frame rate. Past either, the oldest are skipped.
const MOST_WAITING: usize = 256;
const MOST_WAITING_BYTES: usize = 32 * MAX_VIEW_BYTES;

pub(crate) struct HeldView {
    pub(crate) frame: FrameNo,
    pub(crate) snapshot: Arc<[u8]>,
    pub(crate) outcome: Option<wire::Outcome>,
}

pub(crate) struct ViewBuffer {
    decoder: Decoder,
    /// The messages so far of a view that comes in several.
    unfinished: wire::View,
    pub(crate) waiting: VecDeque<HeldView>,
    /// The frame of the newest view.
    pub(crate) held: FrameNo,
    /// That view, for the prediction. There is none before the first, or after a move.
    pub(crate) newest: Option<Arc<[u8]>>,
    /// Whether the game has been given any view.
    pub(crate) has_shown_one: bool,
    /// Whether the next view is due at once, since it does not follow from the game's.
    pub(crate) is_cut: bool,
}

impl ViewBuffer {
    pub(crate) fn new() -> Self {
        let (unfinished, waiting, held, newest) = Default::default();
        let decoder = Decoder::new(MAX_VIEW_BYTES);
        Self { decoder, unfinished, waiting, held, newest, has_shown_one: false, is_cut: true }
    }

    /// Each connection's views are coded from a fresh start.
    pub(crate) fn begin_connection(&mut self) {
        (self.decoder, self.unfinished) = (Decoder::new(MAX_VIEW_BYTES), Default::default());
    }

    /// Another server goes on from this frame, or a later one.
    pub(crate) fn cut(&mut self, frame: FrameNo) {
        (self.waiting, self.held, self.newest, self.is_cut) = (VecDeque::new(), frame, None, true);
    }

    /// Takes a message of the play lane. If it completes a view, this gives all that it said beside that.
    pub(crate) fn take(&mut self, message: &[u8]) -> Result<Option<wire::View>, Error> {
        let (mut part, so_far) =
            (wire::View::decode(message).map_err(Error::protocol)?, &mut self.unfinished);
        so_far.coded.append(&mut part.coded);
        so_far.commands.append(&mut part.commands);
        so_far.frames_ago.append(&mut part.frames_ago);
        if so_far.coded.len() > MAX_CODED_VIEW_BYTES
            || so_far.commands.len() > MAX_UNCONFIRMED_COMMANDS
            || so_far.commands.len() != so_far.frames_ago.len()
            || part.frame == u32::MAX
        {
            return Err(Error::protocol("a view is malformed or too large"));
        } else if part.has_more {
            return Ok(None);
        }
        let wire::View { coded, commands, frames_ago, .. } = std::mem::take(so_far);
        let snapshot: Arc<[u8]> = self.decoder.decode(&coded).map_err(Error::protocol)?.into();
        let frame = FrameNo(part.frame);
        // A new connection may begin with a view that the last one has brought.
        if frame > self.held || self.newest.is_none() {
            (self.held, self.newest) = (frame, Some(Arc::clone(&snapshot)));
            self.waiting.push_back(HeldView { frame, snapshot, outcome: part.outcome.take() });
            let bytes =
                |all: &VecDeque<HeldView>| all.iter().map(|it| it.snapshot.len()).sum::<usize>();
            while self.waiting.len() > MOST_WAITING || bytes(&self.waiting) > MOST_WAITING_BYTES {
                self.waiting.pop_front();
            }
        }
        Ok(Some(wire::View { commands, frames_ago, ..part }))
    }
}
