//! The battle server: it orders commands into frames on its own clock, records them, compares the
//! clients' hashes, and sends it all to the center.
//!
//! From the inside out: a `room` is one match's rules; an `endpoint` joins a room to its
//! connections; a `shard` holds one core's endpoints. The `offer_poller` gets rooms from the
//! center, and the `uplink` sends it their logs, by way of a `spool` when it is down. All of that
//! is [`logic`] with no I/O. `net` gives a shard its sockets and clock, and `drivers` does the same
//! for the poller and the uplink. A `room_log` keeps its older pages on disk.
//!
//! For a streamed match it also runs the `game`, through the ABI alone, and sends each seat its views.
//!
//! It knows no game: commands, hashes and views are opaque bytes. This crate is internal, and its API may
//! change at any time.

mod call_error;
pub mod datagrams;
mod drivers;
mod dropped;
mod endpoint;
mod game;
mod link;
mod metrics;
mod monitor;
mod net;
mod offer_poller;
mod room;
mod room_log;
mod server;
mod shard;
mod spool;
mod transport;
mod uplink;
mod view_lane;

pub use dropped::{Dropped, Flaw};
pub use monitor::Monitor;
pub use server::{BattleServer, Config};

/// A battle server without its threads, sockets, disk and clock, to run it in a simulation.
///
/// One server is one or more [`Shard`](logic::Shard)s, an [`Uplink`](logic::Uplink) and an
/// [`OfferPoller`](logic::OfferPoller) that share a server id, and perhaps a
/// [`MemorySpool`](logic::MemorySpool). Each of the first three says which calls it needs, and in
/// what order. They never call each other, so the driver chooses how they interleave, and the same
/// calls at the same times always give the same outputs.
///
/// To simulate a crash, drop all but the spool. A restart takes that spool and a new server id.
pub mod logic {
    pub use crate::call_error::CallError;
    pub use crate::game::{
        GameFailure, GameId, GameNews, GameOrder, GameRunner, GameSpec, GameWork,
    };
    pub use crate::metrics::Metrics;
    pub use crate::offer_poller::{Input as PollerInput, OfferPoller, Output as PollerOutput};
    pub use crate::shard::{
        PacketSource, Shard, ShardCommand, ShardQuery, ShardReply, ShardReport,
    };
    pub use crate::spool::{MemorySpool, Spool, SpoolReply, SpoolRequest, SpoolStatus};
    pub use crate::transport::{Network, Peer};
    pub use crate::uplink::{Input as UplinkInput, Output as UplinkOutput, Uplink};
}
