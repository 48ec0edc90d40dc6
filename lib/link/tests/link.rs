//! Both ends of a link in memory, on a fake clock.

use std::time::Duration;

use tickwarden_link::*;
use tickwarden_proto::{Message, RoomId, Seat, Secret, Ticket};
use tickwarden_sim_core::Rng;

const SECRET: Secret = Secret([7; 32]);
const NOW: Time = Time::ZERO;

fn dialer(secret: Secret, random: u8) -> Dialer {
    let (match_id, game, server) = Default::default();
    let ticket = Ticket {
        match_id,
        game,
        seat: Seat(0),
        room: RoomId([1; 16]),
        secret,
        server,
        centers: Vec::new(),
        build_sha256: None,
        offline: None,
    };
    Dialer::new(&ticket, [random; 16])
}

fn admit(acceptor: &mut Acceptor, from: char, packet: &[u8], newest: u64) -> Admission<char> {
    HandshakePacket::parse(packet)
        .map_or(Admission::Forged, |k| acceptor.admit(NOW, from, &k, &SECRET, newest))
}

/// Takes `dialer` at address 'a' as far as its proof.
fn proof(acceptor: &mut Acceptor, dialer: &mut Dialer) -> Vec<u8> {
    let hello = dialer.transmit(NOW).expect("a hello");
    let Admission::Challenge(mut reply) = admit(acceptor, 'a', &hello, 0) else {
        panic!("no reply")
    };
    assert!(reply.len() <= hello.len());
    assert!(matches!(dialer.receive(NOW, &mut reply), Ok(None)));
    dialer.transmit(NOW).expect("a proof")
}

fn connect() -> (Connection, Opened<char>) {
    let (mut acceptor, mut dialer) = (Acceptor::new([9; 32]), dialer(SECRET, 1));
    let proof = proof(&mut acceptor, &mut dialer);
    let Admission::Opened(mut server) = admit(&mut acceptor, 'a', &proof, 0) else {
        panic!("refused")
    };
    let client = dialer.receive(NOW, &mut packet(&mut server.connection, NOW));
    (client.ok().flatten().expect("a connection"), *server)
}

fn packet(from: &mut Connection, now: Time) -> Vec<u8> {
    let mut packet = vec![];
    assert!(from.transmit(now, &Queue::default(), &mut packet));
    packet
}

fn millis(ms: u64) -> Time {
    Time(Duration::from_millis(ms))
}

/// A server that sends to a client over a network that `delay` decides, packet by packet.
struct Net<F> {
    ms: u64,
    ends: [Connection; 2],
    play: [Queue; 2],
    flying: Vec<(u64, usize, Vec<u8>)>,
    /// Given the time and the receiving end (0 is the client), a delay or a loss.
    delay: F,
    /// What the client got on each lane, and when.
    got: [Vec<(u64, Vec<u8>)>; 2],
}

impl<F: FnMut(u64, usize) -> Option<u64>> Net<F> {
    fn new(delay: F) -> Self {
        let (client, server) = connect();
        let (play, got) = Default::default();
        Self { ms: 0, ends: [client, server.connection], play, flying: vec![], delay, got }
    }

    fn run(&mut self, ms: u64) {
        for _ in 0..ms {
            self.ms += 1;
            let now = millis(self.ms);
            for (_, to, mut packet) in self.flying.extract_if(.., |(at, ..)| *at <= self.ms) {
                assert_ne!(
                    self.ends[to].receive(now, &mut packet).err(),
                    Some(Rejected::Malformed)
                );
            }
            for lane in [Lane::Play, Lane::Control] {
                while let Some(bytes) = self.ends[0].next_message(lane).expect("a legal length") {
                    self.got[lane as usize].push((self.ms, Message::decode(bytes).expect("bytes")));
                }
            }
            for (from, (end, play)) in self.ends.iter_mut().zip(&mut self.play).enumerate() {
                play.release(end.play_acked());
                let mut packet = vec![];
                while end.transmit(now, play, &mut packet) {
                    assert!(packet.len() <= 1200);
                    if let Some(delay) = (self.delay)(self.ms, 1 - from) {
                        self.flying.push((self.ms + delay, 1 - from, packet.clone()));
                    }
                }
            }
        }
    }
}

#[test]
fn a_wrong_secret_or_any_altered_byte_opens_nothing() {
    let mut acceptor = Acceptor::new([9; 32]);
    let wrong = dialer(Secret([8; 32]), 1).transmit(NOW).unwrap();
    assert!(matches!(admit(&mut acceptor, 'a', &wrong, 0), Admission::Forged));
    let hello = dialer(SECRET, 1).transmit(NOW).unwrap();
    for good in [hello, proof(&mut acceptor, &mut dialer(SECRET, 1))] {
        for at in 0..good.len() {
            let mut bad = good.clone();
            bad[at] ^= 2;
            assert!(matches!(admit(&mut acceptor, 'a', &bad, 0), Admission::Forged), "byte {at}");
            assert!(matches!(admit(&mut acceptor, 'a', &good[..at], 0), Admission::Forged));
        }
    }
}

