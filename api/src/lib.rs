//! The center's HTTP interface: its bodies, its errors, and the one client that calls it.
//!
//! It knows no game and stores nothing. This crate is internal, and its API may change at any
//! time; the routes in `docs/api.md` are the interface for users.

mod client;
mod key;
mod parse;
mod problem;
mod request;
mod validate;
mod view;

pub use client::{CenterClient, ClientError, center_url};
pub use key::Key;
pub use problem::{Invalid, Problem};
pub use request::{MatchRequest, OnMissing, SeatRequest, Verify};
pub use validate::validate_id;
pub use view::{
    CancelReason, GameView, Games, KeyView, Keys, MatchState, MatchView, ProofView, RegionView,
    Regions, Report, RevisionView, Revisions, SeatView, SpectatorView,
};

/// The routes between servers. They take the cluster key and the messages of `cluster.proto`.
pub mod cluster {
    /// `OfferPoll` to `Offers`.
    pub const OFFERS: &str = "/cluster/v1/offers";
    /// `Batch` to `BatchReply`.
    pub const BATCH: &str = "/cluster/v1/batch";
    /// `JobPoll` to `Jobs`.
    pub const TAKE_JOB: &str = "/cluster/v1/jobs/take";
    /// `Lease` to the match's replay so far.
    pub const JOB_LOG: &str = "/cluster/v1/jobs/log";
    /// `UploadQuery` to `Upload`.
    pub const JOB_UPLOAD: &str = "/cluster/v1/jobs/upload";
    /// `BuildQuery` to the build's bytes.
    pub const BUILD: &str = "/cluster/v1/build";
    /// `Lease` to nothing.
    pub const RENEW_JOB: &str = "/cluster/v1/jobs/renew";
    /// `JobReport` to nothing.
    pub const FINISH_JOB: &str = "/cluster/v1/jobs/finish";
}
