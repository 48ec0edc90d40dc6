//! Plays a match with no server, and writes the replay that a server would have.

use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;
use tickwarden_api::MatchRequest;
use tickwarden_host::{Build, referee};
use tickwarden_proto::replay::{self, Claim, HashReport, Replay};
use tickwarden_proto::{Header, SeatSet, SigningKey, log, sha256, wire};
use tickwarden_replays::{path, trace};
use tickwarden_sim_core::{EndCause, Entry, FrameBuf, FrameNo, Native, Setup, Simulation};
use tickwarden_skirmish::{BUILDS, Skirmish};

const SECONDS_PER_CHUNK: u32 = 10;
/// Anyone can sign with this, so it vouches for nothing.
const PUBLIC_SEED: [u8; 32] = [0; 32];

pub(crate) struct Recorder {
    header: Header,
    wasm: &'static [u8],
}

impl Recorder {
    /// `request` is the body that a matchmaker would send.
    pub(crate) fn new(name: &str, request: Value) -> Result<Self> {
        let &(game, wasm) = BUILDS.last().context("there is no build")?;
        let header = wire::Header {
            match_id: name.into(),
            game: game.into(),
            build_sha256: sha256(wasm).into(),
            judging_version: tickwarden_judge::VERSION,
            ..serde_json::from_value::<MatchRequest>(request)?.to_header(1)
        };
        Ok(Self { header: header.try_into()?, wasm })
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.header.setup
    }

    /// Plays to the end, with `fill` putting commands and events into each frame, and saves.
    pub(crate) fn record(&self, fill: impl FnMut(&Skirmish, &mut FrameBuf)) -> Result<()> {
        let mut file = replay::opening(&self.header.wire);
        file.extend(self.play(fill)?.iter().flat_map(replay::chunk_record));
        let unjudged = Replay::read(&file)?;
        let verdict = referee(Some(&Build::compile(self.wasm)?), &unjudged);
        let result = tickwarden_judge::decide(&unjudged, &verdict);
        let key = SigningKey::from_seed(&PUBLIC_SEED);
        replay::seal(&mut file, &self.header, 1, &serde_json::to_vec(&result)?, &key);

        let name = &self.header.wire.match_id;
        println!("{name}: {} frames, {} bytes", result.frames, file.len());
        fs::write(path(name, "hashes"), trace(&mut Native::<Skirmish>::new(), &unjudged)?)?;
        Ok(fs::write(path(name, "twr"), file)?)
    }

    fn play(&self, mut fill: impl FnMut(&Skirmish, &mut FrameBuf)) -> Result<Vec<wire::Chunk>> {
        let Header { setup, rules, roster, .. } = &self.header;
        let mut game = Native::<Skirmish>::new();
        game.start(setup)?;
        let (mut chunks, mut chunk) = (Vec::new(), wire::Chunk::default());
        let mut seats = Seats { commands: vec![0; setup.seats.len()], present: roster.humans };
        for number in (1..=rules.max_frames).map(FrameNo) {
            let mut frame = FrameBuf::new(number);
            fill(game.game().context("it has started")?, &mut frame);
            let is_end = |entry| matches!(entry, Entry::End { .. });
            if number.0 == rules.max_frames && !frame.as_frame().entries().any(is_end) {
                frame.push(Entry::End { cause: EndCause::TimeUp });
            }
            log::put_delimited(&mut chunk.frames, &seats.encode(&frame));
            chunk.last_frame = number.0;

            if let Some(outcome) = game.step(frame.as_frame())? {
                let (hash, outcome) = (game.hash()?, wire::Outcome::from(outcome));
                let claim = |seat| Claim { seat, frame: number, hash, outcome: outcome.clone() };
                chunk.claims = seats.present.iter().map(|seat| claim(seat).into()).collect();
                let cause = wire::closing::Cause::Agreed.into();
                chunk.closing = Some(wire::Closing { cause, ..Default::default() });
                break;
            }
            if number.0.is_multiple_of(setup.frame_rate * SECONDS_PER_CHUNK) {
                let report = HashReport { frame: number, hash: game.hash()?, seats: seats.present };
                chunk.hashes.push(report.into());
                let next = wire::Chunk { index: chunk.index + 1, ..Default::default() };
                chunks.push(std::mem::replace(&mut chunk, next));
            }
        }
        chunks.push(chunk);
        Ok(chunks)
    }
}

struct Seats {
    /// How many each has sent.
    commands: Vec<u32>,
    present: SeatSet,
}

impl Seats {
    fn encode(&mut self, frame: &FrameBuf) -> Vec<u8> {
        let mut entries = Vec::new();
        for entry in frame.as_frame().entries() {
            match entry {
                Entry::Command { seat, bytes } => {
                    self.commands[seat.index()] += 1;
                    log::put_command(&mut entries, seat, self.commands[seat.index()], bytes);
                    continue;
                }
                Entry::Disconnected { seat } | Entry::Forfeited { seat, .. } => {
                    self.present = self.present - SeatSet::of(seat);
                }
                Entry::Reconnected { seat } => self.present |= SeatSet::of(seat),
                _ => {}
            }
            log::put_event(&mut entries, entry);
        }
        entries
    }
}
