//! A shard and real links in memory, on a fake clock.

use tickwarden_link::{Connection, Dialer, Lane, Queue};
use tickwarden_proto::limits::{CONNECTION_RATE, MAX_QUEUED_BYTES, PACKET_RATE, ROOM_LINGER};
use tickwarden_proto::wire::dismissed::Reason;
use tickwarden_proto::wire::{notice, report};
use tickwarden_proto::{Message, Ticket};

use super::*;

mod allocations;
mod long_logs;

type Sent = Vec<(Peer, Vec<u8>)>;

impl Network for Sent {
    fn send(&mut self, to: Peer, packet: &[u8]) {
        self.push((to, packet.into()));
    }
}

impl Shard {
    /// Has a room's first seat connect and load, with no link.
    pub(crate) fn load_first_seat(&mut self, now: Time, id: RoomId) {
        let loaded = wire::Loaded {
            game: "test@1".into(),
            start_hash: vec![0; 16],
            frames_held: 0,
            follows_moves: true,
            ..Default::default()
        };
        self.with_endpoint(now, id, &mut Sent::new(), |endpoint| {
            endpoint.handle(now, Input::Connected(Seat(0)));
            endpoint.handle(now, Input::Report(Seat(0), report::Kind::Loaded(loaded)));
        });
    }
}

struct Bench {
    shard: Shard,
    now: Time,
    sent: Sent,
}

struct Player {
    peer: Peer,
    connection: Connection,
    frames: u32,
    dismissed: Option<Reason>,
    closed: Option<wire::Closed>,
}

fn room_id(room: u16) -> RoomId {
    RoomId(u128::from(room).to_le_bytes())
}

fn dialer(room: u16, secret: u8, random: u8) -> Dialer {
    dialer_at(room, Seat(0), secret, random)
}

fn dialer_at(room: u16, seat: Seat, secret: u8, random: u8) -> Dialer {
    let (match_id, game, server) = Default::default();
    let (room, secret) = (room_id(room), Secret([secret; 32]));
    Dialer::new(
        &Ticket {
            match_id,
            game,
            seat,
            room,
            secret,
            server,
            centers: Vec::new(),
            build_sha256: None,
            offline: None,
        },
        [random; 16],
    )
}

impl Bench {
    fn new(capacity: u32) -> Self {
        Self { shard: Shard::new([9; 32], 1.0, capacity), now: Time::ZERO, sent: vec![] }
    }

    /// Opens a room with one seat, whose secret is all ones.
    fn open(&mut self, room: u16) -> Result<(), Malformed> {
        self.open_for(room, &[0])
    }

    fn open_for(&mut self, room: u16, teams: &[u32]) -> Result<(), Malformed> {
        let (room_id, header) = (room_id(room).0.into(), Some(wire::Header::sample(teams)));
        let secrets = vec![vec![1; 32]; teams.len()];
        let offer = wire::Offer { room_id, header, secrets, ..Default::default() };
        self.shard.open(self.now, offer, &mut self.sent)
    }

    fn deliver(&mut self, from: Peer, packet: &[u8]) -> PacketSource {
        self.shard.receive(self.now, from, &mut packet.to_vec(), &mut self.sent)
    }

    fn join(&mut self, room: u16, from: u8) -> Player {
        self.join_at(room, Seat(0), from)
    }

    fn join_at(&mut self, room: u16, seat: Seat, from: u8) -> Player {
        let (peer, mut dialer) = (Peer::Stream(from.into()), dialer_at(room, seat, 1, from));
        let mut round = || {
            self.deliver(peer, &dialer.transmit(self.now).unwrap());
            let (_, mut reply) = self.sent.extract_if(.., |(to, _)| *to == peer).next().unwrap();
            dialer.receive(self.now, &mut reply).unwrap()
        };
        let mut connection = round().or_else(round).unwrap();
        let loaded = wire::Loaded {
            game: "test@1".into(),
            start_hash: vec![0; 16],
            frames_held: 0,
            follows_moves: true,
            ..Default::default()
        };
        connection
            .send_control(&wire::Report { kind: Some(report::Kind::Loaded(loaded)), number: 0 });
        Player { peer, connection, frames: 0, dismissed: None, closed: None }
    }

