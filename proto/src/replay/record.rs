//! A record: kind (1 byte), length (3), a check on those four (2), the body, its CRC-32 (4).
//! The length has a check of its own so that a damaged length is never mistaken for a cut file.

use crate::Malformed;
use crate::limits::MAX_RECORD_BYTES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Header = 1,
    Chunk = 2,
    Result = 3,
    Signature = 4,
    /// Any kind that a later release added. Readers skip it.
    Other = 0,
}

fn head_check(head: &[u8]) -> [u8; 2] {
    (crc32fast::hash(head) as u16).to_le_bytes()
}

pub(super) fn encode(kind: Kind, body: &[u8]) -> Vec<u8> {
    assert!(body.len() <= MAX_RECORD_BYTES, "writers keep their records within the limit");
    let [a, b, c, _] = (body.len() as u32).to_le_bytes();
    let head = [kind as u8, a, b, c];
    [&head[..], &head_check(&head), body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// Takes one record off the front of `bytes`, or nothing if it is not all there.
pub(super) fn take<'a>(bytes: &mut &'a [u8]) -> Result<Option<(Kind, &'a [u8])>, Malformed> {
    let Some((&[kind, a, b, c, check @ ..], mut rest)) = bytes.split_first_chunk::<6>() else {
        return Ok(None);
    };
    let len = u32::from_le_bytes([a, b, c, 0]) as usize;
    if check != head_check(&[kind, a, b, c]) || len > MAX_RECORD_BYTES {
        return Err(Malformed::new("a record's length fails its check"));
    }
    let (Some(body), Some(crc)) = (rest.split_off(..len), rest.split_off(..4)) else {
        return Ok(None);
    };
    if crc != crc32fast::hash(body).to_le_bytes() {
        return Err(Malformed::new("a record fails its checksum"));
    }
    *bytes = rest;
    let known = [Kind::Header, Kind::Chunk, Kind::Result, Kind::Signature]
        .into_iter()
        .find(|&k| k as u8 == kind);
    Ok(Some((known.unwrap_or(Kind::Other), body)))
}
