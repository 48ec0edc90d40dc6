//! What the logic knows of the network: peers, and a way to send them packets.

use std::fmt;

use crate::datagrams::Address;

/// Where a packet came from or goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peer {
    /// Over UDP.
    Datagram(Address),
    /// A TCP stream, by a number that is never used again.
    Stream(u64),
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// Takes a shard's packets. It never blocks: what it cannot send it drops, and the link recovers.
pub trait Network {
    /// Sends one packet.
    fn send(&mut self, to: Peer, packet: &[u8]);
}
