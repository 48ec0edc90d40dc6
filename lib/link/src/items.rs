//! A sealed packet's payload is a run of items, each a tag byte and little-endian fields.

use std::ops::Range;

use bytes::{Buf, BufMut};
use tickwarden_proto::{FrameNo, FrameTag};

use crate::{Loss, Source};

const CLOCK: u8 = 1;
const ECHO: u8 = 2;
const PROBE: u8 = 3;
const PROBE_REPLY: u8 = 4;
const GOODBYE: u8 = 5;
const LOSS: u8 = 6;
/// The lane's number is added to these two.
const ACK: u8 = 16;
const DATA: u8 = 32;
/// From here up, an item gives its length, so a later release can add one that this one skips.
const FIRST_OPTIONAL: u8 = 128;
const FRAME_TAG: u8 = 128;

pub(crate) const DATA_HEADER_BYTES: usize = 7;
pub(crate) const FRAME_TAG_BYTES: u32 = 14;
pub(crate) const PROBE_BYTES: usize = 9;
/// Few enough that both lanes' acknowledgements leave room for a whole piece of data.
pub(crate) const MAX_ACK_RANGES: usize = 6;

/// One of a connection's reliable byte streams. A loss in one never holds up the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// Frames down and commands up. What is unacknowledged is repeated in every packet.
    Play = 0,
    /// Notices down and reports up. Only urgent messages are repeated so.
    Control = 1,
}

pub(crate) enum Item<'a> {
    /// The sender's clock in milliseconds, wrapping.
    Clock(u16),
    /// The last clock that the sender heard, plus the time since it heard it.
    Echo(u16),
    Probe(u64),
    ProbeReply(u64),
    Goodbye,
    FrameTag(FrameTag),
    /// A later release's.
    Optional,
    /// The share of packets that have lately failed to reach the sender.
    Loss(Loss),
    Ack(Lane, Ack<'a>),
    Data {
        lane: Lane,
        offset: u32,
        bytes: &'a [u8],
    },
}

/// The peer has every byte below `through`, and some ranges above it.
pub(crate) struct Ack<'a> {
    pub(crate) through: u32,
    ranges: &'a [u8],
}

impl Ack<'_> {
    pub(crate) fn covers(&self, wanted: &Range<u32>) -> bool {
        wanted.end <= self.through
            || (self.ranges.chunks_exact(8)).any(|mut pair| {
                pair.get_u32_le() <= wanted.start && wanted.end <= pair.get_u32_le()
            })
    }
}

impl<'a> Item<'a> {
    /// Takes one item off the front of `payload`, or nothing if it is malformed.
    pub(crate) fn take(payload: &mut &'a [u8]) -> Option<Self> {
        let tag = payload.try_get_u8().ok()?;
        let lane = if tag & 1 == 0 { Lane::Play } else { Lane::Control };
        Some(match tag {
            CLOCK => Self::Clock(payload.try_get_u16_le().ok()?),
            ECHO => Self::Echo(payload.try_get_u16_le().ok()?),
            PROBE => Self::Probe(payload.try_get_u64_le().ok()?),
            PROBE_REPLY => Self::ProbeReply(payload.try_get_u64_le().ok()?),
            GOODBYE => Self::Goodbye,
            LOSS => Self::Loss(Loss(payload.try_get_u8().ok()?)),
            FIRST_OPTIONAL.. => {
                let len = usize::from(payload.try_get_u8().ok()?);
                let body = payload.split_off(..len)?;
                let known = (tag == FRAME_TAG).then(|| read_frame_tag(body)).flatten();
                known.map_or(Self::Optional, Self::FrameTag)
            }
            _ if tag & !1 == ACK => {
                let through = payload.try_get_u32_le().ok()?;
                let count = usize::from(payload.try_get_u8().ok()?);
                let ranges = payload.split_off(..count * 8).filter(|_| count <= MAX_ACK_RANGES)?;
                Self::Ack(lane, Ack { through, ranges })
            }
            _ if tag & !1 == DATA => {
                let offset = payload.try_get_u32_le().ok()?;
                let len = usize::from(payload.try_get_u16_le().ok()?);
                Self::Data { lane, offset, bytes: payload.split_off(..len)? }
            }
            _ => return None,
        })
    }
}

fn read_frame_tag(mut body: &[u8]) -> Option<FrameTag> {
    let frame = FrameNo(body.try_get_u32_le().ok()?);
    Some(FrameTag { frame, mac: *body.first_chunk()? })
}

pub(crate) fn put_frame_tag(out: &mut Vec<u8>, tag: FrameTag) {
    out.extend([FRAME_TAG, FRAME_TAG_BYTES as u8 - 2]);
    out.put_u32_le(tag.frame.0);
    out.extend(tag.mac);
}

pub(crate) fn put_clocks(out: &mut Vec<u8>, clock: u16, echo: Option<u16>) {
    out.put_u8(CLOCK);
    out.put_u16_le(clock);
    if let Some(echo) = echo {
        out.put_u8(ECHO);
        out.put_u16_le(echo);
    }
}

pub(crate) fn put_loss(out: &mut Vec<u8>, loss: Loss) {
    if loss != Loss::NONE {
        out.extend([LOSS, loss.0]);
    }
}

pub(crate) fn put_probe(out: &mut Vec<u8>, probe: u64) {
    out.put_u8(PROBE);
    out.put_u64_le(probe);
}

pub(crate) fn put_probe_reply(out: &mut Vec<u8>, probe: u64) {
    out.put_u8(PROBE_REPLY);
    out.put_u64_le(probe);
}

pub(crate) fn put_goodbye(out: &mut Vec<u8>) {
    out.put_u8(GOODBYE);
}

pub(crate) fn put_ack(out: &mut Vec<u8>, lane: Lane, through: u32, ranges: &[Range<u32>]) {
    let ranges = &ranges[..ranges.len().min(MAX_ACK_RANGES)];
    out.put_u8(ACK + lane as u8);
    out.put_u32_le(through);
    out.put_u8(ranges.len() as u8);
    for range in ranges {
        out.put_u32_le(range.start);
        out.put_u32_le(range.end);
    }
}

pub(crate) fn put_data(out: &mut Vec<u8>, lane: Lane, range: Range<u32>, source: &impl Source) {
    out.put_u8(DATA + lane as u8);
    out.put_u32_le(range.start);
    out.put_u16_le(range.len() as u16);
    source.append_to(out, range);
}

#[test]
fn an_optional_item_is_skipped_unless_it_is_cut() {
    let payload = &mut &[200, 2, 9, 9, GOODBYE, FIRST_OPTIONAL, 2, 9][..];
    assert!(matches!(Item::take(payload), Some(Item::Optional)));
    assert!(matches!(Item::take(payload), Some(Item::Goodbye)));
    assert!(Item::take(payload).is_none());
}
