//! One player's own UDP socket, as a real player has one.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::SystemTime;

use anyhow::{Context, Result};
use mio::net::UdpSocket;

use crate::system;

pub(super) struct Socket(pub(super) UdpSocket);

impl Socket {
    pub(super) fn to(server: SocketAddr) -> Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0).into());
        let socket = socket.context("cannot open a socket for each player")?;
        socket.connect(server)?;
        system::note_arrivals(&socket)?;
        Ok(Self(socket))
    }

    /// The next datagram's length, and when the kernel got it: a load that is slow to read it does
    /// not make the server look late.
    pub(super) fn receive(&self, buffer: &mut [u8]) -> Result<Option<(usize, SystemTime)>> {
        match system::receive(&self.0, buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            read => read.map(Some).context("a player cannot hear the server"),
        }
    }

    pub(super) fn send(&self, packet: &[u8]) -> Result<()> {
        self.0.send(packet).map(drop).context("a player cannot reach the server")
    }
}
