//! One sealed connection between a client and a battle server, over any transport that carries
//! packets of up to 1,200 bytes. `docs/reference/protocol.md` describes the bytes.
//!
//! A [`Dialer`] and an [`Acceptor`] shake hands and each get a [`Connection`]: two reliable byte
//! streams in each direction, with acknowledgements, redundancy and a round-trip time. [`Path`]
//! follows a peer that changes address.
//!
//! It knows nothing of rooms or games, and owns no socket, clock or source of randomness. This
//! crate is internal, and its API may change at any time.

mod connection;
mod flow;
mod handshake;
mod inbox;
mod items;
mod outbox;
mod path;
mod prefetch;
mod queue;
mod rate_limiter;
mod round_trip;
mod seal;
mod time;
mod window;

use tickwarden_proto::limits::{MAX_PACKET_BYTES, STREAM_QUEUE_PACKETS};
use tokio_util::codec::LengthDelimitedCodec;
use tungstenite::protocol::WebSocketConfig;

pub use connection::{Connection, Quality, Received, Rejected};
pub use handshake::{Acceptor, Admission, DialError, Dialer, HandshakePacket, Opened, REJECTION};
pub use items::Lane;
pub use path::Path;
pub use prefetch::prefetch;
pub use queue::{Queue, Source};
pub use rate_limiter::RateLimiter;
pub use seal::ConnectionId;
pub use time::Time;
pub use window::Loss;

/// Frames packets on a byte stream such as TCP: a little-endian `u16` length before each.
pub fn stream_codec() -> LengthDelimitedCodec {
    LengthDelimitedCodec::builder()
        .length_field_type::<u16>()
        .little_endian()
        .max_frame_length(MAX_PACKET_BYTES)
        .new_codec()
}

/// Holds a WebSocket to one packet in a message, and its buffers to the size of a TCP stream's.
pub fn websocket_config() -> WebSocketConfig {
    WebSocketConfig::default()
        .max_message_size(Some(MAX_PACKET_BYTES))
        .max_frame_size(Some(MAX_PACKET_BYTES))
        .read_buffer_size(MAX_PACKET_BYTES)
        .write_buffer_size(0)
        .max_write_buffer_size(STREAM_QUEUE_PACKETS * MAX_PACKET_BYTES)
}
