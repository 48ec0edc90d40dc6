//! Skirmish as a program that answers the game ABI on stdin and stdout.
//!
//! It needs only the game's own crates, so the golden replays can be run on any target through it.

use std::io;

use tickwarden_sim_core::{Native, abi};
use tickwarden_skirmish::Skirmish;

fn main() -> io::Result<()> {
    abi::serve(Native::<Skirmish>::new(), io::stdin().lock(), io::stdout().lock())
}
