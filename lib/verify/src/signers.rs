//! Whose signature counts, and what a replay's signature shows.

use serde::Serialize;
use tickwarden_proto::PublicKey;
use tickwarden_proto::replay::Replay;

/// The keys whose results are genuine.
#[derive(Clone, Debug)]
pub struct Signers {
    /// Each with its owner, which may be empty.
    pub trusted: Vec<(PublicKey, String)>,
    /// These do not count, even if they are among the trusted.
    pub revoked: Vec<PublicKey>,
    /// Where the trusted keys are from, to follow "which is none of".
    pub source: String,
}

/// What a replay's signature shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Signature {
    /// It holds, and its key is trusted.
    Trusted,
    /// It holds, but anybody could own its key.
    UnknownSigner,
    /// It holds, but its key has been revoked.
    RevokedSigner,
    /// It does not hold for the file's bytes.
    Altered,
    /// It was stripped, or the replay is incomplete.
    Missing,
}

impl Signers {
    /// What the signature shows, and a clause that says so.
    pub fn check(&self, replay: &Replay) -> (Signature, String) {
        let Some(result) = &replay.result else {
            return (Signature::Missing, "it is incomplete, so nothing in it is signed".into());
        };
        let Some(proof) = &replay.proof else {
            return (Signature::Missing, "it has a result and no signature".into());
        };
        if !proof.holds_for(result) {
            return (Signature::Altered, "the replay was altered after it was signed".into());
        }
        let key = proof.public_key;
        let (signature, whose) = match self.trusted.iter().find(|(it, _)| *it == key) {
            _ if self.revoked.contains(&key) => {
                (Signature::RevokedSigner, ", which the file of known keys revokes".into())
            }
            Some((_, owner)) if owner.is_empty() => (Signature::Trusted, String::new()),
            Some((_, owner)) => (Signature::Trusted, format!(" ({owner})")),
            None => (Signature::UnknownSigner, format!(", which is none of {}", self.source)),
        };
        (signature, format!("it is signed by {key}{whose}"))
    }
}
