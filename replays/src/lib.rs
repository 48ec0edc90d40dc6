//! Golden replays of Skirmish, with the hashes that every machine must get. See `README.md`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tickwarden_proto::replay::Replay;
use tickwarden_sim_core::{FrameBuf, FrameNo, Outcome, Simulation, StateHash};

/// The name of every golden replay.
pub const GOLDENS: [&str; 5] = ["ties", "noise", "lanes-2v2", "caves-1v1", "rooms-5v5"];

const FRAMES_PER_LINE: u32 = 150;

/// Where a golden's `twr` or `hashes` file is.
pub fn path(name: &str, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name).with_extension(extension)
}

/// A golden replay.
///
/// # Errors
/// Its file is missing or damaged.
pub fn read(name: &str) -> Result<Replay> {
    let read = || anyhow::Ok(Replay::read(&std::fs::read(path(name, "twr"))?)?);
    read().with_context(|| format!("{name}.twr"))
}

/// Plays `replay` on `game`, and gives the text of its `hashes` file.
///
/// # Errors
/// The game fails, or the log ends before it does.
pub fn trace(game: &mut impl Simulation, replay: &Replay) -> Result<String> {
    game.start(&replay.header.setup)?;
    let (mut next, mut frame) = (replay.player(), FrameBuf::new(FrameNo::START));
    let (mut text, mut chain, mut ending) = (String::new(), StateHash([0; 16]), None);
    loop {
        let (number, hash) = (frame.as_frame().number(), game.hash()?);
        chain = StateHash::of(&[chain.0, hash.0].concat());
        if number.0.is_multiple_of(FRAMES_PER_LINE) || ending.is_some() {
            writeln!(text, "{number} {hash} {chain}")?;
        }
        if let Some(Outcome { places, summary, .. }) = ending {
            writeln!(text, "{places:?} {summary}")?;
            return Ok(text);
        }
        ensure!(next(&mut frame), "the game runs on after frame {number}");
        ending = game.step(frame.as_frame())?;
    }
}
