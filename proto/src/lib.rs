//! Tickwarden's formats: wire messages, the log encoding, tickets and the replay file, with the
//! system's limits. It is the only place where a log becomes a game's frames.
//!
//! It knows no game, socket or file. This crate is internal, and its API may change at any time.

pub mod borrowed;
mod dev_version;
mod digest;
mod header;
mod ids;
pub mod input;
mod inventory;
pub mod limits;
pub mod log;
mod log_key;
pub mod offline;
pub mod replay;
mod sample;
mod seat_set;
mod secret;
mod signing;
pub mod state_parts;
mod text;
mod ticket;

/// The messages in `schema/`.
#[allow(missing_docs)]
pub mod wire {
    include!(concat!(env!("OUT_DIR"), "/tickwarden.v1.rs"));
}

pub use dev_version::{dev_version, is_dev_version, may_play};
pub use digest::{sha256, sha256_of_stream};
pub use header::{Header, Roster};
pub use ids::{AssetId, Epoch, RoomId};
pub use inventory::Inventory;
pub use log_key::{FrameTag, LogDigest, LogKey, NO_CHECK_INS};
pub use prost::Message;
pub use seat_set::SeatSet;
pub use secret::{Secret, random_bytes};
pub use signing::{Proof, PublicKey, SigningKey};
pub use text::{breaks_layout, is_chat, is_invisible};
pub use ticket::{SpectatorTicket, Ticket, TicketError};
pub use tickwarden_sim_core::{
    EndCause, Entry, ForfeitCause, FrameNo, Seat, SeatSetup, StateHash, Team,
};

/// Says what is wrong with some bytes or a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub String);

impl Malformed {
    /// An error that says `what` is wrong.
    pub fn new(what: impl ToString) -> Self {
        Self(what.to_string())
    }
}
