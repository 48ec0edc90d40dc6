//! A system call for each datagram, which works everywhere. The system chooses the source
//! address of each reply.

use std::io::{self, ErrorKind};
use std::net::UdpSocket;

use super::{Calls, Slot};

#[derive(Default)]
#[cfg_attr(target_os = "linux", expect(unreachable_pub))]
pub struct OneByOne;

impl Calls for OneByOne {
    fn receive(&mut self, socket: &UdpSocket, slots: &mut [Slot]) -> usize {
        let fill = |slot: &mut Slot| match socket.recv_from(&mut slot.bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => None,
            // Windows fails a read for a datagram that is too long, or for a peer that has gone.
            read => Some((slot.len, slot.peer.remote) = read.unwrap_or((0, slot.peer.remote))),
        };
        slots.iter_mut().map_while(fill).count()
    }

    fn send(&mut self, socket: &UdpSocket, slots: &[Slot]) -> io::Result<usize> {
        let Some(first) = slots.first() else { return Ok(0) };
        socket.send_to(&first.bytes[..first.len], first.peer.remote).map(|_| 1)
    }
}
