use std::ops::Range;
use std::time::Duration;

use tickwarden_proto::limits::{KEEP_ALIVE, MAX_PACKET_BYTES, Rate, SILENCE_TIMEOUT};
use tickwarden_proto::{FrameTag, Malformed, Message};

use crate::flow::FlowControl;
use crate::inbox::Inbox;
use crate::items::{self, DATA_HEADER_BYTES, FRAME_TAG_BYTES, Item, PROBE_BYTES};
use crate::outbox::Outbox;
use crate::round_trip::{self, RoundTrip};
use crate::seal::{OVERHEAD_BYTES, Seal, Side, TAG_BYTES};
use crate::{ConnectionId, Lane, Loss, Queue, RateLimiter, Source, Time};

pub(crate) const PROBE_PACKET_BYTES: usize = OVERHEAD_BYTES + PROBE_BYTES;
/// Longer than a frame at 15 Hz, so that acknowledgements ride on packets that are sent anyway.
const ACK_DELAY: Duration = Duration::from_millis(75);
/// The receiver of a bulky lane has no hashes to send an acknowledgement with, so that waits for its next poll.
const POLL_SLACK: Duration = Duration::from_millis(60);
/// This much data is a bulk transfer, whose sender is waiting to hear.
const ACK_AT_ONCE_BYTES: usize = 2000;
/// 600 KB/s, which spares a phone's buffers.
const PACE: Rate = Rate { burst: 8, interval: Duration::from_millis(2) };
/// A server sends a backlog faster than [`PACE`] where the path allows it, down to this interval:
/// 4 MB/s. A client never does, since the server limits its packets.
const FASTEST_INTERVAL: Duration = Duration::from_micros(250);
/// However large they are, this many earlier frames or commands ride behind a new one.
const REPEATED_PIECES: usize = 3;
/// More do while they fit in this, which is seconds of an ordinary match.
const CHEAP_BYTES: usize = 300;
/// The same for a bulky lane, whose pieces are otherwise repeated only under loss.
const CHEAP_BULKY_BYTES: usize = 64;
/// From this loss on, in 256, three copies of a piece are lost often enough to swell the jitter buffer.
const FOURTH_COPY_FROM: Loss = Loss(12);
/// A bulky lane assumes that loss for its first seconds, until the peer's reports can be trusted.
const PIECES_TO_MEASURE_LOSS: u32 = 60;
/// On a lossy path, new data of the play lane is repeated after this, without waiting for the next
/// frame. It is long enough to outlast a short burst of loss.
const EARLY_REPEAT_DELAY: Duration = Duration::from_millis(25);
/// It is repeated once for each of these that the peer's loss has reached: 1% and 16%.
const EARLY_REPEATS_FROM: [Loss; 2] = [Loss(3), Loss(40)];
/// Packets go at least this often while a message that somebody waits on is unacknowledged. It is
/// over a frame at 15 Hz, so in play no packet is added.
const URGENT_INTERVAL: Duration = Duration::from_millis(70);

/// An open connection, alike on both sides.
///
/// Feed it packets with [`receive`](Self::receive), read [`next_message`](Self::next_message), and
/// call [`transmit`](Self::transmit) until it returns false, now and at
/// [`next_transmit`](Self::next_transmit). The caller owns the play lane's outgoing bytes.
pub struct Connection {
    seal: Seal,
    inboxes: [Inbox; 2],
    play: Outbox,
    control: Outbox,
    control_queue: Queue,
    /// The control lane is repeated below this offset, as the play lane is.
    urgent_below: u32,
    sent_at: Time,
    round_trip: RoundTrip,
    heard_at: Time,
    /// When a packet must go even with no data in it.
    speak_at: Time,
    unacked_bytes: usize,
    probe_to_answer: Option<u64>,
    pace: RateLimiter,
    flow: FlowControl,
    /// As of the last packet sent.
    has_backlog: bool,
    /// What the peer says of this side's packets.
    loss_out: Loss,
    /// How many early repeats are left, and when the next is due.
    early_repeats: (usize, Time),
    /// Those in the last packet. Only a client keeps them.
    tags: Vec<FrameTag>,
}

