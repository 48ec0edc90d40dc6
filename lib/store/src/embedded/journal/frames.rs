//! The encoding of the journal's files. Each is a sequence of frames, with little-endian numbers:
//!
//! | bytes | |
//! |--:|---|
//! | 8 | a marker, which is random and the same throughout a file |
//! | 8 | the length of the entries |
//! | 8 | how many commits the table has had, once this frame is applied |
//! | 4 | the CRC-32 of those 24 bytes and the entries |
//! | | entries, each a key's length (4), a value's length (4; all ones for a deletion), the key and the value |

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::{Result, StoreError};

const HEAD_BYTES: usize = 28;
const DELETED: u32 = u32::MAX;

pub(super) type Marker = [u8; 8];

/// A frame that is being put together.
pub(in crate::embedded) struct NewFrame(Vec<u8>);

impl Default for NewFrame {
    fn default() -> Self {
        Self(vec![0; HEAD_BYTES])
    }
}

impl NewFrame {
    /// A `value` of `None` deletes the key. No key or value comes near 4 GiB.
    pub(in crate::embedded) fn push(&mut self, key: &[u8], value: Option<&[u8]>) {
        self.0.extend((key.len() as u32).to_le_bytes());
        self.0.extend(value.map_or(DELETED, |value| value.len() as u32).to_le_bytes());
        self.0.extend_from_slice(key);
        self.0.extend_from_slice(value.unwrap_or_default());
    }

    pub(super) fn entry_bytes(&self) -> usize {
        self.0.len() - HEAD_BYTES
    }

    pub(super) fn finish(mut self, marker: Marker, commits: u64) -> Vec<u8> {
        let len = self.entry_bytes() as u64;
        self.0[..24]
            .copy_from_slice([marker, len.to_le_bytes(), commits.to_le_bytes()].as_flattened());
        let crc = checksum(&self.0[..24], &self.0[HEAD_BYTES..]);
        self.0[24..HEAD_BYTES].copy_from_slice(&crc);
        self.0
    }
}

fn checksum(head: &[u8], entries: &[u8]) -> [u8; 4] {
    let mut crc = crc32fast::Hasher::new();
    crc.update(head);
    crc.update(entries);
    crc.finalize().to_le_bytes()
}

/// A frame that was read whole.
pub(super) struct Frame(pub(super) Vec<u8>);

impl Frame {
    /// Each key with its value, or with `None` if it is deleted.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (key_len, after) = rest.split_first_chunk()?;
            let (value_len, after) = after.split_first_chunk()?;
            let (key, after) = after.split_at_checked(u32::from_le_bytes(*key_len) as usize)?;
            let value_len = Some(u32::from_le_bytes(*value_len)).filter(|&len| len != DELETED);
            let (value, after) = after.split_at_checked(value_len.unwrap_or(0) as usize)?;
            rest = after;
            Some((key, value_len.map(|_| value)))
        })
    }
}

/// Reads one file's frames in order.
pub(super) struct Reader {
    file: BufReader<File>,
    path: PathBuf,
    file_bytes: u64,
    pub(super) marker: Marker,
    /// Where the last whole frame ended.
    pub(super) end: u64,
    /// As of that frame.
    pub(super) commits: u64,
}

impl Reader {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => damaged(path, "is missing"),
            _ => error.into(),
        })?;
        let (file_bytes, file) = (file.metadata()?.len(), BufReader::new(file));
        Ok(Self { file, path: path.into(), file_bytes, marker: [0; 8], end: 0, commits: 0 })
    }

    /// Returns `None` at the end of the file, or at a last frame that a power cut has torn. A frame
    /// is synced before the next is written, so a bad frame with another after it is damage.
    pub(super) fn next(&mut self) -> Result<Option<Frame>> {
        match self.read_frame()? {
            None if self.end == 0 || self.has_later_marker()? => Err(self.damage()),
            frame => Ok(frame),
        }
    }

    /// For a file that was synced before it got its name, and so cannot be torn.
    pub(super) fn require_end(&self) -> Result<()> {
        if self.end == self.file_bytes { Ok(()) } else { Err(self.damage()) }
    }

    pub(super) fn damage(&self) -> StoreError {
        damaged(&self.path, &format!("is unreadable from byte {}", self.end))
    }

    fn read_frame(&mut self) -> io::Result<Option<Frame>> {
        let offset = self.end + HEAD_BYTES as u64;
        let Some(left) = self.file_bytes.checked_sub(offset) else { return Ok(None) };
        let (mut head, mut crc) = ([[0; 8]; 3], [0; 4]);
        self.file.read_exact(head.as_flattened_mut())?;
        self.file.read_exact(&mut crc)?;
        let (marker, len) = (head[0], u64::from_le_bytes(head[1]));
        if len > left || (self.end > 0 && marker != self.marker) {
            return Ok(None);
        }
        let mut bytes = vec![0; len as usize];
        self.file.read_exact(&mut bytes)?;
        if checksum(head.as_flattened(), &bytes) != crc {
            return Ok(None);
        }
        (self.marker, self.end, self.commits) = (marker, offset + len, u64::from_le_bytes(head[2]));
        Ok(Some(Frame(bytes)))
    }

    fn has_later_marker(&mut self) -> io::Result<bool> {
        self.file.seek(SeekFrom::Start(self.end + 1))?;
        let (mut window, marker) = (0_u64, u64::from_be_bytes(self.marker));
        for byte in self.file.by_ref().bytes() {
            window = window << 8 | u64::from(byte?);
            if window == marker {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn damaged(path: &Path, how: &str) -> StoreError {
    StoreError::Damaged(format!(
        "{} {how}. Restore a backup, or move `index` away to have it rebuilt from the replays",
        path.display()
    ))
}
