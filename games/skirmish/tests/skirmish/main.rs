//! Skirmish, played through commands and events as a server would send them.

#![allow(clippy::unwrap_used)]

mod abilities;
mod backend;
mod barracks;
mod bots;
mod config;
mod determinism;
mod ending;
mod fighting;
mod heroes;
mod maps;
mod movement;
mod snapshots;
mod table;
mod views;

use serde_json::{Value, json};
use table::*;
use tickwarden_sim_core::*;
use tickwarden_skirmish::map::{Cell, Map, Style};
use tickwarden_skirmish::*;
