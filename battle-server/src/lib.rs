//! The battle server: it orders commands into frames on its own clock, records them, compares the
//! clients' hashes, and sends it all to the center.
//!
//! From the inside out: a `room` is one match's rules; a `host` joins a room to its connections; a
//! `shard` holds one core's hosts. None of these does I/O. `net` gives a shard its sockets and
//! clock, and `intake` and `uplink` talk to the center, with a `spool` for when it is down.
//!
//! It knows no game: commands and hashes are opaque bytes. This crate is internal, and its API may
//! change at any time.

mod block_log;
pub mod datagrams;
mod drop_log;
mod dropped;
mod figures;
mod host;
mod intake;
mod link;
mod monitor;
mod net;
mod room;
mod server;
mod shard;
mod spool;
mod uplink;

pub use dropped::{Dropped, Flaw};
pub use monitor::Monitor;
pub use server::{BattleServer, Config};

/// A battle server's logic without its sockets and clock, to run matches in memory.
pub mod logic {
    pub use crate::shard::{Heard, Network, News, Peer, Shard};
}