/// How a connection's path behaves.
#[derive(Clone, Copy, Debug)]
pub struct Quality {
    /// The smoothed round-trip time, once it has been measured.
    pub round_trip: Option<Duration>,
    /// The shortest of late, which is that with no queue on the path.
    pub shortest_round_trip: Duration,
    /// How far round trips stray from the smoothed one, on average.
    pub jitter: Duration,
    /// Of the peer's packets.
    pub loss_in: Loss,
    /// Of this side's.
    pub loss_out: Loss,
    /// When the last packet came.
    pub heard_at: Time,
}

/// What an accepted packet held besides data.
#[derive(Clone, Copy, Debug)]
pub struct Received {
    /// The peer has closed the connection.
    pub goodbye: bool,
    pub(crate) bytes: usize,
    pub(crate) is_newest: bool,
    pub(crate) probe_reply: Option<u64>,
}

/// Why a packet was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejected {
    /// The peer did not send it as it stands.
    Unauthentic,
    /// It has arrived before, or is too old to tell.
    Replayed,
    /// The peer sent it, and it breaks the protocol.
    Malformed,
}

impl Connection {
    pub(crate) fn new(seal: Seal, now: Time) -> Self {
        Self {
            seal,
            inboxes: Default::default(),
            play: Outbox::default(),
            control: Outbox::default(),
            control_queue: Queue::default(),
            urgent_below: 0,
            sent_at: now,
            round_trip: RoundTrip::default(),
            heard_at: now,
            speak_at: now,
            unacked_bytes: 0,
            probe_to_answer: None,
            pace: RateLimiter::new(PACE),
            flow: FlowControl::NEW,
            has_backlog: false,
            loss_out: Loss::NONE,
            early_repeats: (0, now),
            tags: Vec::new(),
        }
    }

    /// The id in this connection's packets.
    pub fn id(&self) -> ConnectionId {
        self.seal.id
    }

    /// [Prefetches](crate::prefetch) the buffers that each packet uses.
    pub fn prefetch(&self) {
        self.inboxes.iter().for_each(Inbox::prefetch);
        self.play.prefetch();
    }

    /// How its path behaves.
    pub fn quality(&self) -> Quality {
        Quality {
            round_trip: self.round_trip.smoothed,
            shortest_round_trip: self.round_trip.shortest(),
            jitter: self.round_trip.variation,
            loss_in: self.seal.window.loss(),
            loss_out: self.loss_out,
            heard_at: self.heard_at,
        }
    }

    /// When the peer counts as gone, unless a packet comes first.
    pub fn expires_at(&self) -> Time {
        self.heard_at + SILENCE_TIMEOUT
    }

    /// The offset below which the peer has all of the play lane.
    pub fn play_acked(&self) -> u32 {
        self.play.acked
    }

    /// Queues a message on the control lane. It is repeated in every packet until it has arrived.
    pub fn send_control(&mut self, message: &impl Message) {
        self.send_routine(message);
        self.urgent_below = self.control_queue.end();
    }

    /// The same for one that nobody waits on, which is sent again only if it is lost.
    pub fn send_routine(&mut self, message: &impl Message) {
        self.control_queue.push(message);
    }

    /// How many bytes of the control lane wait to be acknowledged. The caller bounds this.
    pub fn control_held(&self) -> usize {
        self.control_queue.held()
    }

    /// The next whole message that has arrived on `lane`.
    ///
    /// # Errors
    /// The peer has announced a message that is too long.
    pub fn next_message(&mut self, lane: Lane) -> Result<Option<&[u8]>, Malformed> {
        self.inboxes[lane as usize].next_message()
    }

    /// The frame tags that came with the last packet. Their frames may still be on their way.
    pub fn tags(&self) -> &[FrameTag] {
        &self.tags
    }

