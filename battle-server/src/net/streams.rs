//! A shard's TCP streams: one for each seat, and a few more that have yet to take one.

use std::collections::{BTreeSet, HashMap};

use bytes::Bytes;
use tickwarden_link::Time;
use tickwarden_proto::limits::{HANDSHAKE_TIMEOUT, MAX_PENDING_STREAMS, STREAM_QUEUE_PACKETS};
use tickwarden_proto::{RoomId, Seat};
use tokio::sync::mpsc;

#[derive(Default)]
pub(super) struct Streams {
    all: HashMap<u64, Stream>,
    /// Each stream is in exactly one of these two.
    seated: HashMap<(RoomId, u8), u64>,
    pending: BTreeSet<u64>,
    accepted: u64,
}

struct Stream {
    /// Dropping this ends the stream's task, once it has written what is queued.
    outgoing: mpsc::Sender<Bytes>,
    /// When it was accepted, or last carried a packet from a seat's holder.
    useful_at: Time,
    seat: Option<(RoomId, u8)>,
}

impl Streams {
    /// Adds a stream, and returns its number and the packets to write to it.
    pub(super) fn add(&mut self, now: Time) -> (u64, mpsc::Receiver<Bytes>) {
        let (outgoing, queue) = mpsc::channel(STREAM_QUEUE_PACKETS);
        self.accepted += 1;
        self.all.insert(self.accepted, Stream { outgoing, useful_at: now, seat: None });
        self.pending.insert(self.accepted);
        while let Some(&oldest) =
            self.pending.first().filter(|_| self.pending.len() > MAX_PENDING_STREAMS)
        {
            self.close(oldest);
        }
        (self.accepted, queue)
    }

    /// Stream `id` has carried a packet from the holder of this seat. The seat's last stream stays
    /// open for the moment, so that it can be told that it was replaced.
    pub(super) fn seat(&mut self, now: Time, id: u64, room: RoomId, seat: Seat) {
        let (Some(stream), key) = (self.all.get_mut(&id), (room, seat.0)) else { return };
        stream.useful_at = now;
        if stream.seat.is_none() {
            stream.seat = Some(key);
            self.pending.remove(&id);
            if let Some(last) = self.seated.insert(key, id) {
                self.all.entry(last).and_modify(|stream| stream.seat = None);
                self.pending.insert(last);
            }
        }
    }

    pub(super) fn close(&mut self, id: u64) {
        self.pending.remove(&id);
        if let Some(key) = self.all.remove(&id).and_then(|stream| stream.seat) {
            self.seated.remove(&key);
        }
    }

    pub(super) fn close_idle(&mut self, now: Time) {
        let is_idle = |s: &Stream| s.outgoing.is_closed() || now - s.useful_at >= HANDSHAKE_TIMEOUT;
        let idle: Vec<_> = self.all.iter().filter(|(_, s)| is_idle(s)).map(|(&id, _)| id).collect();
        idle.into_iter().for_each(|id| self.close(id));
    }

    pub(super) fn send(&self, id: u64, packet: &[u8]) {
        if let Some(slot) = self.all.get(&id).and_then(|stream| stream.outgoing.try_reserve().ok())
        {
            slot.send(Bytes::copy_from_slice(packet));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_strangers_nor_one_ticket_can_crowd_a_player_out() {
        let (mut streams, now, room) = (Streams::default(), Time::ZERO, RoomId([1; 16]));
        let (id, player) = streams.add(now);
        streams.seat(now, id, room, Seat(0));
        let crowd: Vec<_> = (0..5000)
            .map(|n| {
                let (id, queue) = streams.add(now);
                if n % 2 == 0 {
                    streams.seat(now, id, room, Seat(1));
                }
                queue
            })
            .collect();
        let open = || crowd.iter().filter(|queue| !queue.is_closed()).count();
        assert_eq!(open(), MAX_PENDING_STREAMS + 1);

        streams.seat(now + HANDSHAKE_TIMEOUT, id, room, Seat(0));
        streams.close_idle(now + HANDSHAKE_TIMEOUT);
        assert_eq!((open(), player.is_closed()), (0, false));
        assert_eq!((streams.seated.len(), streams.pending.len()), (1, 0));
    }
}
