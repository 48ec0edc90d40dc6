use std::time::Duration;

use tickwarden_battle_server::logic::{Network, Peer, Shard};
use tickwarden_link::{Dialer, Queue, Time};
use tickwarden_proto::limits::MAX_PACKET_BYTES;
use tickwarden_proto::replay::{self, Replay};
use tickwarden_proto::{Entry, wire};

use crate::script::{self, Hostile, ROOM, SECRET};

/// The server has been up for a month.
pub(crate) const START: Time = Time(Duration::from_secs(30 * 86_400));

#[derive(Default)]
pub(crate) struct Sent(pub(crate) Vec<(Peer, Vec<u8>)>);

impl Network for Sent {
    fn send(&mut self, to: Peer, packet: &[u8]) {
        assert!(packet.len() <= MAX_PACKET_BYTES);
        self.0.push((to, packet.into()));
    }
}

pub(crate) fn connect(shard: &mut Shard, sent: &mut Sent, seat: u8) -> Hostile {
    let (peer, mut dialer) =
        (Peer::Stream(seat.into()), Dialer::new(&script::ticket(seat), [seat; 16]));
    let mut round = || {
        shard.receive(START, peer, &mut dialer.transmit(START)?, sent);
        let (_, mut reply) = sent.0.drain(..).find(|(to, _)| *to == peer)?;
        dialer.receive(START, &mut reply).ok()?
    };
    let connection = round().or_else(round).expect("a true ticket opens its seat");
    Hostile { connection, play: Queue::default() }
}

fn join(shard: &mut Shard, sent: &mut Sent, seat: u8) -> Hostile {
    let mut player = connect(shard, sent, seat);
    let loaded =
        wire::Loaded { game: "test@1".into(), start_hash: vec![0; 16], ..Default::default() };
    player
        .connection
        .send_control(&wire::Report { kind: Some(wire::report::Kind::Loaded(loaded)), number: 0 });
    player
}

/// Two hostile players in a running room. Whatever they do, its log stays readable and keeps time.
/// Returns how many commands and pauses they got into it.
pub fn server_packets(bytes: &[u8]) -> usize {
    let (mut shard, mut sent, mut now) = (Shard::new([9; 32], 1.0, 1), Sent::default(), START);
    let header = wire::Header::sample(&[0, 1]);
    let mut file = replay::opening(&header);
    let secrets = vec![SECRET.0.into(); 2];
    let offer =
        wire::Offer { room_id: ROOM.0.into(), header: Some(header), secrets, ..Default::default() };
    shard.open(now, offer, &mut sent).expect("the offer is sound");
    let mut players = [0, 1].map(|seat| join(&mut shard, &mut sent, seat));

    let loading = [(2, &[][..]), (2 + 128, &[])];
    for step in loading.into_iter().chain(script::steps(bytes)) {
        let seat = step.0 >> 7;
        for mut packet in players[usize::from(seat)].act(&mut now, step) {
            shard.receive(now, Peer::Stream(seat.into()), &mut packet, &mut sent);
        }
        shard.advance(now, &mut sent);
        for (_, packet) in sent.0.drain(..) {
            players
                .iter_mut()
                .for_each(|player| _ = player.connection.receive(now, &mut packet.clone()));
        }
    }
    shard.halt(now, &mut sent);
    while let Some(report) = shard.take_report(usize::MAX).reports.pop() {
        file.extend(report.chunk);
    }
    let replay = Replay::read(&file).expect("a room writes only what can be read");
    let paused: f64 = replay.pauses.iter().map(|pause| f64::from(pause.length_ms) / 1e3).sum();
    let lost = ((now - START).as_secs_f64() - paused) * 15.0 - f64::from(replay.last_frame.0);
    let has_end = replay.entries().any(|(_, logged)| matches!(logged.entry, Entry::End { .. }));
    assert!(
        lost >= 0.0 && (lost < 2.0 || has_end || replay.closing.is_some()),
        "{lost} frames are missing"
    );
    replay.entries().filter(|(_, logged)| logged.number > 0).count() + replay.pauses.len()
}