    /// Takes a packet, which is overwritten.
    ///
    /// # Errors
    /// See [`Rejected`]. Only a malformed packet can have changed anything.
    pub fn receive(&mut self, now: Time, packet: &mut [u8]) -> Result<Received, Rejected> {
        let bytes = packet.len();
        let (mut payload, is_newest) = self.seal.open(packet)?;
        let mut received = Received { goodbye: false, bytes, is_newest, probe_reply: None };
        self.heard_at = now;
        self.tags.clear();
        while !payload.is_empty() {
            match Item::take(&mut payload).ok_or(Rejected::Malformed)? {
                Item::Clock(clock) => {
                    self.round_trip.note_clock(now, clock);
                    self.loss_out = Loss::NONE;
                }
                Item::Loss(loss) => self.loss_out = loss,
                Item::Echo(echo) => self.round_trip.note_echo(now, echo),
                Item::Probe(probe) => (self.probe_to_answer, self.speak_at) = (Some(probe), now),
                Item::ProbeReply(probe) => received.probe_reply = Some(probe),
                Item::Goodbye => received.goodbye = true,
                Item::FrameTag(tag) if matches!(self.seal.side, Side::Client) => {
                    self.tags.push(tag)
                }
                Item::FrameTag(_) | Item::Optional => {}
                Item::Ack(lane, ack) => {
                    let outbox =
                        if lane == Lane::Play { &mut self.play } else { &mut self.control };
                    let before = outbox.in_flight;
                    outbox.acknowledge(&ack).then_some(()).ok_or(Rejected::Malformed)?;
                    let bytes = before - outbox.in_flight;
                    if bytes > 0 {
                        self.flow.note_acked(now, bytes, self.has_backlog, &self.round_trip);
                    }
                    self.control_queue.release(self.control.acked);
                }
                Item::Data { lane, offset, bytes } => self.take_data(now, lane, offset, bytes),
            }
        }
        Ok(received)
    }

    fn take_data(&mut self, now: Time, lane: Lane, offset: u32, bytes: &[u8]) {
        self.inboxes[lane as usize].insert(offset, bytes);
        self.unacked_bytes += bytes.len();
        let ack_at = if self.unacked_bytes >= ACK_AT_ONCE_BYTES { now } else { now + ACK_DELAY };
        self.speak_at = self.speak_at.min(ack_at);
    }

    fn resend_timeout(&self, play: &impl Source) -> Duration {
        let slack = if play.is_bulky() { POLL_SLACK } else { 5 * PACE.interval };
        self.round_trip.cautious() + ACK_DELAY + slack
    }

    /// How far each lane may be sent. A backlog waits for the window, and for what is overdue by
    /// `now`.
    fn ends(&self, play: &impl Source, now: Time) -> [u32; 2] {
        let is_full = self.play.in_flight + self.control.in_flight >= self.flow.window;
        [(&self.play, play.end()), (&self.control, self.control_queue.end())].map(|(lane, end)| {
            let is_overdue =
                || lane.next_resend(self.resend_timeout(play)).is_some_and(|at| at <= now);
            if lane.has_backlog(end) && (is_full || is_overdue()) { lane.sent } else { end }
        })
    }

    /// When [`transmit`](Self::transmit) will next have a packet.
    pub fn next_transmit(&self, play: &impl Source) -> Time {
        let (timeout, [play_end, control_end]) =
            (self.resend_timeout(play), self.ends(play, Time::ZERO));
        let data = [
            self.play.next_send(play_end, timeout),
            self.control.next_send(control_end, timeout),
            (self.early_repeats.0 > 0 && self.play.acked < self.play.sent)
                .then_some(self.early_repeats.1),
            (self.control.acked < self.urgent_below).then_some(self.sent_at + URGENT_INTERVAL),
        ];
        data.into_iter().flatten().fold(self.speak_at, Time::min).max(self.pace.next_at())
    }

    /// The time between packets. A backlog's window is spread over half a round trip.
    fn interval(&self) -> Duration {
        match (self.seal.side, self.round_trip.smoothed) {
            (Side::Server, Some(round_trip)) if self.has_backlog => {
                let packets = self.flow.window / MAX_PACKET_BYTES as u32;
                (round_trip / 2 / packets).clamp(FASTEST_INTERVAL, PACE.interval)
            }
            _ => PACE.interval,
        }
    }

