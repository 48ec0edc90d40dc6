//! Finds where each limit lies, and records the replays on either side of it.

use std::fs;

use tickwarden_host::{Build, referee};
use tickwarden_proto::replay::{self, Claim, Replay};
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::{FrameNo, Seat, StateHash, log, wire};

use crate::path;

/// A limit's name, its judging rules, the start of its command, a size that is within it and one
/// that is past it, and how many sizes in a thousand are left unused on either side.
type Limit = (&'static str, u32, [u32; 2], [u32; 2], u32);

const LIMITS: [Limit; 5] = [
    ("fuel", 1, [0, 30_510], [0, 1 << 22], 0),
    ("reserve", 2, [0, 193_230], [0, 1 << 22], 0),
    ("stack", 1, [1, 0], [0, 1 << 20], 10),
    ("memory", 1, [2, 0], [300, 1 << 15], 0),
    ("table", 1, [3, 0], [8, 1 << 20], 0),
];

/// A match of one frame, with the ending that the referee finds as a claim.
fn play(build: &Build, judging_version: u32, command: [u32; 3]) -> (bool, Vec<u8>) {
    let (build_sha256, sample) = (build.sha256().into(), wire::Header::sample(&[0, 1]));
    let opening = replay::opening(&wire::Header { judging_version, build_sha256, ..sample });
    let (mut entries, mut chunk) =
        (Vec::new(), wire::Chunk { last_frame: 1, ..Default::default() });
    log::put_command(&mut entries, Seat(0), 1, command.map(u32::to_le_bytes).as_flattened());
    log::put_delimited(&mut chunk.frames, &entries);
    let file = |chunk: &wire::Chunk| [&opening[..], &replay::chunk_record(chunk)].concat();
    let verdict = referee(Some(build), &Replay::read(&file(&chunk)).unwrap());
    if let Some(Stop::Ending(outcome)) = verdict.stop {
        let hash = StateHash::from_slice(&verdict.hashes.last().unwrap().hash).unwrap();
        chunk.claims.push(Claim { seat: Seat(0), frame: FrameNo(1), hash, outcome }.into());
    }
    (!chunk.claims.is_empty(), file(&chunk))
}

#[test]
#[ignore = "it records the replays of a limit that has none yet"]
fn record_missing_replays() {
    if !path("game.wasm").exists() {
        fs::write(path("game.wasm"), wat::parse_file(path("game.wat")).unwrap()).unwrap();
    }
    let build = Build::compile(&fs::read(path("game.wasm")).unwrap()).unwrap();
    for (name, version, [trial, blocks], [mut within, mut past], margin) in LIMITS {
        let files = ["within", "past"].map(|side| path(&format!("{name}-{side}.twr")));
        if files[0].exists() {
            continue;
        }
        let play = |size| play(&build, version, [trial, blocks, size]);
        assert!(play(within).0 && !play(past).0, "{name}");
        while past - within > 1 {
            let middle = within.midpoint(past);
            *if play(middle).0 { &mut within } else { &mut past } = middle;
        }
        println!("{name}: {within} is the last size that is within it");
        let margin = within * margin / 1000;
        for (file, size) in files.into_iter().zip([within - margin, past + margin]) {
            fs::write(file, play(size).1).unwrap();
        }
    }
}
