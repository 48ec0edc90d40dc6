//! What stays of a match: its signed results and replays, until they are deleted or expire.

pub(crate) mod keys;
pub(crate) mod rebuild;
pub(crate) mod removal;
pub(crate) mod replay_files;
pub(crate) mod report;
pub(crate) mod results;
pub(crate) mod sealing;

pub(crate) use keys::SigningKeyRecord;
pub(crate) use replay_files::{ReplayFile, Trash};
