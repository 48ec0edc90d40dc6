use std::fmt;
use std::str::FromStr;

use tickwarden_proto::limits::MAX_KEY_BYTES;
use tickwarden_proto::{random_bytes, sha256};

use crate::Invalid;

/// An API key or a cluster key. It never shows in logs.
#[derive(Clone)]
pub struct Key(String);

impl Key {
    /// A new key of 192 random bits.
    pub fn generate() -> Self {
        Self(hex::encode(random_bytes::<24>()))
    }

    /// The key's text, for a header or a key file.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Whether `offered` is this key, in a time that does not depend on how close it is.
    pub fn matches(&self, offered: &[u8]) -> bool {
        subtle::ConstantTimeEq::ct_eq(&sha256(self.0.as_bytes())[..], &sha256(offered)).into()
    }
}

impl FromStr for Key {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if (1..=MAX_KEY_BYTES).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_graphic()) {
            return Ok(Self(text.to_owned()));
        }
        Err(Invalid::whole(format!(
            "a key is 1 to {MAX_KEY_BYTES} ASCII characters with no spaces"
        )))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}
