//! `recvmmsg` and `sendmmsg`.

use std::array;
use std::io::{self, IoSlice, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::os::fd::AsRawFd;

use nix::cmsg_space;
use nix::libc::{in_addr, in_pktinfo, in6_addr, in6_pktinfo};
use nix::sys::socket::{
    ControlMessage, ControlMessageOwned, MsgFlags, MultiHeaders, SockaddrStorage, recvmmsg,
    sendmmsg, setsockopt, sockopt,
};

use super::{Address, BATCH, Calls, Slot};

type Headers = MultiHeaders<SockaddrStorage>;

/// A set of headers has a fixed space for control messages, which a send must fill exactly. So
/// there is one set for each kind of source address.
pub struct Batched {
    plain: Headers,
    with_ipv4: Headers,
    /// Its space is the largest, so reads use it too.
    with_ipv6: Headers,
    addresses: Vec<Option<SockaddrStorage>>,
}

impl Default for Batched {
    fn default() -> Self {
        Self {
            plain: Headers::preallocate(BATCH, None),
            with_ipv4: Headers::preallocate(BATCH, Some(cmsg_space!(in_pktinfo))),
            with_ipv6: Headers::preallocate(BATCH, Some(cmsg_space!(in6_pktinfo))),
            addresses: Vec::with_capacity(BATCH),
        }
    }
}

/// Has the system say, with each datagram, which of its addresses was called.
pub(super) fn report_local_addresses(socket: &UdpSocket, bound: SocketAddr) -> io::Result<()> {
    match bound {
        SocketAddr::V4(_) => Ok(setsockopt(socket, sockopt::Ipv4PacketInfo, &true)?),
        SocketAddr::V6(_) => Ok(setsockopt(socket, sockopt::Ipv6RecvPacketInfo, &true)?),
    }
}

fn local_address(message: ControlMessageOwned) -> Option<IpAddr> {
    match message {
        ControlMessageOwned::Ipv4PacketInfo(info) => {
            Some(Ipv4Addr::from(info.ipi_spec_dst.s_addr.to_ne_bytes()).into())
        }
        ControlMessageOwned::Ipv6PacketInfo(info) => Some(info.ipi6_addr.s6_addr.into()),
        _ => None,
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
        let Ok(messages) = recvmmsg(socket, &mut self.with_ipv6, buffers, MsgFlags::empty(), None)
        else {
            return 0;
        };
        let (mut heads, mut count) = ([(None, 0); BATCH], 0);
        for (head, message) in heads.iter_mut().zip(messages) {
            let local = message.cmsgs().ok().and_then(|mut all| all.find_map(local_address));
            let remote = message.address.as_ref().and_then(socket_address);
            *head = (remote.map(|remote| Address { remote, local }), message.bytes);
            count += 1;
        }
        for (slot, (peer, len)) in slots.iter_mut().zip(&heads[..count]) {
            (slot.peer, slot.len) = peer.map_or((slot.peer, 0), |peer| (peer, *len));
        }
        count
    }

    fn send(&mut self, socket: &UdpSocket, slots: &[Slot]) -> io::Result<usize> {
        // One call has one source address.
        let Some(slots) = slots.chunk_by(|one, next| one.peer.local == next.peer.local).next()
        else {
            return Ok(0);
        };
        let mut packets = slots.iter().map(|slot| &slot.bytes[..slot.len]);
        let buffers: [_; BATCH] =
            array::from_fn(|_| [IoSlice::new(packets.next().unwrap_or_default())]);
        self.addresses.clear();
        self.addresses.extend(slots.iter().map(|slot| Some(slot.peer.remote.into())));
        let (socket, addresses) = (socket.as_raw_fd(), &self.addresses);
        let send = |headers: &mut Headers, source: Option<ControlMessage<'_>>| {
            let flags = MsgFlags::empty();
            Ok(sendmmsg(socket, headers, &buffers, addresses, source.as_slice(), flags)?.count())
        };
        match slots[0].peer.local {
            None => send(&mut self.plain, None),
            Some(IpAddr::V4(ip)) => {
                let ipi_spec_dst = in_addr { s_addr: u32::from_ne_bytes(ip.octets()) };
                let info =
                    in_pktinfo { ipi_ifindex: 0, ipi_spec_dst, ipi_addr: in_addr { s_addr: 0 } };
                send(&mut self.with_ipv4, Some(ControlMessage::Ipv4PacketInfo(&info)))
            }
            Some(IpAddr::V6(ip)) => {
                let info =
                    in6_pktinfo { ipi6_addr: in6_addr { s6_addr: ip.octets() }, ipi6_ifindex: 0 };
                send(&mut self.with_ipv6, Some(ControlMessage::Ipv6PacketInfo(&info)))
            }
        }
    }
}
