//! Tricks as a program, for a referee that is given no WebAssembly build.

use std::io;

use tickwarden_sim_core::{Native, abi};

fn main() -> io::Result<()> {
    abi::serve(Native::<tricks_sim::Table>::new(), io::stdin().lock(), io::stdout().lock())
}
