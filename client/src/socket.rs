//! Non-blocking sockets that carry whole packets.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use bytes::{Buf, Bytes, BytesMut};
use tickwarden_link::stream_codec;
use tickwarden_proto::limits::{MAX_PACKET_BYTES, STREAM_QUEUE_PACKETS};
use tokio_util::codec::{Decoder, Encoder, LengthDelimitedCodec};

use crate::Transport;
use crate::tcp::TcpStream;
use crate::websocket::WebSocket;

pub(crate) enum Socket {
    Udp(UdpSocket),
    Tcp { stream: TcpStream, codec: LengthDelimitedCodec, incoming: BytesMut, outgoing: BytesMut },
    Web(Box<WebSocket>),
}

/// Turns "not now" into nothing, and leaves real errors.
fn if_ready<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result.as_ref().map_err(io::Error::kind) {
        Err(ErrorKind::WouldBlock | ErrorKind::NotConnected | ErrorKind::Interrupted) => Ok(None),
        _ => result.map(Some),
    }
}

impl Socket {
    pub(crate) fn open(transport: Transport, server: SocketAddr) -> io::Result<Self> {
        if transport != Transport::Udp {
            let stream = TcpStream::connect(server)?;
            if transport == Transport::WebSocket {
                return Ok(Self::Web(WebSocket::open(stream, server)?.into()));
            }
            let (incoming, outgoing) = Default::default();
            return Ok(Self::Tcp { stream, codec: stream_codec(), incoming, outgoing });
        }
        let local: IpAddr = match server.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((local, 0))?;
        socket.connect(server)?;
        socket.set_nonblocking(true)?;
        Ok(Self::Udp(socket))
    }

    /// Puts the next packet into `packet`, and returns false if none is waiting.
    pub(crate) fn receive(&mut self, packet: &mut Vec<u8>) -> io::Result<bool> {
        packet.resize(MAX_PACKET_BYTES + 1, 0);
        match self {
            // UDP errors come from ICMP, which anyone can send. Only silence ends a connection.
            Self::Udp(socket) => Ok(socket.recv(packet).map(|len| packet.truncate(len)).is_ok()),
            Self::Web(socket) => {
                Ok(socket.receive()?.map(|whole| whole[..].clone_into(packet)).is_some())
            }
            Self::Tcp { stream, codec, incoming, .. } => loop {
                if let Some(whole) = codec.decode(incoming)? {
                    packet.clear();
                    packet.extend_from_slice(&whole);
                    return Ok(true);
                }
                match if_ready(stream.read(packet))? {
                    None => return Ok(false),
                    Some(0) => return Err(ErrorKind::ConnectionAborted.into()),
                    Some(len) => incoming.extend_from_slice(&packet[..len]),
                }
            },
        }
    }

    /// Sends a packet, or drops it if the way is blocked; the link sends its contents again.
    pub(crate) fn send(&mut self, packet: &[u8]) -> io::Result<()> {
        match self {
            Self::Udp(socket) => match if_ready(socket.send(packet)) {
                Err(error) if error.kind() != ErrorKind::ConnectionRefused => return Err(error),
                _ => {}
            },
            Self::Web(socket) => socket.send(packet)?,
            Self::Tcp { outgoing, .. }
                if outgoing.len() > STREAM_QUEUE_PACKETS * MAX_PACKET_BYTES => {}
            Self::Tcp { codec, outgoing, .. } => {
                codec.encode(Bytes::copy_from_slice(packet), outgoing)?
            }
        }
        Ok(())
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Tcp { stream, outgoing, .. } if !outgoing.is_empty() => {
                let written = if_ready(stream.write(outgoing))?;
                outgoing.advance(written.unwrap_or(0));
            }
            Self::Web(socket) => socket.flush()?,
            _ => {}
        }
        Ok(())
    }
}
