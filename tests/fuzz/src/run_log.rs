use tickwarden_judge::{decide, report};
use tickwarden_proto::offline::Upload;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::{Entry, Header, Seat, StateHash, log, wire};

use crate::script;

const MAX_FRAMES: u32 = 8;
const MAX_COMMAND_BYTES: u32 = 40;

fn header() -> wire::Header {
    let mut header = wire::Header::sample(&[0, 1]);
    header.setup.iter_mut().for_each(|setup| setup.seats[1].bot = true);
    if let Some(rules) = &mut header.rules {
        rules.max_frames = MAX_FRAMES;
        rules.offline = Some(wire::OfflineRules { deadline_s: 60, max_speed: 0.0 });
        rules.input = Some(wire::InputLimits {
            bytes_per_s: 100,
            max_command_bytes: MAX_COMMAND_BYTES,
            burst_bytes: 100,
            frame_bytes: 60,
        });
    }
    header
}

/// A frame for each step: most hold the step's bytes as a command of the player's.
fn log_of(bytes: &[u8]) -> Vec<u8> {
    let mut made = Vec::new();
    for (number, (kind, bytes)) in (0..).zip(script::steps(bytes)) {
        let mut entries = Vec::new();
        match kind % 32 {
            0 => entries.extend(bytes),
            1 => log::put_command(&mut entries, Seat(kind / 32), number, bytes),
            2 => made.extend(bytes),
            3..12 => {}
            _ => log::put_command(&mut entries, Seat(0), number, bytes),
        }
        log::put_delimited(&mut made, &entries);
    }
    made
}

/// The bytes as the upload of an offline run, and as the commands in one. What is taken must make a
/// replay that can be judged, in which the player has spoken only for itself. Returns how many frames
/// were taken.
pub fn run_log(bytes: &[u8]) -> usize {
    let header = Header::try_from(header()).expect("the header is sound");
    let take = |log: &[u8]| {
        let upload = Upload { log, hash: StateHash::from_slice(&[1; 16]), unix_ms: 1 };
        let (chunks, played) = upload.to_chunks(&header).ok()?;
        let records = chunks.iter().map(replay::chunk_record);
        let file: Vec<_> = [replay::opening(&self::header())].into_iter().chain(records).collect();
        let replay = Replay::read(&file.concat()).expect("a log that is taken can be read");
        assert!(replay.last_frame.0 <= MAX_FRAMES);
        for (frame, logged) in replay.entries() {
            match logged.entry {
                Entry::Command { seat, bytes } => {
                    assert!(seat == Seat(0) && bytes.len() <= MAX_COMMAND_BYTES as usize)
                }
                Entry::Forfeited { .. } | Entry::End { .. } => assert_eq!(frame, replay.last_frame),
                other => panic!("the player has written {other:?}"),
            }
        }
        report::players(&replay, Some(&decide(&replay, &wire::Verdict::default())), &[]);
        Some(played.0 as usize)
    };
    [bytes, &log_of(bytes)].into_iter().filter_map(take).sum()
}
