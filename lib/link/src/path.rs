use ring::hmac::{self, HMAC_SHA256};

use crate::connection::PROBE_PACKET_BYTES;
use crate::{Connection, Received};

/// Where a connection's peer is. When its packets start to come from another address, that
/// address gets only probes, and no more bytes than it sent, until it has answered one.
pub struct Path<A> {
    address: A,
    candidate: Option<Candidate<A>>,
    /// Makes probes that even the peer, who has the connection's keys, cannot guess.
    key: [u8; 16],
    candidates: u64,
}

struct Candidate<A> {
    address: A,
    probe: u64,
    credit: usize,
}

impl<A: Copy + Eq> Path<A> {
    pub(crate) fn new(address: A, key: [u8; 16]) -> Self {
        Self { address, candidate: None, key, candidates: 0 }
    }

    /// The address that last proved itself.
    pub fn address(&self) -> A {
        self.address
    }

    /// Notes that `connection` accepted a packet from `from`. Returns true if `packet` now holds a
    /// probe to send there.
    pub fn observe(
        &mut self,
        from: A,
        received: Received,
        connection: &mut Connection,
        packet: &mut Vec<u8>,
    ) -> bool {
        if from == self.address || !received.is_newest {
            return false;
        }
        let mut candidate = match self.candidate.take() {
            Some(candidate) if candidate.address == from => candidate,
            _ => Candidate { address: from, probe: self.next_probe(), credit: 0 },
        };
        if received.probe_reply == Some(candidate.probe) {
            self.address = from;
            return false;
        }
        candidate.credit += received.bytes;
        let sent =
            candidate.credit >= PROBE_PACKET_BYTES && connection.probe(candidate.probe, packet);
        if sent {
            candidate.credit = 0;
        }
        self.candidate = Some(candidate);
        sent
    }

    fn next_probe(&mut self) -> u64 {
        self.candidates += 1;
        let tag =
            hmac::sign(&hmac::Key::new(HMAC_SHA256, &self.key), &self.candidates.to_le_bytes());
        u64::from_le_bytes(std::array::from_fn(|at| tag.as_ref()[at]))
    }
}
