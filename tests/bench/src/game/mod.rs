//! The game that the benchmarks of a fleet play, and its players' commands.
//!
//! Its state is only a checksum of the commands. So the referee's work does not hide the center's,
//! and yet the referee finds the players' final hash only if every command was stored, in order.

use tickwarden_api::MatchRequest;
use tickwarden_proto::limits::MAX_MATCH_SECONDS;
use tickwarden_proto::{EndCause, Entry, Seat, log, wire};
use tickwarden_sim_core::{Fault, Frame, Outcome, Rng, Setup, Simulation, StateHash};

use crate::FRAME_RATE;
use crate::cluster::{SEATS, verified_match};

pub(crate) const GAME: &str = "checksum@1";
/// `checksum.wat`, assembled. It is committed so that the program needs no assembler.
pub(crate) const BUILD: &[u8] = include_bytes!("checksum.wasm");

/// The half of a command that repeats, as an order's kind and units would. The other is random.
const ORDERS: [[u8; 8]; 4] = [*b"move    ", *b"attack  ", *b"build   ", *b"gather  "];
const WINNING_ORDER: [u8; 8] = [255; 8];

pub(crate) fn request(number: u32) -> MatchRequest {
    let max_frames = Some(MAX_MATCH_SECONDS * FRAME_RATE);
    MatchRequest { max_frames, ..verified_match(GAME, number) }
}

/// What the game answers to either kind of [`Ending`].
pub(crate) fn outcome() -> wire::Outcome {
    wire::Outcome { places: vec![1, 2], summary: String::new() }
}

/// Why a frame is the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// A player's command wins the game.
    Win,
    /// The server writes the end event, on an operator's order.
    Operator,
}

/// One match, in which every seat gives a command of 16 bytes in every frame. The match's id
/// decides them all, so a reader of its log can work out what that must hold.
pub(crate) struct Play {
    rng: Rng,
    state: Checksum,
    /// The last that was played.
    pub(crate) frame: u32,
}

impl Play {
    pub(crate) fn new(match_id: &str) -> Self {
        let seed = match_id.bytes().fold(0, |seed: u64, it| seed.rotate_left(8) ^ u64::from(it));
        Self { rng: Rng::new(seed), state: Checksum::default(), frame: 0 }
    }

    /// The next `count` frames in the log encoding, of which the last has the `ending`.
    pub(crate) fn frames(&mut self, count: u32, ending: Option<Ending>) -> Vec<u8> {
        const USUAL_FRAME_BYTES: usize = 96;
        let mut frames = Vec::with_capacity(count as usize * USUAL_FRAME_BYTES);
        let mut entries = Vec::with_capacity(USUAL_FRAME_BYTES);
        for left in (0..count).rev() {
            let ending = ending.filter(|_| left == 0);
            self.frame += 1;
            entries.clear();
            for seat in 0..SEATS as u8 {
                let command = self.command(seat == 0 && ending == Some(Ending::Win));
                log::put_command(&mut entries, Seat(seat), self.frame, &command);
            }
            if ending == Some(Ending::Operator) {
                log::put_event(&mut entries, Entry::End { cause: EndCause::Operator });
            }
            log::put_delimited(&mut frames, &entries);
        }
        frames
    }

    /// The log and the final hash of an offline run that seat 0 wins, with a command in every third frame.
    pub(crate) fn alone(match_id: &str, frames: u32) -> (Vec<u8>, StateHash) {
        let (mut play, mut made) = (Self::new(match_id), Vec::new());
        for frame in 1..=frames {
            let mut entries = Vec::new();
            if (frames - frame).is_multiple_of(3) {
                log::put_command(&mut entries, Seat(0), frame, &play.command(frame == frames));
            }
            log::put_delimited(&mut made, &entries);
        }
        (made, StateHash(play.hash()))
    }

    fn command(&mut self, wins: bool) -> [u8; 16] {
        let random = u64::from(self.rng.next_u32()) << 32 | u64::from(self.rng.next_u32());
        let order = if wins { WINNING_ORDER } else { ORDERS[random as usize % ORDERS.len()] };
        let command = little_endian([u64::from_le_bytes(order), random]);
        self.state.absorb(&command);
        command
    }

    /// Of the state after the last frame.
    pub(crate) fn hash(&self) -> [u8; 16] {
        little_endian(self.state.0)
    }
}

/// The game itself, natively.
#[derive(Default)]
pub(crate) struct Checksum([u64; 2]);

impl Checksum {
    fn absorb(&mut self, command: &[u8; 16]) {
        for &word in command.as_chunks().0 {
            let sum = self.0[0]
                .wrapping_add(u64::from_le_bytes(word))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            self.0 = [sum, self.0[1].rotate_left(23) ^ sum];
        }
    }
}

impl Simulation for Checksum {
    fn start(&mut self, _: &Setup) -> Result<(), Fault> {
        *self = Self::default();
        Ok(())
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        let mut is_over = false;
        for entry in frame.entries() {
            match entry {
                Entry::Command { bytes, .. } if let Ok(command) = bytes.try_into() => {
                    self.absorb(command);
                    is_over |= bytes[0] == WINNING_ORDER[0];
                }
                other => is_over |= matches!(other, Entry::End { .. }),
            }
        }
        Ok(is_over.then(|| outcome().into()))
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        Ok(StateHash(little_endian(self.0)))
    }
}

fn little_endian([low, high]: [u64; 2]) -> [u8; 16] {
    (u128::from(high) << 64 | u128::from(low)).to_le_bytes()
}

#[test]
fn the_build_is_its_source_assembled() {
    let assembled = wat::parse_str(include_str!("checksum.wat")).unwrap();
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/game/checksum.wasm");
        return std::fs::write(path, assembled).unwrap();
    }
    assert!(assembled == BUILD, "run this test with UPDATE_EXPECT=1 to assemble checksum.wasm");
}