    /// Writes a packet into `packet` and returns true, if one is due.
    pub fn transmit(&mut self, now: Time, play: &impl Source, packet: &mut Vec<u8>) -> bool {
        if now < self.next_transmit(play) || !self.pace.take_costing(now, self.interval()) {
            return false;
        }
        (self.sent_at, self.speak_at) = (now, now + KEEP_ALIVE);
        self.unacked_bytes = 0;
        if now >= self.early_repeats.1 {
            self.early_repeats = (self.early_repeats.0.saturating_sub(1), now + EARLY_REPEAT_DELAY);
        }
        let (timeout, loss_in) = (self.resend_timeout(play), self.seal.window.loss());
        let ([play_end, control_end], is_live) =
            (self.ends(play, now), !self.play.has_backlog(play.end()));
        self.has_backlog = !is_live || self.control.has_backlog(self.control_queue.end());
        self.seal.seal(packet, |out| {
            items::put_clocks(out, round_trip::clock(now.0), self.round_trip.take_echo(now));
            items::put_loss(out, loss_in);
            if let Some(probe) = self.probe_to_answer.take() {
                items::put_probe_reply(out, probe);
            }
            for (lane, inbox) in [Lane::Play, Lane::Control].into_iter().zip(&mut self.inboxes) {
                if std::mem::take(&mut inbox.is_ack_owed) {
                    items::put_ack(out, lane, inbox.through, &inbox.out_of_order);
                }
            }
            // New data first, then what is taken for lost, then repeats in whatever room is left.
            let (control, sent_before) = (&self.control_queue, self.play.sent);
            let urgent_below = self.urgent_below.min(self.control.sent);
            let mut frames = PlayWriter { source: play, last_start: None };
            let is_untried = play.is_bulky() && self.play.pieces_sent < PIECES_TO_MEASURE_LOSS;
            let loss = self.loss_out.max(if is_untried { FOURTH_COPY_FROM } else { Loss(0) });
            let count = EARLY_REPEATS_FROM.iter().filter(|&&from| loss >= from).count();
            if let Some(range) = self.play.take_new(now, play_end, play_room(out)) {
                self.early_repeats = (if is_live { count } else { 0 }, now + EARLY_REPEAT_DELAY);
                frames.put(out, range);
            }
            if let Some(range) = self.control.take_new(now, control_end, room(out)) {
                items::put_data(out, Lane::Control, range, control);
            }
            while let Some(range) = self.play.take_lost(now, timeout, play_room(out)) {
                frames.put(out, range);
            }
            while let Some(range) = self.control.take_lost(now, timeout, room(out)) {
                items::put_data(out, Lane::Control, range, control);
            }
            if is_live {
                let has_new_data = self.play.sent > sent_before;
                let pieces = match (play.is_bulky(), has_new_data) {
                    (false, true) => REPEATED_PIECES,
                    (false, false) => 1,
                    (true, _) if loss == Loss(0) => 0,
                    (true, true) => 1,
                    (true, false) => 1 + usize::from(loss >= FOURTH_COPY_FROM),
                };
                let worth = (pieces, if play.is_bulky() { CHEAP_BULKY_BYTES } else { CHEAP_BYTES });
                self.play.repeat(now, sent_before, worth, |range| {
                    newest(range, play_room(out)).into_iter().for_each(|it| frames.put(out, it))
                });
            }
            self.control.repeat(now, urgent_below, (1, CHEAP_BYTES), |range| {
                if let Some(range) = newest(range, room(out)) {
                    items::put_data(out, Lane::Control, range, control);
                }
            });
        })
    }

    /// Writes a packet that tells the peer not to wait for this side any more.
    pub fn goodbye(&mut self, packet: &mut Vec<u8>) -> bool {
        self.seal.seal(packet, items::put_goodbye)
    }

    /// Queues any bytes as if they were a message of the control lane, for fuzzers.
    #[doc(hidden)]
    pub fn send_encoded(&mut self, message: &[u8]) {
        self.control_queue.push_encoded(message);
    }

