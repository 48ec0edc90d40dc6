use std::collections::VecDeque;
use std::io;

use tickwarden_proto::{Message, wire};

use super::{Spool, SpoolStatus};

/// A spool in memory, for a simulated server. To simulate a restart on the same data folder, give
/// it to the next uplink.
#[derive(Clone, Debug)]
pub struct MemorySpool {
    /// It takes no batch that would bring it past this size. Set it to 0 to simulate a full disk.
    pub most_bytes: u64,
    batches: VecDeque<wire::Batch>,
    bytes: u64,
    lost: u64,
}

impl MemorySpool {
    /// An empty spool.
    pub fn new(most_bytes: u64) -> Self {
        Self { most_bytes, batches: VecDeque::new(), bytes: 0, lost: 0 }
    }
}

impl Spool for MemorySpool {
    fn push(&mut self, batch: &wire::Batch) -> io::Result<()> {
        let bytes = self.bytes + batch.encoded_len() as u64;
        if bytes > self.most_bytes {
            return Err(io::Error::other(format!("it has reached {} bytes", self.most_bytes)));
        }
        self.bytes = bytes;
        self.batches.push_back(batch.clone());
        Ok(())
    }

    fn front(&mut self) -> io::Result<Option<wire::Batch>> {
        Ok(self.batches.front().cloned())
    }

    fn pop(&mut self) {
        self.bytes -= self.batches.pop_front().map_or(0, |batch| batch.encoded_len() as u64);
    }

    fn set_aside(&mut self, _why: &str) {
        self.lost += u64::from(!self.batches.is_empty());
        self.pop();
    }

    fn status(&self) -> SpoolStatus {
        SpoolStatus { batches: self.batches.len(), bytes: self.bytes, lost: self.lost }
    }
}
