//! The game as a program, to hold the native build against the WebAssembly one.

use std::io;

use tickwarden_sim_core::{Native, abi};

fn main() -> io::Result<()> {
    abi::serve(Native::<pucks_sim::Pucks>::new(), io::stdin().lock(), io::stdout().lock())
}
