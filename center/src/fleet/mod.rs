//! The servers around a center: who is there, which gets a room, and what they report and are told.

pub(crate) mod batches;
mod listening;
mod lost;
pub(crate) mod mail;
pub(crate) mod moves;
mod placement;
mod records;
pub(crate) mod status;
pub(crate) mod upkeep;

pub(crate) use batches::head_at;
pub(crate) use listening::{BEAT_INTERVAL, Clock, ListeningWindow};
pub(crate) use mail::post;
pub(crate) use placement::{Placement, Placer, explain_no_server, regions};
pub(crate) use records::{
    Disowned, Life, Member, Process, Region, Server, announce, is_installed, servers,
};