    /// Seals any bytes as if they were items, for fuzzers.
    #[doc(hidden)]
    pub fn seal_raw(&mut self, payload: &[u8], packet: &mut Vec<u8>) -> bool {
        let payload = &payload[..payload.len().min(MAX_PACKET_BYTES - OVERHEAD_BYTES)];
        self.seal.seal(packet, |out| out.extend(payload))
    }

    pub(crate) fn probe(&mut self, probe: u64, packet: &mut Vec<u8>) -> bool {
        self.seal.seal(packet, |out| items::put_probe(out, probe))
    }
}

/// Writes one packet's share of the play lane. A tag follows each place at which the peer's lane could
/// come to end, so a client has a tag for its last frame whichever packets are lost.
struct PlayWriter<'a, S> {
    source: &'a S,
    /// Where the range that it wrote last begins.
    last_start: Option<u32>,
}

impl<S: Source> PlayWriter<'_, S> {
    fn put(&mut self, packet: &mut Vec<u8>, range: Range<u32>) {
        let is_continued = self.last_start.replace(range.start) == Some(range.end);
        let tag = (!is_continued).then(|| self.source.tag_before(range.end)).flatten();
        items::put_data(packet, Lane::Play, range, self.source);
        tag.into_iter().for_each(|tag| items::put_frame_tag(packet, tag));
    }
}

/// As much of the end of `range` as fits in `room`, if any does.
fn newest(range: Range<u32>, room: u32) -> Option<Range<u32>> {
    Some(range.start.max(range.end.saturating_sub(room))..range.end).filter(|it| !it.is_empty())
}

/// As [`room`], for an item that a tag may follow.
fn play_room(packet: &[u8]) -> u32 {
    room(packet).saturating_sub(FRAME_TAG_BYTES)
}

/// How many bytes of data one more item could carry in this unfinished packet.
fn room(packet: &[u8]) -> u32 {
    (MAX_PACKET_BYTES - TAG_BYTES - DATA_HEADER_BYTES).saturating_sub(packet.len()) as u32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use tickwarden_proto::Secret;

    use super::*;

    /// Mostly well-formed items with wild numbers in them, which only a key holder could send.
    fn item() -> impl Strategy<Value = Vec<u8>> {
        let offset = || prop_oneof![0..3000_u32, 130_000..132_000_u32, u32::MAX - 50..=u32::MAX];
        let noise = || prop::collection::vec(any::<u8>(), 0..60);
        prop_oneof![
            8 => (32..34_u8, offset(), noise()).prop_map(|(tag, at, bytes)| {
                [&[tag][..], &at.to_le_bytes(), &[bytes.len() as u8, 0], &bytes].concat()
            }),
            4 => (16..18_u8, 0..1200_u32, offset(), offset()).prop_map(|(tag, to, a, b)| {
                [&[tag][..], &to.to_le_bytes(), &[1], &a.to_le_bytes(), &b.to_le_bytes()].concat()
            }),
            1 => noise(),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_hostile_key_holder_gets_only_bounded_packets(items in prop::collection::vec(item(), 1..200)) {
            let seal = |side| Seal::new(side, &Secret([1; 32]), &[2; 16], &[3; 16]);
            let (mut peer, mut server) = (seal(Side::Client), Connection::new(seal(Side::Server), Time::ZERO));
            let (mut play, mut packet) = (Queue::default(), vec![]);
            for (step, item) in (0..).zip(items) {
                let now = Time(Duration::from_millis(step * 40));
                play.push(&vec![7_u8; 30]);
                server.send_control(&vec![7_u8; 30]);
                peer.seal(&mut packet, |out| out.extend(item));
                let _ = server.receive(now, &mut packet);
                play.release(server.play_acked());
                while let Ok(Some(_)) = server.next_message(Lane::Play) {}
                let mut sent = 0;
                while server.transmit(now, &play, &mut packet) {
                    sent += 1;
                    prop_assert!(packet.len() <= MAX_PACKET_BYTES && sent <= PACE.burst);
                }
            }
        }
    }
}
