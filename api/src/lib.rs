//! The center's HTTP interface: its bodies, its errors, and the one client that calls it.
//!
//! It knows no game and stores nothing. This crate is internal, and its API may change at any
//! time; the routes in `docs/api.md` are the interface for users.

mod certificate;
mod client;
mod fleet;
mod games;
mod key;
mod lines;
mod list;
pub mod lobby;
mod parse;
mod problem;
mod request;
mod signing_keys;
pub mod trust;
mod validate;
mod view;
mod webhook;

pub use certificate::{Certificate, TlsFiles};
pub use client::{CenterClient, ClientError, center_urls};
pub use fleet::{Backlog, FleetStatus, MemberView, RegionView, Regions, ServerState, ServerView};
pub use games::{GameHost, GameView, Games};
pub use key::Key;
pub use lines::line_of;
pub use list::{MatchPage, MatchQuery};
pub use parse::{decode_text, nearest, read_json, read_query, read_toml};
pub use problem::{Invalid, Problem};
pub use request::{MatchRequest, OnMissing, SeatRequest, Verify};
pub use signing_keys::{KeyView, Keys};
pub use validate::validate_id;
pub use view::{
    CancelReason, MatchState, MatchView, MoveCause, MoveView, ProofView, Report, RevisionView,
    Revisions, RouteView, SeatView, SpectatorView,
};
pub use webhook::{WebhookBody, WebhookKind, WebhookView, Webhooks};

/// The routes between servers. They take the cluster key and the messages of `cluster.proto`.
pub mod cluster {
    /// `OfferPoll` to `Offers`.
    pub const OFFERS: &str = "/cluster/v1/offers";
    /// `Batch` to `BatchReply`.
    pub const BATCH: &str = "/cluster/v1/batch";
    /// `LogQuery` to the match's replay so far.
    pub const ROOM_LOG: &str = "/cluster/v1/rooms/log";
    /// `Handover` to `HandoverReply`.
    pub const HAND_OVER: &str = "/cluster/v1/rooms/hand-over";
    /// `CheckServerHeartbeat` to nothing.
    pub const CHECK_SERVER: &str = "/cluster/v1/check-server";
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
