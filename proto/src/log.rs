//! The log encoding. A room writes it once, and clients, chunks and replays get the same bytes.
//!
//! A log is frames back to back, each a varint length and then its entries. A frame's number is
//! its position, so an empty frame is one byte.
//!
//! ```text
//! command: seat (0 to 63), varint command number, varint length, payload
//! event:   64 + kind,      seat,                  varint length, body
//! ```

use prost::{decode_length_delimiter, encode_length_delimiter};
use tickwarden_sim_core::FrameBuf;

use crate::limits::MAX_MESSAGE_BYTES;
use crate::{Entry, FrameNo, Malformed, Seat};

const FIRST_EVENT_TAG: u8 = 64;
/// The longest varint that a `u32` needs.
pub const MAX_VARINT_BYTES: usize = 5;

/// An entry as the log holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Logged<'a> {
    /// What the game sees.
    pub entry: Entry<'a>,
    /// A command's number; 0 for an event.
    pub number: u32,
}

/// Appends `body` behind its length, as frames and the link's messages are framed.
pub fn put_delimited(out: &mut Vec<u8>, body: &[u8]) {
    put_varint(out, body.len());
    out.extend_from_slice(body);
}

fn put_varint(out: &mut Vec<u8>, value: usize) {
    encode_length_delimiter(value, out).expect("a Vec grows as needed");
}

/// The whole size, length included, of the length-delimited body that starts with `head`.
pub fn delimited_len(head: &[u8]) -> Option<usize> {
    let mut rest = head;
    decode_length_delimiter(&mut rest).ok()?.checked_add(head.len() - rest.len())
}

/// Takes one length-delimited body off the front of `bytes`, or nothing if it is not all there.
///
/// # Errors
/// The length is over [`MAX_MESSAGE_BYTES`].
#[inline]
pub fn take_delimited<'a>(bytes: &mut &'a [u8]) -> Result<Option<&'a [u8]>, Malformed> {
    // Every reader ends on this case, for which prost would allocate an error.
    if bytes.is_empty() {
        return Ok(None);
    }
    let mut rest = *bytes;
    match decode_length_delimiter(&mut rest) {
        Ok(len) if len <= MAX_MESSAGE_BYTES => Ok(rest.split_off(..len).inspect(|_| *bytes = rest)),
        Err(_) if bytes.len() < MAX_VARINT_BYTES => Ok(None),
        _ => Err(Malformed(format!("a message is longer than {MAX_MESSAGE_BYTES} bytes"))),
    }
}

/// Appends a command to a frame's entries.
pub fn put_command(entries: &mut Vec<u8>, seat: Seat, number: u32, payload: &[u8]) {
    entries.push(seat.0);
    put_varint(entries, number as usize);
    put_delimited(entries, payload);
}

/// Appends an event to a frame's entries.
pub fn put_event(entries: &mut Vec<u8>, event: Entry<'_>) {
    let (kind, seat, body) = event.to_parts();
    debug_assert!(!matches!(event, Entry::Command { .. }), "a command needs its number");
    entries.extend([FIRST_EVENT_TAG + kind, seat]);
    put_delimited(entries, body);
}

/// The frames in `log`, each as its encoded entries. A cut frame is an error, and the last item.
pub fn frames(mut log: &[u8]) -> impl Iterator<Item = Result<&[u8], Malformed>> {
    std::iter::from_fn(move || {
        (!log.is_empty()).then(|| {
            let frame = take_delimited(&mut log).ok().flatten();
            frame.ok_or_else(|| Malformed::new("a frame is cut short")).inspect_err(|_| log = &[])
        })
    })
}

/// The entries of one frame of a match with `seats` seats. An error is the last item.
pub fn entries(frame: &[u8], seats: usize) -> impl Iterator<Item = Result<Logged<'_>, Malformed>> {
    raw_entries(frame, seats)
        .map(|raw| raw.map(|raw| Logged { entry: raw.entry(), number: raw.number }))
}

/// An entry with all of its body, of which an [`Entry`] keeps only what this release understands.
#[derive(Clone, Copy)]
struct Raw<'a> {
    kind: u8,
    seat: u8,
    number: u32,
    body: &'a [u8],
}

impl<'a> Raw<'a> {
    fn entry(self) -> Entry<'a> {
        Entry::from_parts(self.kind, self.seat, self.body)
    }
}

fn raw_entries(mut frame: &[u8], seats: usize) -> impl Iterator<Item = Result<Raw<'_>, Malformed>> {
    std::iter::from_fn(move || {
        (!frame.is_empty()).then(|| {
            let raw = take_entry(&mut frame).filter(|&raw| has_real_seat(raw, seats));
            raw.ok_or_else(|| Malformed::new("a frame has a bad entry"))
                .inspect_err(|_| frame = &[])
        })
    })
}

fn take_entry<'a>(frame: &mut &'a [u8]) -> Option<Raw<'a>> {
    let (kind, seat, number) = match *frame.split_off_first()? {
        seat @ ..FIRST_EVENT_TAG => (0, seat, decode_length_delimiter(&mut *frame).ok()?),
        FIRST_EVENT_TAG => return None,
        tag => (tag - FIRST_EVENT_TAG, *frame.split_off_first()?, 0),
    };
    Some(Raw { kind, seat, number: number.try_into().ok()?, body: take_delimited(frame).ok()?? })
}

/// Games index by seat, so a seat that the match does not have must never reach one.
fn has_real_seat(raw: Raw<'_>, seats: usize) -> bool {
    usize::from(raw.seat) < seats
        || matches!(
            raw.entry(),
            Entry::End { .. } | Entry::Backend { seat: None, .. } | Entry::Unknown { .. }
        )
}

/// Turns a frame of the log into the frame that a game is given. Bodies pass unchanged, so a game
/// gets the same bytes from a client of this release as from a later referee.
///
/// # Errors
/// An entry is malformed or names a seat past `seats`.
pub fn decode_frame(
    number: FrameNo,
    frame: &[u8],
    seats: usize,
    into: &mut FrameBuf,
) -> Result<(), Malformed> {
    into.reset(number);
    raw_entries(frame, seats)
        .try_for_each(|raw| raw.map(|raw| into.push_parts((raw.kind, raw.seat, raw.body))))
}

#[test]
fn a_cause_from_a_later_server_reaches_the_game_unchanged() {
    let mut frame = FrameBuf::new(FrameNo(1));
    decode_frame(FrameNo(1), &[FIRST_EVENT_TAG + 3, 0, 2, 9, 7], 1, &mut frame).unwrap();
    assert_eq!(frame.as_frame().encoded(), [1, 0, 0, 0, 3, 0, 2, 0, 0, 0, 9, 7]);
}
