//! Carries packets between one TCP stream and its shard.

use bytes::{Bytes, BytesMut};
use futures_util::{SinkExt, StreamExt};
use tickwarden_link::stream_codec;
use tickwarden_proto::limits::{MAX_PACKET_BYTES, SILENCE_TIMEOUT};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::codec::Framed;

/// Ends when the peer closes, stops reading or sends an oversized packet, or the shard lets go.
pub(super) async fn carry(
    id: u64,
    socket: TcpStream,
    incoming: mpsc::Sender<(u64, BytesMut)>,
    mut outgoing: mpsc::Receiver<Bytes>,
) -> Option<()> {
    socket.set_nodelay(true).ok()?;
    let mut framed = Framed::with_capacity(socket, stream_codec(), MAX_PACKET_BYTES);
    loop {
        tokio::select! {
            packet = framed.next() => incoming.send((id, packet?.ok()?)).await.ok()?,
            packet = outgoing.recv() => timeout(SILENCE_TIMEOUT, framed.send(packet?)).await.ok()?.ok()?,
        }
    }
}
