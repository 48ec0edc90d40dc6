//! Skirmish as a program that answers the game ABI on stdin and stdout. A request is a `u32` call
//! number, a `u32` length and that many bytes.
//!
//! It needs only the game's own crates, so the golden replays can be run on any target through it.

use std::io::{self, ErrorKind, Read, Write};

use tickwarden_sim_core::Native;
use tickwarden_sim_core::abi::Guest;
use tickwarden_skirmish::Skirmish;

fn main() -> io::Result<()> {
    let (mut stdin, mut stdout) = (io::stdin().lock(), io::stdout().lock());
    let mut guest = Guest::new(Native::<Skirmish>::new());
    loop {
        let call = match read_u32(&mut stdin) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
            call => call?,
        };
        let length = read_u32(&mut stdin)?;
        stdin.read_exact(guest.input(length as usize))?;
        stdout.write_all(guest.call(call))?;
        stdout.flush()?;
    }
}

fn read_u32(from: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    from.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}
