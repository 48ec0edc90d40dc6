//! The servers around a center: who is there, which gets a room, and what they report and are told.

pub(crate) mod batches;
mod health;
mod listening;
mod lost;
pub(crate) mod mail;
mod marks;
pub(crate) mod moves;
mod placement;
mod recall;
mod records;
mod routes;
pub(crate) mod status;
pub(crate) mod upkeep;

pub(crate) use listening::{BEAT_INTERVAL, Clock, ListeningWindow};
pub(crate) use mail::post;
pub(crate) use marks::{Marks, head_at};
pub(crate) use placement::{Placement, Placer, explain_no_server, regions};
pub(crate) use records::{
    Disowned, Life, Member, Process, Region, Server, announce, announce_check_server, is_installed,
    servers,
};
pub use routes::RouteRequest;
pub(crate) use routes::Routes;
