//! A shard's UDP socket, its TCP listener on the same port, and the streams that it has accepted.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::time::Instant;

use bytes::{Bytes, BytesMut};
use tickwarden_proto::limits::{HANDSHAKE_TIMEOUT, MAX_STREAMS_PER_SHARD, STREAM_QUEUE_PACKETS};
use tokio::net::{TcpListener, TcpStream, UdpSocket};
use tokio::sync::mpsc;

use super::stream;
use crate::shard::{Network, Peer};

/// A free UDP port can be a taken TCP port, so a few are tried.
const PORT_ATTEMPTS: usize = 20;

pub(super) struct Sockets {
    pub(super) udp: UdpSocket,
    pub(super) tcp: TcpListener,
    streams: HashMap<u64, Stream>,
    streams_accepted: u64,
}

struct Stream {
    /// Dropping this ends the stream's task, once it has written what is queued.
    outgoing: mpsc::Sender<Bytes>,
    /// When it was accepted, or last carried an authentic packet.
    useful_at: Instant,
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
        Ok(Self { udp, tcp, streams: HashMap::new(), streams_accepted: 0 })
    }

    pub(super) fn add_stream(
        &mut self,
        socket: TcpStream,
        incoming: mpsc::Sender<(u64, BytesMut)>,
    ) {
        if self.streams.len() < MAX_STREAMS_PER_SHARD {
            self.streams_accepted += 1;
            let (outgoing, queue) = mpsc::channel(STREAM_QUEUE_PACKETS);
            tokio::spawn(stream::carry(self.streams_accepted, socket, incoming, queue));
            self.streams
                .insert(self.streams_accepted, Stream { outgoing, useful_at: Instant::now() });
        }
    }

    pub(super) fn keep_stream(&mut self, id: u64) {
        self.streams.entry(id).and_modify(|stream| stream.useful_at = Instant::now());
    }

    pub(super) fn close_stream(&mut self, id: u64) {
        self.streams.remove(&id);
    }

    pub(super) fn close_idle_streams(&mut self) {
        self.streams
            .retain(|_, s| !s.outgoing.is_closed() && s.useful_at.elapsed() < HANDSHAKE_TIMEOUT);
    }
}

impl Network for Sockets {
    fn send(&mut self, to: Peer, packet: &[u8]) {
        match to {
            Peer::Datagram(address) => drop(self.udp.try_send_to(packet, address)),
            Peer::Stream(id) => {
                if let Some(slot) =
                    self.streams.get(&id).and_then(|s| s.outgoing.try_reserve().ok())
                {
                    slot.send(Bytes::copy_from_slice(packet));
                }
            }
        }
    }
}