    fn run(&mut self, ms: u32, players: &mut [&mut Player]) {
        for _ in 0..ms {
            for player in players.iter_mut() {
                let mut packet = vec![];
                while player.connection.transmit(self.now, &Queue::default(), &mut packet) {
                    self.deliver(player.peer, &packet);
                }
            }
            self.now = self.now + Duration::from_millis(1);
            self.shard.advance(self.now, &mut self.sent);
            for (to, mut packet) in self.sent.drain(..) {
                players
                    .iter_mut()
                    .filter(|player| player.peer == to)
                    .for_each(|p| p.take(self.now, &mut packet));
            }
        }
    }
}

impl Player {
    fn take(&mut self, now: Time, packet: &mut [u8]) {
        self.connection.receive(now, packet).unwrap();
        while self.connection.next_message(Lane::Play).unwrap().is_some() {
            self.frames += 1;
        }
        while let Some(bytes) = self.connection.next_message(Lane::Control).unwrap() {
            match wire::Notice::decode(bytes).unwrap().kind {
                Some(notice::Kind::Dismissed(notice)) => self.dismissed = Some(notice.reason()),
                Some(notice::Kind::Closed(closed)) => self.closed = Some(closed),
                _ => {}
            }
        }
    }
}

#[test]
fn what_is_not_authentic_gets_silence() {
    let mut bench = Bench::new(1);
    bench.open(1).unwrap();
    let peer = Peer::Stream(1);
    for (room, secret) in [(1, 2), (2, 1)] {
        let hello = dialer(room, secret, 1).transmit(Time::ZERO).unwrap();
        assert_eq!(bench.deliver(peer, &hello), PacketSource::UnknownTicket);
    }
    for len in [0, 1, 9, 75, 1200, 1201] {
        (0..=5).for_each(|kind| {
            assert!(!matches!(bench.deliver(peer, &vec![kind; len]), PacketSource::Seat(..)))
        });
    }
    assert_eq!((bench.sent.len(), bench.shard.connections.len()), (0, 0));
}

#[test]
fn a_new_connection_has_the_seat_at_once_and_the_old_one_cannot_take_it_back() {
    let mut bench = Bench::new(1);
    bench.open(1).unwrap();
    let mut old = bench.join(1, 1);
    bench.run(1001, &mut [&mut old]);
    let mut new = bench.join(1, 2);
    bench.run(1000, &mut [&mut new]);
    let mut goodbye = vec![];
    old.connection.goodbye(&mut goodbye);
    bench.deliver(old.peer, &goodbye);
    bench.run(1000, &mut [&mut old, &mut new]);
    assert_eq!((old.frames, new.frames, new.dismissed), (15, 45, None));
    assert_eq!(bench.shard.connections.len(), 1);
}

#[test]
fn a_replaced_or_malformed_connection_is_told_why_and_other_rooms_play_on() {
    let mut bench = Bench::new(2);
    (1..=2).for_each(|room| bench.open(room).unwrap());
    let [mut replaced, mut garbled, mut bystander] =
        [(1, 1), (1, 2), (2, 3)].map(|(r, from)| bench.join(r, from));
    garbled.connection.send_control(&vec![0_u8; 70_000]);
    bench.run(1001, &mut [&mut replaced, &mut bystander]);
    bench.run(1000, &mut [&mut garbled, &mut bystander]);
    assert_eq!(
        [replaced.dismissed, garbled.dismissed],
        [Some(Reason::Replaced), Some(Reason::Malformed)]
    );
    assert_eq!((bystander.frames, bench.shard.connections.len()), (30, 1));
}

#[test]
fn orders_from_a_store_that_has_gone_back_make_no_revoked_ticket_good_again() {
    let mut bench = Bench::new(1);
    bench.open(1).unwrap();
    for secret in [2, 1] {
        let (room_id, secrets) = (room_id(1).0.into(), vec![vec![secret; 32]]);
        let orders = wire::Orders { room_id, secrets, ..Default::default() };
        bench.shard.take_orders(bench.now, orders, &mut bench.sent);
    }
    assert_eq!(bench.shard.endpoints[&room_id(1)].0.access(Seat(0)).unwrap().secret.0, [2; 32]);
}

