//! Carries packets between one TCP stream and its shard, bare or in WebSocket messages.

use std::io;
use std::pin::pin;

use bytes::{Bytes, BytesMut};
use futures_util::{Sink, SinkExt, Stream, StreamExt, TryStreamExt, future};
use tickwarden_link::{stream_codec, websocket_config};
use tickwarden_proto::limits::{MAX_PACKET_BYTES, SILENCE_TIMEOUT};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_util::codec::Framed;

use super::Handshakes;

/// The first bytes of an HTTP `GET` and of a TLS handshake. A bare stream begins with the length of
/// a hello, which is neither.
const HTTP: u8 = b'G';
const TLS: u8 = 0x16;

/// One stream's way to and from its shard.
pub(super) struct StreamTask {
    pub(super) id: u64,
    pub(super) incoming: mpsc::Sender<(u64, BytesMut)>,
    pub(super) outgoing: mpsc::Receiver<Bytes>,
}

impl StreamTask {
    /// Ends when the peer closes, stops reading or sends an oversized packet, or the shard lets go.
    pub(super) async fn run(mut self, socket: TcpStream, tls: Option<Handshakes>) -> Option<()> {
        socket.set_nodelay(true).ok()?;
        let mut first = [0];
        self.unless_closed(socket.peek(&mut first)).await?.ok()?;
        // Boxed, so that a bare stream does not pay for their size.
        match first {
            [HTTP] => Box::pin(self.run_websocket(socket)).await,
            [TLS] => {
                let socket = self.unless_closed(tls?.accept(socket)).await??;
                Box::pin(self.run_websocket(socket)).await
            }
            _ => self.pump(Framed::with_capacity(socket, stream_codec(), MAX_PACKET_BYTES)).await,
        }
    }

    /// The shard sends nothing before it has heard something, so all that can come is its letting
    /// go.
    async fn unless_closed<T>(&mut self, step: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            done = step => Some(done),
            _ = self.outgoing.recv() => None,
        }
    }

    async fn run_websocket(mut self, socket: impl AsyncRead + AsyncWrite + Unpin) -> Option<()> {
        let opening = tokio_tungstenite::accept_async_with_config(socket, Some(websocket_config()));
        let messages = self.unless_closed(opening).await?.ok()?;
        let packets = messages
            .with(|packet| future::ok::<_, tungstenite::Error>(Message::Binary(packet)))
            .try_filter_map(|message| {
                future::ready(match message {
                    Message::Binary(packet) => Ok(Some(packet.into())),
                    Message::Text(_) => Err(io::Error::from(io::ErrorKind::InvalidData).into()),
                    _ => Ok(None),
                })
            });
        self.pump(packets).await
    }

    async fn pump<E>(
        mut self,
        peer: impl Stream<Item = Result<BytesMut, E>> + Sink<Bytes>,
    ) -> Option<()> {
        let mut peer = pin!(peer);
        loop {
            tokio::select! {
                packet = async { peer.next().await?.ok() } => {
                    self.incoming.send((self.id, packet?)).await.ok()?;
                }
                packet = self.outgoing.recv() => {
                    timeout(SILENCE_TIMEOUT, peer.send(packet?)).await.ok()?.ok()?;
                }
            }
        }
    }
}
