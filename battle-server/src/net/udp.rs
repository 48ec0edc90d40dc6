//! A shard's UDP socket, and when to read it.
//!
//! A wake-up costs more than a packet does. So a quiet socket wakes its shard for each packet, and
//! a busy one is taken out of the system's sight and read at short intervals.

use std::io::ErrorKind;
use std::net::UdpSocket;
use std::time::Duration;

use tokio::io::Interest;

use crate::datagrams::{Address, Reader, Writer};

/// How often a busy socket is read. The timer rounds this up to its next millisecond.
pub(super) const POLL_INTERVAL: Duration = Duration::from_micros(500);
/// From this many datagrams a second, reading at intervals is the fewer wake-ups.
const BUSY_RATE: usize = 1000;

pub(super) struct Udp {
    socket: UdpSocket,
    writer: Writer,
    /// The same socket as the runtime watches it, while it is quiet.
    watched: Option<tokio::net::UdpSocket>,
    /// Since the last review.
    datagrams: usize,
}

impl Udp {
    pub(super) fn new(socket: UdpSocket) -> Self {
        Self { socket, writer: Writer::default(), watched: None, datagrams: 0 }
    }

    pub(super) fn is_polled(&self) -> bool {
        self.watched.is_none()
    }

    /// Chooses how it is read from now on. This is to be called once a second.
    pub(super) fn review(&mut self) {
        if std::mem::take(&mut self.datagrams) >= BUSY_RATE {
            self.watched = None;
        } else if self.watched.is_none() {
            // With no file handle to spare, it is polled a while longer.
            self.watched = self.socket.try_clone().and_then(tokio::net::UdpSocket::from_std).ok();
        }
    }

    /// Returns when something has come to a quiet socket. For a busy one it never does.
    pub(super) async fn arrival(&self) {
        match &self.watched {
            Some(watched) => drop(watched.readable().await),
            None => std::future::pending().await,
        }
    }

    /// Gives `reader` one batch of what has arrived.
    pub(super) fn read(&mut self, reader: &mut Reader) {
        // Whatever comes later wakes the shard again, and a full batch is followed up anyway.
        if let Some(watched) = &self.watched {
            let _ =
                watched.try_io(Interest::READABLE, || Err::<(), _>(ErrorKind::WouldBlock.into()));
        }
        self.datagrams += reader.read(&self.socket).len();
    }

    /// It leaves with the next [`Udp::flush`] at the latest.
    pub(super) fn write(&mut self, to: Address, packet: &[u8]) {
        self.writer.write(&self.socket, to, packet);
    }

    pub(super) fn flush(&mut self) {
        self.writer.flush(&self.socket);
    }
}
