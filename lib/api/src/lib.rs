//! The center's HTTP interface: its bodies, and the client for operators and servers.
//!
//! It builds on `tickwarden-http`, the part that games link, and exports that crate's errors, keys
//! and TLS trust too.
//!
//! It knows no game and stores nothing. This crate is internal, and its API may change at any
//! time; the routes in `docs/reference/api.md` are the interface for users.

mod certificate;
mod client;
mod fleet;
mod fork;
mod games;
mod lines;
mod list;
pub mod lobby;
mod parse;
pub mod proxy;
mod request;
mod signing_keys;
mod syntax;
mod validate;
mod view;
mod webhook;

pub use certificate::{Certificate, TlsFiles};
pub use client::CenterClient;
pub use fleet::{
    Backlog, DamagedRecord, FailedRecheck, FleetStatus, LongCheck, LostServer, MemberView,
    RegionView, Regions, Role, ServerState, ServerView,
};
pub use games::{AssetView, GameHost, GameView, Games};
pub use lines::{InFile, line_of};
pub use list::{MatchPage, MatchQuery};
pub use parse::{nearest, read_json, read_object, read_query};
pub use request::{
    EventRequest, ForfeitRequest, JoinRequest, MatchRequest, Netcode, OnMissing, SeatRequest,
    Verify, json_text,
};
pub use signing_keys::{KeyView, Keys};
pub use syntax::not_toml;
pub use tickwarden_http::{
    AssetCache, ClientError, Invalid, Key, MatchState, Problem, RouteView, RouteWait,
    RouteWaitCause, center_urls, decode_text, if_found, trust, validate_id,
};
pub use tickwarden_judge::ForkPoint;
pub use view::{
    CancelReason, EventView, MatchView, MoveCause, MoveView, OfflineView, ProofView, RecheckState,
    RecheckView, Report, RevisionView, Revisions, SeatView, SpectatorView,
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
    /// `BuildQuery` to the asset's bytes.
    pub const ASSET: &str = "/cluster/v1/asset";
    /// `Lease` to nothing.
    pub const RENEW_JOB: &str = "/cluster/v1/jobs/renew";
    /// `JobReport` to nothing.
    pub const FINISH_JOB: &str = "/cluster/v1/jobs/finish";
}
