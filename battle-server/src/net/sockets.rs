//! A shard's UDP socket, its TCP listener on the same port, and the streams that it has accepted.

use std::io;
use std::net::{SocketAddr, UdpSocket};

use tokio::net::TcpListener;

use super::streams::Streams;
use super::udp::Udp;
use crate::datagrams;
use crate::transport::{Network, Peer};

/// A free UDP port can be a taken TCP port, so a few are tried.
const PORT_ATTEMPTS: usize = 20;

pub(super) struct Sockets {
    pub(super) udp: Udp,
    pub(super) tcp: TcpListener,
    pub(super) streams: Streams,
}

/// Both kinds of socket on one port.
pub(super) async fn bind(address: SocketAddr) -> io::Result<(UdpSocket, TcpListener)> {
    let mut result = bind_once(address).await;
    for _ in 1..PORT_ATTEMPTS {
        if result.is_err() && address.port() == 0 {
            result = bind_once(address).await;
        }
    }
    result.map_err(|error| {
        io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
    })
}

async fn bind_once(address: SocketAddr) -> io::Result<(UdpSocket, TcpListener)> {
    let udp = datagrams::bind(address)?;
    let tcp = TcpListener::bind(udp.local_addr()?).await?;
    Ok((udp, tcp))
}

impl Sockets {
    pub(super) fn new(udp: UdpSocket, tcp: TcpListener) -> Self {
        Self { udp: Udp::new(udp), tcp, streams: Streams::default() }
    }
}

impl Network for Sockets {
    fn send(&mut self, to: Peer, packet: &[u8]) {
        match to {
            Peer::Datagram(address) => self.udp.write(address, packet),
            Peer::Stream(id) => self.streams.send(id, packet),
        }
    }
}
