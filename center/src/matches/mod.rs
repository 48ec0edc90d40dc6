//! A match, from its creation to its deletion.
//!
//! `record` and `stage` are what is stored, and `machine` says how each event changes that and what
//! must follow. `driver` loads a match, applies an event and carries its effects out, all within the
//! caller's transaction. Nothing else writes a match.

mod admission;
pub(crate) mod backend;
mod creation;
mod driver;
pub(crate) mod events;
pub(crate) mod fork;
pub(crate) mod list;
mod machine;
pub(crate) mod offline;
pub(crate) mod orders;
mod record;
pub(crate) mod seats;
mod stage;
pub(crate) mod suspension;
pub(crate) mod view;

pub(crate) use admission::NewMatch;
pub(crate) use creation::Creations;
pub(crate) use driver::{Loaded, topic};
pub(crate) use machine::{Event, MoveTerms, Progress};
pub(crate) use record::{
    ENDED, FAILED_RECHECKS, HOSTED, Match, RoomKey, SeatRow, UNPLACED, WITH_FRAMES,
};
pub(crate) use stage::{
    Ended, Head, Judged, Move, Orders, Play, Prefix, Questions, Recheck, Rejection, Revision, Room,
    Stage,
};
