//! The sending end of a lane: which offsets to send, repeat or send again.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use tickwarden_proto::limits::SEND_WINDOW_BYTES;

use crate::Time;
use crate::items::Ack;

/// A piece of this size fits in a packet beside the largest acknowledgements.
const MAX_PIECE_BYTES: u32 = 1000;
/// Past this many, small pieces are joined, so that a peer that never acknowledges costs little.
const MANY_PIECES: usize = 64;
/// Timeouts before each resend, and the last from then on. The first few losses are just bad luck.
const BACKOFF: [u32; 5] = [1, 1, 1, 2, 4];

#[derive(Default)]
pub(crate) struct Outbox {
    /// The peer has every byte below this offset.
    pub(crate) acked: u32,
    /// Every byte below this offset has been sent at least once.
    pub(crate) sent: u32,
    unacked: VecDeque<Piece>,
    /// The bytes in those pieces.
    pub(crate) in_flight: u32,
    /// How often it has had new data to send.
    pub(crate) pieces_sent: u32,
}

struct Piece {
    range: Range<u32>,
    sent_at: Time,
    resends: usize,
}

impl Piece {
    fn due(&self, timeout: Duration) -> Time {
        self.sent_at + timeout * BACKOFF[self.resends.min(BACKOFF.len() - 1)]
    }
}

impl Outbox {
    pub(crate) fn prefetch(&self) {
        crate::prefetch(self.unacked.as_slices().0);
    }

    /// Returns false if the peer acknowledges what was never sent.
    pub(crate) fn acknowledge(&mut self, ack: &Ack<'_>) -> bool {
        if ack.through > self.sent {
            return false;
        }
        self.acked = self.acked.max(ack.through);
        self.unacked.retain_mut(|piece| {
            piece.range.start = piece.range.start.max(ack.through);
            !ack.covers(&piece.range)
        });
        self.in_flight = self.unacked.iter().map(|piece| piece.range.len() as u32).sum();
        true
    }

    /// Whether more waits to be sent than one packet takes, from a source that ends at `end`.
    pub(crate) fn has_backlog(&self, end: u32) -> bool {
        end - self.sent > MAX_PIECE_BYTES
    }

    fn sendable(&self, end: u32) -> u32 {
        end.min(self.acked.saturating_add(SEND_WINDOW_BYTES)) - self.sent
    }

    /// Up to `room` bytes that have never been sent, from a source that ends at `end`.
    pub(crate) fn take_new(&mut self, now: Time, end: u32, room: u32) -> Option<Range<u32>> {
        let len = self.sendable(end).min(room).min(MAX_PIECE_BYTES);
        let range = (len > 0).then_some(self.sent..self.sent + len)?;
        self.sent = range.end;
        self.in_flight += len;
        self.pieces_sent = self.pieces_sent.saturating_add(1);
        let crowded = self.unacked.len() >= MANY_PIECES;
        match self.unacked.back_mut() {
            Some(last) if crowded && range.end - last.range.start <= MAX_PIECE_BYTES => {
                last.range.end = range.end;
            }
            _ => self.unacked.push_back(Piece { range: range.clone(), sent_at: now, resends: 0 }),
        }
        Some(range)
    }

    /// The oldest run of pieces that are taken for lost and fit in `room`.
    pub(crate) fn take_lost(
        &mut self,
        now: Time,
        timeout: Duration,
        room: u32,
    ) -> Option<Range<u32>> {
        let mut run: Option<Range<u32>> = None;
        for piece in self.unacked.iter_mut().skip_while(|piece| piece.due(timeout) > now) {
            let Range { start, end } = run.clone().unwrap_or(piece.range.start..piece.range.start);
            if piece.range.start != end || piece.range.end - start > room {
                break;
            }
            (piece.sent_at, piece.resends) = (now, piece.resends.saturating_add(1));
            run = Some(start..piece.range.end);
        }
        run
    }

    /// Gives `put` what is worth repeating below `before`, newest first: the last few
    /// unacknowledged `pieces`, and more within `cheap_bytes`. Any more would choke a narrow path.
    pub(crate) fn repeat(
        &self,
        now: Time,
        before: u32,
        (pieces, cheap_bytes): (usize, usize),
        mut put: impl FnMut(Range<u32>),
    ) {
        let is_old = |piece: &&Piece| piece.range.start < before && piece.sent_at < now;
        let (mut run, mut bytes) = (None::<Range<u32>>, 0);
        for (count, piece) in self.unacked.iter().rev().filter(is_old).enumerate() {
            let range = piece.range.start..piece.range.end.min(before);
            bytes += range.len();
            match &mut run {
                _ if count >= pieces && bytes > cheap_bytes => break,
                Some(run) if run.start == range.end => run.start = range.start,
                _ => run.replace(range).into_iter().for_each(&mut put),
            }
        }
        run.into_iter().for_each(put);
    }

    /// When there will be something to send, from a source that ends at `end`.
    pub(crate) fn next_send(&self, end: u32, timeout: Duration) -> Option<Time> {
        if self.sendable(end) > 0 {
            return Some(Time::ZERO);
        }
        self.next_resend(timeout)
    }

    pub(crate) fn next_resend(&self, timeout: Duration) -> Option<Time> {
        self.unacked.iter().map(|piece| piece.due(timeout)).min()
    }
}
