//! A shard's UDP socket, its TCP listener on the same port, and the streams that it has accepted.

use std::io;
use std::net::SocketAddr;

use tokio::net::{TcpListener, UdpSocket};

use super::streams::Streams;
use crate::shard::{Network, Peer};

/// A free UDP port can be a taken TCP port, so a few are tried.
const PORT_ATTEMPTS: usize = 20;

pub(crate) struct Sockets {
    pub(super) udp: UdpSocket,
    pub(super) tcp: TcpListener,
    pub(super) streams: Streams,
}

impl Sockets {
    pub(super) async fn bind(address: SocketAddr) -> io::Result<Self> {
        let mut result = Self::bind_once(address).await;
        for _ in 1..PORT_ATTEMPTS {
            if result.is_err() && address.port() == 0 {
                result = Self::bind_once(address).await;
            }
        }
        result.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
        })
    }

    async fn bind_once(address: SocketAddr) -> io::Result<Self> {
        let udp = UdpSocket::bind(address).await?;
        let tcp = TcpListener::bind(udp.local_addr()?).await?;
        udp.writable().await?;
        Ok(Self { udp, tcp, streams: Streams::default() })
    }
}

impl Network for Sockets {
    fn send(&mut self, to: Peer, packet: &[u8]) {
        match to {
            Peer::Datagram(address) => drop(self.udp.try_send_to(packet, address)),
            Peer::Stream(id) => self.streams.send(id, packet),
        }
    }
}
