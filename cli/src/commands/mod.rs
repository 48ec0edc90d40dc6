//! One file per subcommand.

pub(crate) mod asset;
pub(crate) mod bench;
pub(crate) mod bot;
pub(crate) mod demo;
pub(crate) mod game;
pub(crate) mod keys;
pub(crate) mod matches;
pub(crate) mod replay;
pub(crate) mod servers;
pub(crate) mod status;
pub(crate) mod store;
