//! Play in its steady state takes nothing from the allocator but room for the log.

use std::mem::take;

use tickwarden_proto::limits::MAX_PACKET_BYTES;

use super::*;

/// A network that has made room for its packets beforehand.
struct Outbox {
    bytes: Vec<u8>,
    packets: Vec<(Peer, usize)>,
}

impl Network for Outbox {
    fn send(&mut self, to: Peer, packet: &[u8]) {
        self.bytes.extend(packet);
        self.packets.push((to, packet.len()));
    }
}

/// Four players, who answer each frame with a hash and a command.
struct Fixture {
    bench: Bench,
    players: Vec<(Player, Queue)>,
    outbox: Outbox,
}

impl Fixture {
    fn new() -> Self {
        let mut bench = Bench::new(1);
        bench.open_for(1, &[0, 0, 1, 1]).unwrap();
        let players = (0..4).map(|n| (bench.join_at(1, Seat(n), n), Queue::default())).collect();
        let (bytes, packets) = (Vec::with_capacity(64 * MAX_PACKET_BYTES), Vec::with_capacity(64));
        Self { bench, players, outbox: Outbox { bytes, packets } }
    }

    /// Plays a second, and counts what the shard allocates meanwhile.
    fn play_a_second(&mut self) -> u64 {
        let Self { bench: Bench { shard, now, .. }, players, outbox } = self;
        let (mut count, mut packet) = (0, vec![]);
        let mut counted = |work: &mut dyn FnMut()| {
            count += allocation_counter::measure(work).count_total;
        };
        for _ in 0..1000 {
            for (player, commands) in players.iter_mut() {
                while player.connection.transmit(*now, commands, &mut packet) {
                    counted(&mut || _ = shard.receive(*now, player.peer, &mut packet, outbox));
                }
            }
            *now = *now + Duration::from_millis(1);
            counted(&mut || shard.advance(*now, outbox));
            for (to, len) in outbox.packets.drain(..) {
                let (player, commands) = players.iter_mut().find(|it| it.0.peer == to).unwrap();
                answer(player, commands, *now, outbox.bytes.drain(..len).collect());
            }
        }
        count
    }

    /// The center takes what is new. Gives its size.
    fn upload(&mut self) -> usize {
        let Bench { shard, now, sent } = &mut self.bench;
        let chunk = take(&mut shard.take_report(usize::MAX).reports[0].chunk);
        shard.take_receipt(*now, room_id(1), Epoch(0), wire::Receipt::Stored, sent);
        for (to, packet) in sent.drain(..) {
            self.outbox.send(to, &packet);
        }
        chunk.len()
    }
}

fn answer(player: &mut Player, commands: &mut Queue, now: Time, mut packet: Vec<u8>) {
    let held = player.frames;
    player.take(now, &mut packet);
    commands.release(player.connection.play_acked());
    for frame in held + 1..=player.frames {
        let hash = wire::FrameHash { frame, hash: u128::from(frame).to_le_bytes().into() };
        player
            .connection
            .send_routine(&wire::Report { kind: Some(report::Kind::Hash(hash)), number: 0 });
        let payload = b"attack that unit".into();
        commands.push(&wire::Command {
            number: frame,
            payload,
            frames_held: frame,
            last_frame: 0,
            ..Default::default()
        });
    }
}

#[test]
fn two_minutes_of_frames_commands_and_hashes_allocate_only_the_log() {
    let mut fixture = Fixture::new();
    let seconds: Vec<_> = (0..130).map(|_| (fixture.play_a_second(), fixture.upload())).collect();
    let (counters, uploads): (Vec<_>, Vec<_>) = seconds.into_iter().skip(10).unzip();
    assert!(uploads.iter().all(|&bytes| bytes > 15 * 4 * 16), "every command is logged");
    // A block for each 4 KiB of the log, and the doublings of the lists that find its frames.
    let for_the_log = uploads.iter().sum::<usize>() as u64 / 4096 + 10;
    assert!(counters.iter().sum::<u64>() <= for_the_log, "{counters:?}");
}
