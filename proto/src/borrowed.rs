//! The two messages that come with every frame, read with no allocation.
//!
//! Each reader knows only the plain encoding that clients write. For any other it gives nothing,
//! and the message is left to the general decoder.

use prost::decode_length_delimiter;

use crate::{log, wire};

/// The keys of fields: the number, and then 0 for a varint or 2 for a length and that many bytes.
const BYTES_2: u8 = 2 << 3 | 2;
const REPORT_HASH: u8 = 3 << 3 | 2;

/// A [`wire::Command`] whose payload stays where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Command<'a> {
    pub number: u32,
    pub payload: &'a [u8],
    pub frames_held: u32,
    pub last_frame: u32,
    pub aimed_at: u32,
}

/// The same for a [`wire::FrameHash`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct FrameHash<'a> {
    pub frame: u32,
    pub hash: &'a [u8],
}

/// Both have bytes as field 2, and numbers as the others: 1, 3, 4 and 5.
fn read_fields(mut message: &[u8]) -> Option<(&[u8], [u32; 4])> {
    let (mut bytes, mut numbers) = (&[][..], [0; 4]);
    while let Some(&key) = message.split_off_first() {
        if key == BYTES_2 {
            bytes = log::take_delimited(&mut message).ok()??;
        } else {
            let at = [1, 3, 4, 5].iter().position(|field| key == field << 3)?;
            numbers[at] = decode_length_delimiter(&mut message).ok()?.try_into().ok()?;
        }
    }
    Some((bytes, numbers))
}

impl<'a> Command<'a> {
    /// The command that is encoded in `message`.
    pub fn read(message: &'a [u8]) -> Option<Self> {
        let (payload, [number, frames_held, last_frame, aimed_at]) = read_fields(message)?;
        Some(Self { number, payload, frames_held, last_frame, aimed_at })
    }
}

impl<'a> FrameHash<'a> {
    /// The hash in an encoded [`wire::Report`], if that is what it reports.
    pub fn read(report: &'a [u8]) -> Option<Self> {
        let mut rest = report.strip_prefix(&[REPORT_HASH])?;
        let message = log::take_delimited(&mut rest).ok()?.filter(|_| rest.is_empty())?;
        read_fields(message).map(|(hash, [frame, ..])| Self { frame, hash })
    }
}

impl<'a> From<&'a wire::Command> for Command<'a> {
    fn from(command: &'a wire::Command) -> Self {
        let wire::Command { number, ref payload, frames_held, last_frame, aimed_at } = *command;
        Self { number, payload, frames_held, last_frame, aimed_at }
    }
}

impl<'a> From<&'a wire::FrameHash> for FrameHash<'a> {
    fn from(report: &'a wire::FrameHash) -> Self {
        Self { frame: report.frame, hash: &report.hash }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Message;

    /// The bytes as they are, cut at each length, and with each byte changed to each other.
    fn variants(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        let changed =
            move |at| (0..=255).map(move |to| [&bytes[..at], &[to], &bytes[at + 1..]].concat());
        (0..=bytes.len()).map(|len| bytes[..len].to_vec()).chain((0..bytes.len()).flat_map(changed))
    }

    #[test]
    fn a_command_is_read_as_the_general_decoder_reads_it_or_not_at_all() {
        let command = wire::Command {
            number: u32::MAX,
            payload: vec![8, 1, 18, 0],
            frames_held: 300,
            last_frame: 7,
            aimed_at: 305,
        };
        let bytes = command.encode_to_vec();
        assert_eq!(Command::read(&bytes), Some((&command).into()));
        for bytes in variants(&bytes) {
            if let Some(read) = Command::read(&bytes) {
                assert_eq!(read, (&wire::Command::decode(&bytes[..]).unwrap()).into());
            }
        }
    }

    #[test]
    fn so_is_a_hash() {
        let hash = wire::FrameHash { frame: 70_000, hash: [24, 1].repeat(8) };
        let bytes = wire::Report { kind: Some(wire::report::Kind::Hash(hash.clone())), number: 0 }
            .encode_to_vec();
        assert_eq!(FrameHash::read(&bytes), Some((&hash).into()));
        for bytes in variants(&bytes) {
            if let Some(read) = FrameHash::read(&bytes) {
                let general = wire::Report::decode(&bytes[..]).unwrap().kind;
                assert!(
                    matches!(&general, Some(wire::report::Kind::Hash(it)) if read == it.into())
                );
            }
        }
    }
}
