//! Packets as the messages of a WebSocket that never blocks.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;

use bytes::Bytes;
use tickwarden_link::websocket_config;
use tungstenite::client::client_with_config;
use tungstenite::handshake::client::Response;
use tungstenite::handshake::{HandshakeError, MidHandshake};
use tungstenite::{ClientHandshake, Error, Message};

use crate::tcp::TcpStream;

type Open = tungstenite::WebSocket<TcpStream>;

pub(crate) enum WebSocket {
    /// With the last packet that was sent meanwhile, which is a hello.
    Opening(MidHandshake<ClientHandshake<TcpStream>>, Option<Bytes>),
    Open(Open),
    Failed,
}

/// Turns "not now" into nothing. A packet that finds the queue full is dropped.
fn if_ready<T>(result: Result<T, Error>) -> io::Result<Option<T>> {
    match result {
        Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        Err(Error::WriteBufferFull(_)) => Ok(None),
        _ => result.map(Some).map_err(io::Error::other),
    }
}

impl WebSocket {
    pub(crate) fn open(stream: TcpStream, server: SocketAddr) -> io::Result<Self> {
        let (url, config) = (format!("ws://{server}/"), Some(websocket_config()));
        Self::after(client_with_config(url, stream, config), None)
    }

    fn after(
        step: Result<(Open, Response), HandshakeError<ClientHandshake<TcpStream>>>,
        waiting: Option<Bytes>,
    ) -> io::Result<Self> {
        match step {
            Ok((socket, _)) => {
                let mut open = Self::Open(socket);
                waiting.map_or(Ok(()), |packet| open.send(&packet)).map(|()| open)
            }
            Err(HandshakeError::Interrupted(handshake)) => Ok(Self::Opening(handshake, waiting)),
            Err(HandshakeError::Failure(error)) => Err(io::Error::other(error)),
        }
    }

    pub(crate) fn receive(&mut self) -> io::Result<Option<Bytes>> {
        let Self::Open(socket) = self else { return Ok(None) };
        match if_ready(socket.read())? {
            Some(Message::Binary(packet)) => Ok(Some(packet)),
            _ => Ok(None),
        }
    }

    pub(crate) fn send(&mut self, packet: &[u8]) -> io::Result<()> {
        let packet = Bytes::copy_from_slice(packet);
        match self {
            Self::Opening(_, waiting) => *waiting = Some(packet),
            Self::Open(socket) => drop(if_ready(socket.write(Message::Binary(packet)))?),
            Self::Failed => {}
        }
        Ok(())
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        if let Self::Open(socket) = self {
            return if_ready(socket.flush()).map(drop);
        }
        if let Self::Opening(handshake, waiting) = std::mem::replace(self, Self::Failed) {
            *self = Self::after(handshake.handshake(), waiting)?;
        }
        Ok(())
    }
}
