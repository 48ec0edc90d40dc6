use std::fmt;

use ring::hmac::{self, HMAC_SHA256};
use ring::rand::{SecureRandom, SystemRandom};
use subtle::ConstantTimeEq;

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