#[test]
fn a_proof_works_once_from_its_own_address_on_its_own_server() {
    let mut acceptor = Acceptor::new([9; 32]);
    let [old, new] = [1, 2].map(|random| proof(&mut acceptor, &mut dialer(SECRET, random)));
    assert!(matches!(admit(&mut acceptor, 'b', &new, 0), Admission::Ignored));
    assert!(matches!(admit(&mut Acceptor::new([8; 32]), 'a', &new, 0), Admission::Ignored));
    let Admission::Opened(opened) = admit(&mut acceptor, 'a', &new, 0) else { panic!("refused") };
    for late in [old, new] {
        assert!(matches!(admit(&mut acceptor, 'a', &late, opened.serial), Admission::Ignored));
    }
}

#[test]
fn altered_cut_reflected_and_replayed_packets_are_rejected() {
    let (mut client, mut server) = connect();
    client.send_control(&b"secret".to_vec());
    let good = packet(&mut client, NOW);
    assert!(!good.windows(6).any(|window| window == b"secret"));
    for at in 0..good.len() {
        let mut bad = good.clone();
        bad[at] ^= 1;
        assert!(server.connection.receive(NOW, &mut bad).is_err());
        assert!(server.connection.receive(NOW, &mut good[..at].to_vec()).is_err());
    }
    assert!(client.receive(NOW, &mut good.clone()).is_err());
    assert!(server.connection.receive(NOW, &mut good.clone()).is_ok());
    assert_eq!(server.connection.receive(NOW, &mut good.clone()).err(), Some(Rejected::Replayed));
}

#[test]
fn a_new_address_gets_no_more_than_it_sent_until_it_answers_a_probe() {
    let (mut client, Opened { mut connection, mut path, .. }) = connect();
    let (mut sent, mut probe) = (0, vec![]);
    let is_probed = [0, 250].map(|ms| {
        let mut packet = packet(&mut client, millis(ms));
        sent += packet.len();
        let received = connection.receive(NOW, &mut packet).unwrap();
        path.observe('b', received, &mut connection, &mut probe)
    });
    assert!(
        is_probed == [false, true] && probe.len() <= sent,
        "a keep-alive is smaller than a probe"
    );
    assert_eq!(path.address(), 'a');

    client.receive(NOW, &mut probe).unwrap();
    let received = connection.receive(NOW, &mut packet(&mut client, millis(250))).unwrap();
    path.observe('b', received, &mut connection, &mut probe);
    assert_eq!(path.address(), 'b');
}

#[test]
fn with_ten_busy_seats_at_300_ms_a_loss_costs_one_frame() {
    let mut net = Net::new(|ms, to| ((ms, to) != (1341, 0)).then_some(150));
    for _ in 0..40 {
        net.play[1].push(&vec![1_u8; 10 * 30]);
        net.run(67);
    }
    net.run(200);
    let late: Vec<_> = (0..).zip(&net.got[0]).map(|(n, (at, _))| at - (n * 67 + 151)).collect();
    assert_eq!(late, [vec![0; 20], vec![67], vec![0; 19]].concat());
    // The handshake took no time, and its sample has to fade.
    net.run(20_000);
    assert!((299..=300).contains(&net.ends[1].quality().round_trip.unwrap().as_millis()));
}

#[test]
fn both_lanes_arrive_whole_and_in_order_through_loss_and_reordering() {
    for seed in 0..20 {
        let (mut sizes, mut rng) = (Rng::new(seed), Rng::with_stream(seed, 1));
        let mut net = Net::new(|_, _| rng.chance(7, 10).then(|| 20 + u64::from(rng.below(150))));
        let mut sent = vec![];
        for n in 0..100 {
            let longest = if n % 25 == 0 { 60_000 } else { 300 };
            sent.push(vec![n; sizes.below(longest) as usize]);
            net.play[1].push(&sent[usize::from(n)]);
            net.ends[1].send_control(&sent[usize::from(n)]);
            net.run(30);
        }
        net.run(20_000);
        for got in net.got {
            assert!(got.into_iter().map(|(_, bytes)| bytes).eq(sent.clone()), "seed {seed}");
        }
        assert_eq!((net.play[1].held(), net.ends[1].control_held()), (0, 0), "seed {seed}");
    }
}

#[test]
fn play_recovers_after_acks_are_held_back_for_ten_seconds() {
    let mut net = Net::new(|ms, to| (to == 0 || ms > 10_000).then_some(50));
    for _ in 0..180 {
        net.play[1].push(&vec![1_u8; 600]);
        net.run(67);
    }
    assert_eq!(net.got[0].len(), 180);
    assert_eq!(net.got[0][179].0, 179 * 67 + 51, "the last frame is on time again");
}

#[test]
fn an_idle_link_stays_alive_and_a_cut_one_expires() {
    let mut net = Net::new(|ms, _| (ms < 10_000).then_some(10));
    net.run(10_000);
    assert!(net.ends.iter().all(|end| end.expires_at() > millis(12_000)));
    net.run(4000);
    assert!(net.ends.iter().all(|end| end.expires_at() < millis(13_100)));
}
