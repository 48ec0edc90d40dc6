//! What the live log keeps of a room's last chunk, so that its match need not be written for each.

use tickwarden_service::Result;
use tickwarden_store::{LogId, LogPosition, Transaction};

use crate::matches::Head;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub(crate) last_frame: u32,
    pub(crate) questions: u32,
    pub(crate) forfeited_seats: u32,
    /// The connected seats whose clients do not check in: all, if the server does not say.
    pub(crate) old_client_seats: u32,
    /// The length of the log, or 0 if the server does not say.
    pub(crate) log_bytes: u32,
}

impl Marks {
    /// Nothing until this server has delivered a chunk of the log.
    pub(crate) fn of(tx: &Transaction<'_>, server_id: &str, log: &LogId) -> Result<Option<Self>> {
        Ok(tx.log_position(server_id, log)?.map(Self::at))
    }

    pub(super) fn at(position: LogPosition) -> Self {
        let [last_frame, questions, forfeited_seats, old_client_seats, log_bytes] = position.marks;
        Self { last_frame, questions, forfeited_seats, old_client_seats, log_bytes }
    }

    /// Of a log that ends at `head`.
    pub(super) fn position(self, head: Head) -> LogPosition {
        let Self { questions, forfeited_seats, old_client_seats, log_bytes, .. } = self;
        let marks = [head.last_frame, questions, forfeited_seats, old_client_seats, log_bytes];
        LogPosition { epoch: head.epoch, entries: head.chunks, marks }
    }
}

pub(crate) fn head_at(position: LogPosition) -> Head {
    let last_frame = Marks::at(position).last_frame;
    Head { epoch: position.epoch, chunks: position.entries, last_frame }
}
