//! Matches on a network that loses packets and carries rubbish.

use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream, UdpSocket};

use serde_json::json;
use tickwarden_proto::Ticket;
use tickwarden_sim_core::{Entry, Rng, Seat};

use crate::*;

/// Relays one client's datagrams whenever it is pumped, and loses a fifth of them.
struct LossyRelay {
    socket: UdpSocket,
    server: SocketAddr,
    client: Option<SocketAddr>,
    rng: Rng,
}

impl LossyRelay {
    fn pump(&mut self, blackout: bool) {
        let mut packet = [0; 2000];
        while let Ok((len, from)) = self.socket.recv_from(&mut packet) {
            assert!(len <= 1200);
            let to = if from == self.server { self.client.unwrap() } else { self.server };
            self.client = Some(from).filter(|&from| from != self.server).or(self.client);
            if !blackout && !self.rng.chance(1, 5) {
                self.socket.send_to(&packet[..len], to).unwrap();
            }
        }
    }
}

#[test]
fn through_loss_and_a_blackout_every_command_is_in_the_log_once_and_in_order() {
    let site = Site::start(4.0);
    let tickets = site.create("m", json!({"max_frames": 900}));
    let ticket: Ticket = tickets[0].parse().unwrap();
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    let relayed = Ticket { server: socket.local_addr().unwrap().to_string(), ..ticket.clone() };
    let mut relay = LossyRelay {
        socket,
        server: ticket.server.parse().unwrap(),
        client: None,
        rng: Rng::new(1),
    };

    let (other, mut client) = (spawn_bot(&tickets[1]), player(&relayed.encode(), Transport::Udp));
    let (mut sent, mut has_reconnected) = (0_u8, false);
    let played = poll_until(&mut client, |client| {
        has_reconnected |= client.status() == Status::Reconnecting;
        let blackout = client.frame().0 >= 100 && !has_reconnected;
        let quota = if blackout { 150 } else { client.frame().0.min(250) };
        if u32::from(sent) < quota && client.send(&[0xff, sent]).is_ok() {
            sent += 1;
        }
        relay.pump(blackout);
        client.status() == Status::Finished
    });
    assert_eq!((played, has_reconnected, sent), (Ok(()), true, 250));
    other.join().unwrap().unwrap();
    assert_eq!(syncs(&site.result("m")), [SyncState::Ok; 2]);
    let replay = site.replay("m");
    let logged = replay.entries().filter_map(|(_, logged)| match logged.entry {
        Entry::Command { seat: Seat(0), bytes } => Some(bytes[1]),
        _ => None,
    });
    assert_eq!(logged.collect::<Vec<_>>(), (0..250).collect::<Vec<_>>());
}

#[test]
fn rubbish_gets_silence_or_a_closed_stream_and_disturbs_no_match() {
    let site = Site::start(5.0);
    let tickets = site.create("m", json!({"max_frames": 300}));
    let server = tickets[0].parse::<Ticket>().unwrap().server;
    let bots: Vec<_> = tickets.iter().map(|ticket| spawn_bot(ticket)).collect();

    let (socket, mut rng) = (UdpSocket::bind("127.0.0.1:0").unwrap(), Rng::new(1));
    for len in [0, 1, 29, 75, 1200, 1201, 9000].repeat(100) {
        let mut packet: Vec<u8> = (0..len).map(|_| rng.below(256) as u8).collect();
        packet.iter_mut().take(1).for_each(|kind| *kind %= 6);
        socket.send_to(&packet, &server).unwrap();
        thread::sleep(Duration::from_millis(2));
    }
    for opening in [&b"\xff\xff oversized"[..], b"\x03\x00abc", b""] {
        let mut stream = TcpStream::connect(&server).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(opening).unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0, "it is closed with nothing said");
    }

    bots.into_iter().for_each(|bot| drop(bot.join().unwrap().unwrap()));
    assert_eq!(syncs(&site.result("m")), [SyncState::Ok; 2]);
    socket.set_nonblocking(true).unwrap();
    assert_eq!(socket.recv(&mut [0; 2000]).unwrap_err().kind(), ErrorKind::WouldBlock);
}