#[test]
fn a_silent_connection_is_told_goodbye() {
    let mut bench = Bench::new(1);
    bench.open(1).unwrap();
    let mut player = bench.join(1, 1);
    bench.shard.advance(player.connection.expires_at(), &mut bench.sent);
    let (_, mut last) = bench.sent.pop().unwrap();
    assert!(player.connection.receive(bench.now, &mut last).unwrap().goodbye);
    assert!(bench.shard.connections.is_empty());
}

#[test]
fn play_goes_on_when_the_address_changes() {
    let mut bench = Bench::new(1);
    bench.open(1).unwrap();
    let mut player = bench.join(1, 1);
    bench.run(1001, &mut [&mut player]);
    player.peer = Peer::Stream(2);
    bench.run(5000, &mut [&mut player]);
    assert_eq!(player.frames, 90);
}

#[test]
fn thousands_of_rooms_that_nobody_joins_leave_nothing_behind() {
    let mut bench = Bench::new(3000);
    // The first round leaves the shard's tables grown.
    let [first, second] =
        [0; 2].map(|_| allocation_counter::measure(|| bench.fill_and_forget(3000)));
    assert!(first.bytes_max > 3_000_000 && second.bytes_current <= 0, "{first:?}, {second:?}");
}

impl Bench {
    fn fill_and_forget(&mut self, rooms: u16) {
        (0..rooms).for_each(|room| self.open(room).unwrap());
        assert!(
            self.open(0).is_ok() && self.open(rooms).is_err(),
            "it is full, and a repeat is no new room"
        );
        self.now = self.now + Duration::from_secs(60);
        self.shard.advance(self.now, &mut self.sent);
        let mut more = true;
        while more {
            let collected = self.shard.take_report(1000);
            more = collected.more;
            for report in collected.reports {
                let room = RoomId::from_slice(&report.room_id).unwrap();
                self.shard.take_receipt(
                    self.now,
                    room,
                    Epoch(0),
                    wire::Receipt::Stored,
                    &mut self.sent,
                );
            }
        }
        self.now = self.now + ROOM_LINGER;
        self.shard.advance(self.now, &mut self.sent);
        assert_eq!((self.shard.endpoints.len(), self.shard.next_deadline()), (0, None));
    }
}

#[test]
fn a_loading_room_that_is_cancelled_frees_its_place_at_once_and_tells_its_players() {
    let mut bench = Bench::new(1);
    bench.open_for(1, &[0, 1]).unwrap();
    let mut player = bench.join(1, 1);
    bench.run(100, &mut [&mut player]);
    assert!(bench.open(2).is_err());

    let (room_id, route) = (room_id(1).0.into(), Some(wire::Route::default()));
    let orders = wire::Orders { room_id, route, is_cancelled: true, ..Default::default() };
    bench.shard.take_orders(bench.now, orders, &mut bench.sent);
    let collected = bench.shard.take_report(usize::MAX);
    assert_eq!((collected.open_rooms, collected.reports.len()), (0, 0));
    bench.open(2).unwrap();
    bench.run(100, &mut [&mut player]);
    assert_eq!(player.closed.unwrap().closing.unwrap().cause(), wire::closing::Cause::Cancelled);
}

#[test]
fn a_report_that_is_gathered_in_steps_has_each_room_that_stays_once() {
    let mut bench = Bench::new(5);
    (0..5).for_each(|room| bench.open(room).unwrap());
    bench.shard.advance(Time(Duration::from_secs(60)), &mut bench.sent);
    let mut collected = bench.shard.begin_report(usize::MAX);
    bench.shard.forget(room_id(3));
    for _ in 0..3 {
        assert!(!collected.is_complete());
        collected = bench.shard.extend_report(collected, 2);
    }
    let mut rooms: Vec<_> = collected.reports.iter().map(|report| report.room_id[0]).collect();
    rooms.sort_unstable();
    assert_eq!((collected.is_complete(), rooms), (true, vec![0, 1, 2, 4]));
}

