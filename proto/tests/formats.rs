//! Tickets, the log encoding and replay files, whole and broken.

#![allow(clippy::unwrap_used)]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickwarden_proto::replay::{self, Replay, ReplayError};
use tickwarden_proto::*;

fn ticket() -> String {
    let (match_id, game, server) = ("m1".into(), "test@1".into(), "127.0.0.1:9".into());
    let (room, secret) = (RoomId([1; 16]), Secret([2; 32]));
    Ticket {
        match_id,
        game,
        seat: Seat(3),
        room,
        secret,
        server,
        centers: Vec::new(),
        build_sha256: None,
        offline: None,
    }
    .encode()
}

/// Chunk `index` of a log with one command in every frame and one frame in every chunk.
fn chunk(index: u32) -> wire::Chunk {
    let (mut entries, mut frames) = (vec![], vec![]);
    log::put_command(&mut entries, Seat(1), index, b"go");
    log::put_delimited(&mut frames, &entries);
    wire::Chunk { index, last_frame: index + 1, frames, ..Default::default() }
}

fn key() -> SigningKey {
    SigningKey::from_seed(&[7; 32])
}

fn header() -> Header {
    wire::Header { build_sha256: vec![5; 32], ..wire::Header::sample(&[0, 1]) }.try_into().unwrap()
}

/// The last is the signature and the result together.
fn records(chunks: &[wire::Chunk]) -> Vec<Vec<u8>> {
    let mut records = vec![replay::opening(&header().wire)];
    records.extend(chunks.iter().map(replay::chunk_record));
    let mut file = records.concat();
    let proof = replay::seal(&mut file, &header(), 1, b"{}", &key());
    records.push(file.split_off(proof.replay_bytes));
    records
}

#[test]
fn a_ticket_survives_wrapping_and_hides_its_secret() {
    let text = ticket();
    let ticket: Ticket = format!(" {}\r\n  {}\n", &text[..40], &text[40..]).parse().unwrap();
    assert_eq!((ticket.seat, ticket.encode()), (Seat(3), text));
    assert!(!format!("{ticket:?}").contains("2, 2"));
}

#[test]
fn a_cut_or_mistyped_ticket_is_called_damaged() {
    let text = ticket();
    for at in 4..text.len() {
        let typo = if &text[at..=at] == "A" { "B" } else { "A" };
        for bad in [text[..at].to_owned(), [&text[..at], typo, &text[at + 1..]].concat()] {
            assert_eq!(bad.parse::<Ticket>().unwrap_err(), TicketError::Damaged);
        }
    }
    assert_eq!("hello".parse::<Ticket>().unwrap_err(), TicketError::NotATicket);
}

#[test]
fn the_log_encoding_is_pinned() {
    let mut frame = vec![];
    log::put_command(&mut frame, Seat(1), 300, b"go");
    log::put_event(&mut frame, Entry::Forfeited { seat: Seat(0), cause: ForfeitCause::Abandoned });
    assert_eq!(frame, b"\x01\xac\x02\x02go\x43\x00\x01\x00");
    let first = log::entries(&frame, 2).next().unwrap().unwrap();
    assert_eq!((first.number, first.entry), (300, Entry::Command { seat: Seat(1), bytes: b"go" }));
    assert!(log::entries(&frame, 1).next().unwrap().is_err(), "there is no seat 1");
}

#[test]
fn a_replay_cut_at_any_byte_reads_to_its_last_whole_chunk() {
    let records = records(&[chunk(0), chunk(1), chunk(2)]);
    let file = records.concat();
    for cut in 0..file.len() {
        let whole = (1..=records.len()).filter(|&n| records[..n].concat().len() <= cut).count();
        match Replay::read(&file[..cut]) {
            Ok(replay) => {
                assert_eq!((replay.entries().count() + 1, replay.result), (whole, None), "{cut}");
            }
            Err(error) => assert_eq!(whole, 0, "{error}"),
        }
    }
    assert_eq!(Replay::read(&file).unwrap().result.unwrap(), b"{}");
}

#[test]
fn any_flipped_bit_in_a_replay_is_an_error() {
    let file = records(&[chunk(0), chunk(1)]).concat();
    for bit in 0..file.len() * 8 {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Replay::read(&damaged).is_err(), "bit {bit}");
    }
}

