//! How a call reaches a center: the list of URLs, TLS trust and errors, and the calls that a
//! player's or a spectator's ticket opens. It also keeps the assets that those fetch.
//!
//! Every game links this through `tickwarden-client`, so it must never know the operator's API, the
//! judge or TOML. Those are in `tickwarden-api`, which builds on it. This crate is internal, and
//! its API may change at any time.

mod asset_cache;
mod client;
mod error;
mod id;
mod key;
mod problem;
mod route;
mod text;
mod ticket_calls;
pub mod trust;

pub use asset_cache::AssetCache;
pub use client::{Body, HttpClient, center_urls};
pub use error::{ClientError, decode_json, decode_protobuf, if_found};
pub use id::{match_path, validate_id};
pub use key::Key;
pub use problem::{Invalid, Problem};
pub use route::{MatchState, RouteView, RouteWait, RouteWaitCause};
pub use text::decode_text;
pub use ticket_calls::SegmentsKey;