#[test]
fn replayed_forged_cut_and_stray_packets_are_counted_and_cost_the_player_nothing() {
    let mut bench = Bench::new(1);
    bench.open(1).unwrap();
    let (mut player, mut good) = (bench.join(1, 1), vec![]);
    player.connection.transmit(bench.now, &Queue::default(), &mut good);
    bench.deliver(player.peer, &good);
    bench.run(1, &mut [&mut player]);
    let mut forged = good.clone();
    forged[9] += 1;
    for packet in [&good[..], &forged, &forged[..20], &good[..5], &[0xff; 1200]].repeat(10_000) {
        assert_eq!(bench.deliver(Peer::Stream(9), packet), PacketSource::Other);
    }
    let counters =
        [Flaw::Replayed, Flaw::Forged, Flaw::Stray].map(|flaw| bench.shard.dropped.of(flaw));
    assert_eq!((counters, bench.sent.len()), ([10_000, 20_000, 20_000], 0));
    bench.run(5000, &mut [&mut player]);
    assert_eq!((player.frames, bench.shard.take_report(0).dropped.total()), (75, 50_000));
}

#[test]
fn a_seats_own_flood_of_packets_is_cut_to_its_share_with_no_kick() {
    let mut bench = Bench::new(1);
    bench.open(1).unwrap();
    let (mut player, mut packet) = (bench.join(1, 1), vec![]);
    for _ in 0..1000 {
        bench.run(1, &mut [&mut player]);
        for _ in 0..20 {
            player.connection.seal_raw(&[], &mut packet);
            bench.deliver(player.peer, &packet);
        }
    }
    let taken = 20_000 - bench.shard.dropped.of(Flaw::Flood);
    let share = u128::from(PACKET_RATE.burst) + 1_000_000 / PACKET_RATE.interval.as_micros();
    assert!(u128::from(taken) <= share, "{taken}");
    bench.run(4001, &mut [&mut player]);
    assert_eq!((player.frames, player.dismissed), (75, None));
}

#[test]
fn a_seat_opens_only_so_many_connections_at_once() {
    let mut bench = Bench::new(1);
    bench.open(1).unwrap();
    (0..CONNECTION_RATE.burst as u8).for_each(|from| drop(bench.join(1, from)));
    let (peer, mut dialer) = (Peer::Stream(99), dialer(1, 1, 99));
    bench.deliver(peer, &dialer.transmit(bench.now).unwrap());
    dialer.receive(bench.now, &mut bench.sent.pop().unwrap().1).unwrap();
    let proof = dialer.transmit(bench.now).unwrap();
    assert_eq!(
        (bench.deliver(peer, &proof), bench.shard.dropped.of(Flaw::Flood)),
        (PacketSource::Other, 1)
    );
    bench.now = bench.now + CONNECTION_RATE.interval;
    assert!(matches!(bench.deliver(peer, &proof), PacketSource::Seat(..)));
}

#[test]
fn a_client_that_talks_and_never_reads_is_let_go_before_its_notices_pile_up() {
    let mut bench = Bench::new(1);
    bench.open(1).unwrap();
    let mut player = bench.join(1, 1);
    // Each is declined, in three bytes.
    let resume =
        wire::Report { kind: Some(report::Kind::Request(wire::Request::Resume.into())), number: 0 };
    let mut packet = vec![];
    bench.run(500, &mut [&mut player]);
    let loaded = wire::Loaded {
        game: "test@1".into(),
        start_hash: vec![0; 16],
        frames_held: 0,
        follows_moves: true,
        ..Default::default()
    };
    let mut offset = wire::Report { kind: Some(report::Kind::Loaded(loaded)), number: 0 }
        .encode_length_delimited_to_vec()
        .len() as u32;
    let requests = resume.encode_length_delimited_to_vec().repeat(300);
    while !bench.shard.connections.is_empty() {
        let item = [&[33][..], &offset.to_le_bytes(), &900_u16.to_le_bytes(), &requests].concat();
        player.connection.seal_raw(&item, &mut packet);
        (bench.now, offset) = (bench.now + Duration::from_millis(2), offset + 900);
        bench.deliver(player.peer, &packet);
        assert!((offset as usize) < MAX_QUEUED_BYTES + 2000);
    }
    assert!(offset as usize > MAX_QUEUED_BYTES);
}

