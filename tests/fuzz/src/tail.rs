use std::time::Duration;

use tickwarden_battle_server::logic::{Peer, Shard};
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::wire::report::Kind;
use tickwarden_proto::{Entry, Epoch, FrameNo, LogDigest, LogKey, Message, Seat, log, wire};

use crate::script::{self, ROOM, SECRET};
use crate::server::{START, Sent, connect};

const KEY: [u8; 32] = [3; 32];
const STORED: usize = 5;
const PLAYED: usize = 20;

/// Each frame of the lost server's log, behind its length.
fn played() -> Vec<Vec<u8>> {
    let frame = |number: usize| {
        let (mut entries, mut encoded) = (Vec::new(), Vec::new());
        log::put_command(&mut entries, Seat(0), number as u32, &vec![7; number]);
        log::put_delimited(&mut encoded, &entries);
        encoded
    };
    (0..PLAYED).map(frame).collect()
}

/// The true claim to `log`, and the part of it that was not stored.
fn tail_of(log: &[Vec<u8>]) -> (wire::Tail, Vec<u8>) {
    let mut digest = LogDigest::default();
    digest.add(&log.concat());
    let tag = LogKey::from_slice(&KEY).expect("it is a key").tag(
        Epoch(0),
        FrameNo(log.len() as u32),
        &digest,
    );
    (digest.tail(Epoch(0), tag), log[STORED..].concat())
}

/// Reads a step as reports: a true tail of some length, which the step's bytes may spoil.
fn reports(log: &[Vec<u8>], (kind, bytes): (u8, &[u8])) -> Vec<Kind> {
    let (mut claim, mut frames) = tail_of(&log[..STORED + usize::from(kind >> 3 & 15)]);
    match kind % 8 {
        0 => drop(claim.merge(bytes)),
        1 => frames.iter_mut().zip(bytes).for_each(|(byte, noise)| *byte ^= noise),
        2 => frames.truncate(bytes.len()),
        3 => frames.extend(bytes),
        4 => return vec![Kind::TailPart(bytes.into())],
        5 => return wire::Report::decode(bytes).ok().and_then(|it| it.kind).into_iter().collect(),
        _ => {}
    }
    let parts = frames.chunks(bytes.len().max(16)).map(|part| Kind::TailPart(part.into()));
    [Kind::Tail(claim)].into_iter().chain(parts).collect()
}

/// Two hostile players in a room that has just moved. Whatever they hand in, it goes on in time, and
/// from frames that the lost server did close. Returns how many of those it has taken.
pub fn tail(bytes: &[u8]) -> usize {
    let (mut shard, mut sent, mut now) = (Shard::new([9; 32], 1.0, 1), Sent::default(), START);
    let (header, log) = (wire::Header::sample(&[0, 1]), played());
    let chunk = wire::Chunk {
        last_frame: STORED as u32,
        frames: log[..STORED].concat(),
        ..Default::default()
    };
    let mut file = [replay::opening(&header), replay::chunk_record(&chunk)].concat();
    let route = Some(wire::Route { server: "here".into(), epoch: 1 });
    let resumption = wire::Resumption {
        moves: vec![wire::Move { epoch: 1, frame: STORED as u32 }],
        orders: Some(wire::Orders { route, ..Default::default() }),
        ..Default::default()
    };
    let offer = wire::Offer {
        room_id: ROOM.0.into(),
        resumption: Some(resumption),
        header: Some(header),
        secrets: vec![SECRET.0.into(); 2],
        log_key: KEY.into(),
        ..Default::default()
    };
    let stored = Replay::read(&file).expect("the stored log is sound");
    shard.resume(now, offer, &stored, &mut sent).expect("the offer is sound");
    let mut players = [0, 1].map(|seat| connect(&mut shard, &mut sent, seat));

    for step in script::steps(bytes) {
        let (seat, player) = (step.0 >> 7, &mut players[usize::from(step.0 >> 7)]);
        for kind in reports(&log, step) {
            player.connection.send_routine(&wire::Report { kind: Some(kind), number: 0 });
        }
        for mut packet in player.act(&mut now, (2, &[])) {
            shard.receive(now, Peer::Stream(seat.into()), &mut packet, &mut sent);
        }
    }
    shard.advance(now + Duration::from_secs(5), &mut sent);
    shard.advance(now + Duration::from_secs(10), &mut sent);
    while let Some(report) = shard.take_report(usize::MAX).reports.pop() {
        file.extend(report.chunk);
    }
    let replay = Replay::read(&file).expect("a room writes only what can be read");
    let commands =
        replay.entries().filter(|(_, logged)| matches!(logged.entry, Entry::Command { .. }));
    let taken = commands.count();
    let is_true = |((_, frame), encoded): ((FrameNo, &[u8]), &Vec<u8>)| encoded[1..] == *frame;
    assert!(
        taken <= PLAYED && replay.frames().zip(&log).take(taken).all(is_true),
        "a frame is forged"
    );
    assert!(replay.last_frame.0 as usize > taken, "the room has not gone on");
    taken - STORED
}
