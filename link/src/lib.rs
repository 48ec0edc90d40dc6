//! One sealed connection between a client and a battle server, over any transport that carries
//! packets of up to 1,200 bytes. `docs/protocol.md` describes the bytes.
//!
//! A [`Dialer`] and a [`Gate`] shake hands and each get a [`Connection`]: two reliable byte
//! streams in each direction, with acknowledgements, redundancy and a round-trip time. [`Path`]
//! follows a peer that changes address.
//!
//! It knows nothing of rooms or games, and owns no socket, clock or source of randomness. This
//! crate is internal, and its API may change at any time.

mod allowance;
mod connection;
mod flow;
mod handshake;
mod inbox;
mod items;
mod outbox;
mod path;
mod queue;
mod round_trip;
mod seal;
mod time;
mod window;

use tickwarden_proto::limits::MAX_PACKET_BYTES;
use tokio_util::codec::LengthDelimitedCodec;

pub use allowance::Allowance;
pub use connection::{Connection, Quality, Received, Rejected};
pub use handshake::{Admission, DialError, Dialer, Gate, Knock, Opened, REJECTION};
pub use items::Lane;
pub use path::Path;
pub use queue::{Queue, Source};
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
