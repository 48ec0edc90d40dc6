//! The ABI on a pair of byte streams, for a game that the referee runs as a program.

use std::io::{self, BufRead, Write};

use super::{Guest, VERSION};
use crate::Simulation;

/// What a program writes first, followed by its ABI version as a `u32`.
pub const GREETING: [u8; 4] = *b"\0twg";

/// Answers the calls that come on `input` until that ends. A program's `main` gives it stdin and
/// stdout, and must print nothing else on stdout.
///
/// # Errors
/// A stream fails, or `input` ends in the middle of a call.
pub fn serve(
    simulation: impl Simulation,
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let mut guest = Guest::new(simulation);
    output.write_all(&[GREETING, VERSION.to_le_bytes()].concat())?;
    // Each reply leaves at once, so that the host can tell on which call a game hung or crashed.
    while output.flush().and_then(|()| input.fill_buf().map(|rest| !rest.is_empty()))? {
        let mut head = [[0; 4]; 2];
        input.read_exact(head.as_flattened_mut())?;
        let [call, length] = head.map(u32::from_le_bytes);
        input.read_exact(guest.input(length as usize))?;
        output.write_all(guest.call(call))?;
    }
    Ok(())
}