#[test]
fn a_client_that_stops_reading_costs_little_memory_beyond_the_log() {
    let held_after = |minutes: u32| {
        let (mut bench, mut packet) = (Bench::new(1), vec![]);
        bench.open(1).unwrap();
        let mut player = bench.join(1, 1);
        bench.run(500, &mut [&mut player]);
        let stalled = allocation_counter::measure(|| {
            for tenth in 0..minutes * 600 {
                bench.now = bench.now + Duration::from_millis(100);
                player.connection.seal_raw(&[], &mut packet);
                bench.deliver(player.peer, &packet);
                if tenth % 10 == 0 {
                    bench.shard.note_contact(bench.now, Duration::ZERO, true);
                    bench.shard.take_report(usize::MAX);
                }
                bench.sent.clear();
            }
        });
        assert_eq!(bench.shard.connections.len(), 1);
        stalled.bytes_max
    };
    // An empty frame is one byte, and each second brings a notice that it lags and a chunk's end.
    let [short, long] = [1, 50].map(held_after);
    assert!(short < 20_000 && long < 50 * 900 + 130_000, "{short} and {long} bytes");
}

#[test]
fn when_a_room_panics_its_players_are_told_its_log_is_kept_and_other_rooms_go_on() {
    let mut bench = Bench::new(2);
    (1..=2).for_each(|room| bench.open(room).unwrap());
    let [mut victim, mut bystander] = [1, 2].map(|room| bench.join(room, room as u8));
    bench.run(1001, &mut [&mut victim, &mut bystander]);
    let chat = wire::Chat { text: "panic".into(), ..Default::default() };
    victim
        .connection
        .send_control(&wire::Report { kind: Some(report::Kind::Chat(chat)), number: 0 });
    bench.run(1000, &mut [&mut victim, &mut bystander]);

    let closing =
        Some(wire::Closing { cause: wire::closing::Cause::Interrupted.into(), missing_seats: 0 });
    assert_eq!(victim.closed, Some(wire::Closed { closing, last_frame: 15, stored: false }));
    assert_eq!((bystander.frames, bystander.closed), (30, None));
    let reports = bench.shard.take_report(usize::MAX).reports;
    let last = reports.iter().find(|report| report.is_last).unwrap();
    let chunk = tickwarden_proto::replay::read_chunk_record(&last.chunk).unwrap();
    assert_eq!(
        (&last.room_id[..], chunk.last_frame, chunk.closing),
        (&room_id(1).0[..], 15, closing)
    );
}

#[test]
fn a_room_that_comes_back_replaces_its_old_self_and_is_deaf_to_what_was_meant_for_that() {
    let mut bench = Bench::new(2);
    bench.open(1).unwrap();
    let header = wire::Header::sample(&[0]);
    let stored = Replay::read(&tickwarden_proto::replay::opening(&header)).unwrap();
    let resumption = Some(wire::Resumption {
        moves: vec![wire::Move { epoch: 2, frame: 0 }],
        ..Default::default()
    });
    let (room_id, secrets) = (room_id(1), vec![vec![1; 32]]);
    let offer = wire::Offer {
        room_id: room_id.0.into(),
        header: Some(header),
        secrets,
        resumption,
        ..Default::default()
    };
    bench.shard.resume(bench.now, offer, &stored, &mut bench.sent).unwrap();
    bench.deliver(Peer::Stream(1), &dialer(1, 1, 1).transmit(bench.now).unwrap());
    assert_eq!(bench.sent, [], "the center has not said that the match is here");
    let route = Some(wire::Route { server: String::new(), epoch: 2 });
    let orders = wire::Orders { room_id: room_id.0.into(), route, ..Default::default() };
    bench.shard.take_orders(bench.now, orders, &mut bench.sent);
    bench.join(1, 1);
    for (epoch, open_rooms) in [(0, 1), (2, 0)] {
        bench.shard.take_receipt(
            bench.now,
            room_id,
            Epoch(epoch),
            wire::Receipt::Moved,
            &mut bench.sent,
        );
        assert_eq!(bench.shard.open_rooms(), open_rooms);
    }
}
