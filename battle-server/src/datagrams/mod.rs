//! UDP in batches: on Linux, one system call reads or sends many datagrams.

#[cfg(target_os = "linux")]
mod batched;
#[cfg(any(test, not(target_os = "linux")))]
mod one_by_one;

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr, UdpSocket};

use socket2::SockRef;
use tickwarden_proto::limits::{MAX_PACKET_BYTES, SOCKET_BUFFER_BYTES};

#[cfg(target_os = "linux")]
use batched::Batched as Best;
#[cfg(not(target_os = "linux"))]
use one_by_one::OneByOne as Best;

/// Datagrams in one system call. Past this, the call's own cost no longer shows.
const BATCH: usize = 32;

/// Where a datagram came from, which is also where the reply goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// The other end.
    pub remote: SocketAddr,
    /// Which of this host's addresses it called, if the socket is bound to all of them. A client
    /// ignores a reply that comes from any other.
    pub local: Option<IpAddr>,
}

impl From<SocketAddr> for Address {
    fn from(remote: SocketAddr) -> Self {
        Self { remote, local: None }
    }
}

/// One datagram's place in a batch.
#[derive(Clone)]
pub struct Slot {
    peer: Address,
    len: usize,
    /// One byte more than any legal packet, so that an oversized one shows as such.
    bytes: [u8; MAX_PACKET_BYTES + 1],
}

/// The system calls. Neither waits, and neither is given more than `BATCH` slots.
pub trait Calls: Default {
    /// Fills the first slots, and says how many.
    fn receive(&mut self, socket: &UdpSocket, slots: &mut [Slot]) -> usize;

    /// Sends the first slots, and says how many.
    ///
    /// # Errors
    /// Not even the first could be sent.
    fn send(&mut self, socket: &UdpSocket, slots: &[Slot]) -> io::Result<usize>;
}

/// A socket that never waits, with room for a burst.
///
/// # Errors
/// The address cannot be had.
pub fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind(address)?;
    socket.set_nonblocking(true)?;
    #[cfg(target_os = "linux")]
    if address.ip().is_unspecified() {
        batched::report_local_addresses(&socket, address)?;
    }
    // Some systems refuse what is over their limit, and then their default will do.
    let _ = SockRef::from(&socket).set_recv_buffer_size(SOCKET_BUFFER_BYTES);
    let _ = SockRef::from(&socket).set_send_buffer_size(SOCKET_BUFFER_BYTES);
    Ok(socket)
}

fn empty_slots() -> Box<[Slot]> {
    let peer = SocketAddr::from(([0; 4], 0)).into();
    vec![Slot { peer, len: 0, bytes: [0; MAX_PACKET_BYTES + 1] }; BATCH].into()
}

/// Reads datagrams.
pub struct Reader<C = Best> {
    calls: C,
    slots: Box<[Slot]>,
    count: usize,
}

impl<C: Calls> Default for Reader<C> {
    fn default() -> Self {
        Self { calls: C::default(), slots: empty_slots(), count: 0 }
    }
}

impl<C: Calls> Reader<C> {
    /// One batch of those that have arrived, each with its sender.
    pub fn read<'a>(
        &'a mut self,
        socket: &UdpSocket,
    ) -> impl ExactSizeIterator<Item = (Address, &'a mut [u8])> + use<'a, C> {
        self.count = self.calls.receive(socket, &mut self.slots);
        self.batch()
    }

    /// The last batch again.
    pub fn batch(&mut self) -> impl ExactSizeIterator<Item = (Address, &mut [u8])> + use<'_, C> {
        self.slots[..self.count].iter_mut().map(|slot| (slot.peer, &mut slot.bytes[..slot.len]))
    }

    /// Whether the last batch was full, so that more may be waiting.
    pub fn has_more(&self) -> bool {
        self.count == BATCH
    }
}

/// Sends datagrams. What the system will not take is dropped, as the network might drop it.
pub struct Writer<C = Best> {
    calls: C,
    slots: Box<[Slot]>,
    queued: usize,
}

impl<C: Calls> Default for Writer<C> {
    fn default() -> Self {
        Self { calls: C::default(), slots: empty_slots(), queued: 0 }
    }
}

impl<C: Calls> Writer<C> {
    /// Queues a packet until the batch is full or is [flushed](Self::flush).
    pub fn write(&mut self, socket: &UdpSocket, to: Address, packet: &[u8]) {
        let slot = &mut self.slots[self.queued];
        let Some(bytes) = slot.bytes.get_mut(..packet.len()) else { return };
        bytes.copy_from_slice(packet);
        (slot.peer, slot.len) = (to, packet.len());
        self.queued += 1;
        if self.queued == BATCH {
            self.flush(socket);
        }
    }

    /// Sends what is queued.
    pub fn flush(&mut self, socket: &UdpSocket) {
        let mut left = &self.slots[..std::mem::take(&mut self.queued)];
        while !left.is_empty() {
            left = match self.calls.send(socket, left) {
                Ok(sent) => &left[sent.max(1)..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                // One address that cannot be reached must not cost the others their packets.
                Err(_) => &left[1..],
            };
        }
    }
}

#[cfg(test)]
mod tests;
