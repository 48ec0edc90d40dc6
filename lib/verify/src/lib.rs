//! Checks a replay with no server: [`verify`] says whether its signature and its recorded result
//! hold, and [`diff`] finds where two builds part on it.
//!
//! It joins the host, which knows no results, to the judge, which runs no game. It must never know
//! flags, files or the center. This crate is internal, and its API may change at any time.

mod diff;
mod signers;
mod verification;

pub use diff::{Diff, diff};
pub use signers::{Signature, Signers};
pub use verification::{Evidence, Finding, Verification, verify};
