//! A queue of the batches that the center has not taken, oldest first.

mod disk;
mod memory;

use std::io;
use std::sync::Arc;

use tickwarden_proto::wire;

pub(crate) use disk::DiskSpool;
pub use memory::MemorySpool;

/// What the uplink wants of its spool.
pub enum SpoolRequest {
    /// See [`Spool::push`].
    Push(Arc<wire::Batch>),
    /// See [`Spool::front`].
    Front,
    /// See [`Spool::pop`].
    Pop,
    /// See [`Spool::set_aside`].
    SetAside(String),
}

/// What came of a [`SpoolRequest`].
pub struct SpoolReply {
    /// It holds a batch only for [`SpoolRequest::Front`].
    pub result: io::Result<Option<wire::Batch>>,
    /// After the request.
    pub status: SpoolStatus,
}

/// How full a spool is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpoolStatus {
    /// How many batches wait.
    pub batches: usize,
    /// The space that they take.
    pub bytes: u64,
    /// How many batches have been set aside since the spool was opened.
    pub lost: u64,
}

/// Storage for batches that outlasts a battle server, so that the next one can deliver them.
pub trait Spool {
    /// Adds a batch at the back.
    ///
    /// # Errors
    /// The spool is full or cannot be written. It does not hold the batch then.
    fn push(&mut self, batch: &wire::Batch) -> io::Result<()>;

    /// The oldest batch. One that is damaged or gone is set aside, so that it holds up no other.
    ///
    /// # Errors
    /// It cannot be read just now.
    fn front(&mut self) -> io::Result<Option<wire::Batch>>;

    /// Removes the oldest batch, which the center has stored.
    fn pop(&mut self);

    /// Removes the oldest batch, which can never be delivered, and counts it as lost.
    fn set_aside(&mut self, why: &str);

    /// How full it is.
    fn status(&self) -> SpoolStatus;

    /// Carries out a request of the uplink.
    fn answer(&mut self, request: SpoolRequest) -> SpoolReply {
        let result = match request {
            SpoolRequest::Push(batch) => self.push(&batch).map(|()| None),
            SpoolRequest::Front => self.front(),
            SpoolRequest::Pop => {
                self.pop();
                Ok(None)
            }
            SpoolRequest::SetAside(why) => {
                self.set_aside(&why);
                Ok(None)
            }
        };
        SpoolReply { result, status: self.status() }
    }
}
