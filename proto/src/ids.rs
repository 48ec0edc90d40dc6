use std::fmt;
use std::io::{self, BufRead};

use ring::digest::{Context, SHA256, digest};
use ring::hmac::{self, HMAC_SHA256};
use ring::rand::{SecureRandom, SystemRandom};
use subtle::ConstantTimeEq;

use crate::wire;

/// Names a room on the wire and on disk. It is random, so it says nothing about the match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomId(pub [u8; 16]);

impl RoomId {
    /// The id in `bytes`, if there are exactly sixteen.
    pub fn from_slice(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }
}

impl fmt::Debug for RoomId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// Rises each time that a room moves to another server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Epoch(pub u32);

impl Epoch {
    /// That of a room which has made these moves.
    pub fn after(moves: &[wire::Move]) -> Self {
        Self(moves.last().map_or(0, |last| last.epoch))
    }
}

/// What proves the right to a seat, or to watch. It never shows in logs.
#[derive(Clone)]
pub struct Secret(pub [u8; 32]);

impl Secret {
    /// The secret in `bytes`, if there are exactly thirty-two.
    pub fn from_slice(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    /// Another secret, which only a holder of this one can make: `nonce`, and then a MAC of it.
    pub fn pass(&self, nonce: [u8; 16]) -> Self {
        let mac = hmac::sign(&hmac::Key::new(HMAC_SHA256, &self.0), &nonce);
        Self(std::array::from_fn(|at| if at < 16 { nonce[at] } else { mac.as_ref()[at - 16] }))
    }

    /// What a seat shows the center when it asks for a route. It opens no seat.
    pub fn route_pass(&self) -> Self {
        self.pass(*b"tickwarden route")
    }

    /// Whether `pass` was made from this secret, in a time that does not depend on how close it is.
    pub fn has_made(&self, pass: &Self) -> bool {
        self.pass(std::array::from_fn(|at| pass.0[at])).0.ct_eq(&pass.0).into()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// Bytes from the operating system's generator. Drivers call this; logic is handed the result.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the operating system has a random generator");
    bytes
}

/// The identity of a build, a replay or a request.
pub fn sha256(bytes: &[u8]) -> [u8; 32] {
    digest(&SHA256, bytes).as_ref().try_into().expect("SHA-256 has 32 bytes")
}

/// The same for all that `stream` gives.
///
/// # Errors
/// Reading fails.
pub fn sha256_of_stream(mut stream: impl BufRead) -> io::Result<[u8; 32]> {
    let mut context = Context::new(&SHA256);
    while let bytes @ [_, ..] = stream.fill_buf()? {
        let len = bytes.len();
        context.update(bytes);
        stream.consume(len);
    }
    Ok(context.finish().as_ref().try_into().expect("SHA-256 has 32 bytes"))
}
