//! The game as a program, for a referee that is given no WebAssembly build.

use std::io;

use tickwarden_sim_core::{Native, abi};

fn main() -> io::Result<()> {
    // Stdout carries the replies, so the game prints with `eprintln!` only.
    abi::serve(Native::<sim::World>::new(), io::stdin().lock(), io::stdout().lock())
}