#[test]
fn the_signature_covers_the_log_the_build_the_revision_and_the_result() {
    let records = records(&[chunk(0)]);
    let proof = Replay::read(&records.concat()).unwrap().proof.unwrap();
    let signed = [
        &b"tickwarden result 1\n"[..],
        &sha256(&records[..2].concat()),
        &[5; 32],
        &[1, 0, 0, 0],
        b"{}",
    ];
    let public =
        ring::signature::UnparsedPublicKey::new(&ring::signature::ED25519, key().public().0);
    assert!(public.verify(&signed.concat(), &proof.signature).is_ok());
    assert!(proof.holds_for(b"{}") && !proof.holds_for(b"{ }"));
    assert!(!Proof { revision: 2, ..proof }.holds_for(b"{}"));

    // Every checksum is right in this one.
    let other = replay::chunk_record(&wire::Chunk { frames: vec![0], ..chunk(0) });
    let altered = Replay::read(&[&records[0][..], &other, &records[2]].concat()).unwrap();
    assert!(!altered.proof.unwrap().holds_for(b"{}"));
    assert!(Replay::read(&[records.concat(), other].concat()).is_err(), "nothing may follow");
}

#[test]
fn a_state_arrives_whole_in_pieces_and_no_larger_than_the_limit() {
    let carry = |len: usize| {
        let state = wire::Snapshot {
            frame: 9,
            bytes: (0..len).map(|at| (at % 251) as u8).collect(),
            deflated: vec![],
        };
        let (mut sender, mut receiver) = (
            state_parts::Sender::new(state.clone()),
            state_parts::Receiver::new(limits::MAX_UPLOAD_BYTES),
        );
        assert_eq!(sender.next(limits::SEND_WINDOW_BYTES as usize), None, "the lane is full");
        let stray = wire::StatePart {
            offset: 7,
            bytes: vec![1],
            is_last: true,
            frame: 1,
            is_deflated: false,
        };
        assert_eq!(receiver.add(stray), Ok(None));
        let arrived =
            std::iter::from_fn(|| sender.next(0)).find_map(|part| receiver.add(part).transpose());
        arrived.unwrap().map(|arrived| assert!(arrived == state))
    };
    assert!(
        [0, 1, 16_384, 50_000, limits::MAX_UPLOAD_BYTES].into_iter().all(|len| carry(len).is_ok())
    );
    assert!(carry(limits::MAX_UPLOAD_BYTES + 1).is_err());
}

#[test]
fn a_missing_chunk_and_a_newer_format_are_named() {
    let error = Replay::read(&records(&[chunk(0), chunk(2)]).concat()).unwrap_err();
    assert!(error.to_string().contains("missing or out of order"), "{error}");
    assert!(Replay::read(&[records(&[]).concat(), vec![0]].concat()).is_err(), "a stray byte");
    assert_eq!(Replay::read(b"TWRPL\n\x02\x00").unwrap_err(), ReplayError::UnknownVersion(2));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_replay_that_reads_gives_a_game_only_real_seats(
        frame in prop::collection::vec(prop_oneof![0..4_u8, 64..70_u8, any::<u8>()], 0..8),
    ) {
        let mut frames = vec![];
        log::put_delimited(&mut frames, &frame);
        if let Ok(replay) = Replay::read(&records(&[wire::Chunk { frames, ..chunk(0) }]).concat()) {
            for (_, logged) in replay.entries() {
                let (kind, seat, _) = logged.entry.to_parts();
                prop_assert!(seat < 2 || kind >= 4);
            }
        }
    }
}

#[test]
fn a_large_state_travels_deflated_and_never_inflates_past_the_limit() {
    let units = |len: usize| (0..len).map(|at| (at / 64 % 251) as u8).collect::<Vec<_>>();
    let state = units(limits::MAX_SNAPSHOT_BYTES);
    let packed = wire::Snapshot::pack(FrameNo(9), state.clone()).unwrap();
    let mut sender = state_parts::Sender::new(packed);
    assert!(sender.bytes().len() < state.len() / 10);
    assert_eq!(sender.for_peer(false), None, "a client of 0.1 takes no state of this size");
    let mut receiver = state_parts::Receiver::new(limits::MAX_DEFLATED_SNAPSHOT_BYTES);
    let arrived =
        std::iter::from_fn(|| sender.next(0)).find_map(|part| receiver.add(part).unwrap());
    assert!(arrived.unwrap().state().unwrap() == state);

    let small = state_parts::Sender::new(wire::Snapshot::pack(FrameNo(9), units(9000)).unwrap());
    assert_eq!(small.for_peer(false).unwrap().bytes(), units(9000));

    let too_large = units(limits::MAX_SNAPSHOT_BYTES + 1);
    let deflated = miniz_oxide::deflate::compress_to_vec(&too_large, 1);
    assert!(wire::Snapshot { deflated, ..Default::default() }.state().is_err());
    assert_eq!(wire::Snapshot::pack(FrameNo(9), too_large), None);
}
