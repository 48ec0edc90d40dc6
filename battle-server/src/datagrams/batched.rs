//! `recvmmsg` and `sendmmsg`.

use std::array;
use std::io::{self, IoSlice, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::os::fd::AsRawFd;

use nix::sys::socket::{MsgFlags, MultiHeaders, SockaddrStorage, recvmmsg, sendmmsg};

use super::{BATCH, Calls, Slot};

pub struct Batched {
    headers: MultiHeaders<SockaddrStorage>,
    addresses: Vec<Option<SockaddrStorage>>,
}

impl Default for Batched {
    fn default() -> Self {
        let addresses = Vec::with_capacity(BATCH);
        Self { headers: MultiHeaders::preallocate(BATCH, None), addresses }
    }
}

fn socket_address(address: &SockaddrStorage) -> Option<SocketAddr> {
    let v4 = address.as_sockaddr_in().map(|&v4| v4.into());
    v4.or_else(|| address.as_sockaddr_in6().map(|&v6| v6.into()))
}

impl Calls for Batched {
    fn receive(&mut self, socket: &UdpSocket, slots: &mut [Slot]) -> usize {
        let (wanted, mut places) = (slots.len(), slots.iter_mut().map(|slot| &mut slot.bytes[..]));
        let mut buffers: [_; BATCH] =
            array::from_fn(|_| [IoSliceMut::new(places.next().unwrap_or_default())]);
        let (socket, buffers) = (socket.as_raw_fd(), &mut buffers[..wanted]);
        let Ok(messages) = recvmmsg(socket, &mut self.headers, buffers, MsgFlags::empty(), None)
        else {
            return 0;
        };
        let (mut heads, mut count) = ([(None, 0); BATCH], 0);
        for (head, message) in heads.iter_mut().zip(messages) {
            *head = (message.address.as_ref().and_then(socket_address), message.bytes);
            count += 1;
        }
        for (slot, (peer, len)) in slots.iter_mut().zip(&heads[..count]) {
            (slot.peer, slot.len) = peer.map_or((slot.peer, 0), |peer| (peer, *len));
        }
        count
    }

    fn send(&mut self, socket: &UdpSocket, slots: &[Slot]) -> io::Result<usize> {
        let mut packets = slots.iter().map(|slot| &slot.bytes[..slot.len]);
        let buffers: [_; BATCH] =
            array::from_fn(|_| [IoSlice::new(packets.next().unwrap_or_default())]);
        self.addresses.clear();
        self.addresses.extend(slots.iter().map(|slot| Some(slot.peer.into())));
        let (socket, addresses) = (socket.as_raw_fd(), &self.addresses);
        Ok(sendmmsg(socket, &mut self.headers, &buffers, addresses, [], MsgFlags::empty())?.count())
    }
}
