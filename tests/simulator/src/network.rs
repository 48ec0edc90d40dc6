//! The packets on their way, and each player's path.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::Duration;

use tickwarden_battle_server::datagrams::Address;
use tickwarden_battle_server::logic::{self, PacketSource, Peer};
use tickwarden_client::logic::Route;
use tickwarden_link::{REJECTION, Time};
use tickwarden_proto::limits::MAX_PACKET_BYTES;
use tickwarden_sim_core::Rng;

use crate::{Act, SeatPlan};
use tickwarden_system::Channel;

/// What a socket holds for a client that does not read.
const SOCKET_BUFFER_PACKETS: usize = 256;
/// IPv4 with UDP; and with TCP, its timestamps and the packet's length.
const UDP_HEADER_BYTES: usize = 28;
const TCP_HEADER_BYTES: usize = 54;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Up,
    Down,
}

/// One of a client's sockets.
#[derive(Clone, Copy)]
struct Endpoint {
    player: u16,
    route: Route,
    port: u16,
    /// The number of the battle server at the other end.
    server: usize,
}

impl Endpoint {
    fn peer(self) -> Peer {
        let [high, low] = self.player.to_be_bytes();
        match self.route {
            Route::Udp => Peer::Datagram(SocketAddr::from(([10, 0, high, low], self.port)).into()),
            Route::Tcp => Peer::Stream(u64::from(self.player) << 16 | u64::from(self.port)),
        }
    }

    fn of(peer: Peer, server: usize) -> Self {
        match peer {
            Peer::Datagram(Address { remote: SocketAddr::V4(at), .. }) => Self {
                player: at.ip().to_bits() as u16,
                route: Route::Udp,
                port: at.port(),
                server,
            },
            Peer::Datagram(_) => unreachable!("every client here has IPv4"),
            Peer::Stream(id) => {
                Self { player: (id >> 16) as u16, route: Route::Tcp, port: id as u16, server }
            }
        }
    }
}

struct Lane {
    channel: Channel,
    dark_until: Time,
    /// When the TCP stream's last segment arrives.
    stream_free_at: Option<Time>,
    bytes: u64,
}

struct Path {
    lanes: [Lane; 2],
    port: u16,
    is_stream_dead: bool,
    datagram_limit: u32,
    datagrams_sent: u32,
    inbox: VecDeque<(Route, Vec<u8>)>,
}

pub(crate) struct Network {
    now: Time,
    paths: Vec<Path>,
    /// By arrival, and then by the order of sending.
    flying: BTreeMap<(Time, u64), (Way, Endpoint, Vec<u8>)>,
    sent: u64,
    /// The server that is sending.
    speaker: usize,
    pub(crate) is_within_mtu: bool,
}

impl Network {
    pub(crate) fn new() -> Self {
        let (now, paths, flying, sent, speaker) = Default::default();
        Self { now, paths, flying, sent, speaker, is_within_mtu: true }
    }

    /// Gives the next player a path. `seed` is its match's.
    pub(crate) fn add_path(&mut self, seed: u64, seat: u8, plan: &SeatPlan) {
        // Each has its own randomness, so that one seat's traffic cannot change another's luck.
        let lanes = [100, 200].map(|stream| Lane {
            channel: Channel::new(
                plan.conditions,
                Rng::with_stream(seed, stream + u64::from(seat)),
            ),
            dark_until: Time::ZERO,
            stream_free_at: None,
            bytes: 0,
        });
        let (port, is_stream_dead, datagrams_sent, inbox) = Default::default();
        self.paths.push(Path {
            lanes,
            port,
            is_stream_dead,
            datagram_limit: u32::MAX,
            datagrams_sent,
            inbox,
        });
    }

    pub(crate) fn next_arrival(&self) -> Option<Time> {
        self.flying.first_key_value().map(|(&(at, _), _)| at)
    }

    /// Delivers all that has arrived by `now`. `receive` takes what is for the server with that number.
    pub(crate) fn advance(
        &mut self,
        now: Time,
        mut receive: impl FnMut(usize, Peer, &mut [u8], &mut Self) -> PacketSource,
    ) {
        self.now = now;
        while let Some(next) = self.flying.first_entry().filter(|next| next.key().0 <= now) {
            let (way, endpoint, mut packet) = next.remove();
            let path = &mut self.paths[usize::from(endpoint.player)];
            if way == Way::Up {
                let source = receive(endpoint.server, endpoint.peer(), &mut packet, self);
                if (source, endpoint.route) == (PacketSource::UnknownTicket, Route::Tcp) {
                    self.carry(Way::Down, endpoint, REJECTION);
                }
            } else if endpoint.port == path.port && path.inbox.len() < SOCKET_BUFFER_PACKETS {
                path.inbox.push_back((endpoint.route, packet));
            }
        }
    }

    /// For this server to send on.
    pub(crate) fn as_server(&mut self, server: usize) -> &mut Self {
        self.speaker = server;
        self
    }

    /// Whether the player could make a call to the center now.
    pub(crate) fn is_lit(&self, player: u16) -> bool {
        self.paths[usize::from(player)].lanes.iter().all(|lane| lane.dark_until <= self.now)
    }

    /// The player's client has closed its sockets.
    pub(crate) fn reopen(&mut self, player: u16) {
        let path = &mut self.paths[usize::from(player)];
        (path.port, path.is_stream_dead, path.datagrams_sent) =
            (path.port.wrapping_add(1), false, 0);
        path.lanes.iter_mut().for_each(|lane| lane.stream_free_at = None);
        path.inbox.clear();
    }

    /// Does nothing with an act that does not concern the network.
    pub(crate) fn apply(&mut self, player: u16, act: &Act) {
        let (now, path) = (self.now, &mut self.paths[usize::from(player)]);
        let darken = |lanes: &mut [Lane], length: Duration| {
            lanes.iter_mut().for_each(|lane| lane.dark_until = lane.dark_until.max(now + length));
        };
        match *act {
            Act::Path(conditions) => {
                path.lanes.iter_mut().for_each(|lane| lane.channel.conditions = conditions)
            }
            Act::Blackout(length) => darken(&mut path.lanes, length),
            Act::UplinkBlackout(length) => darken(&mut path.lanes[..1], length),
            Act::DownlinkBlackout(length) => darken(&mut path.lanes[1..], length),
            Act::NewAddress => (path.port, path.is_stream_dead) = (path.port.wrapping_add(1), true),
            Act::LimitUdp(limit) => path.datagram_limit = limit,
            _ => {}
        }
    }

    pub(crate) fn read(&mut self, player: u16) -> Option<(Route, Vec<u8>)> {
        self.paths[usize::from(player)].inbox.pop_front()
    }

    pub(crate) fn write(&mut self, player: u16, server: usize, route: Route, packet: &[u8]) {
        self.carry(
            Way::Up,
            Endpoint { player, route, port: self.paths[usize::from(player)].port, server },
            packet,
        );
    }

    /// With the headers, and whether they arrived or not.
    pub(crate) fn bytes(&self, player: u16, way: Way) -> u64 {
        self.paths[usize::from(player)].lanes[way as usize].bytes
    }

    fn carry(&mut self, way: Way, endpoint: Endpoint, packet: &[u8]) {
        self.is_within_mtu &= packet.len() <= MAX_PACKET_BYTES;
        let (now, path) = (self.now, &mut self.paths[usize::from(endpoint.player)]);
        let lane = &mut path.lanes[way as usize];
        let is_udp = endpoint.route == Route::Udp;
        lane.bytes +=
            (packet.len() + if is_udp { UDP_HEADER_BYTES } else { TCP_HEADER_BYTES }) as u64;
        path.datagrams_sent += u32::from(is_udp && way == Way::Up);
        let arrivals = match endpoint.route {
            Route::Udp if now < lane.dark_until || path.datagrams_sent > path.datagram_limit => {
                return;
            }
            Route::Udp => lane.channel.carry_datagram(now.0, packet),
            Route::Tcp if path.is_stream_dead || endpoint.port != path.port => return,
            Route::Tcp => {
                let is_first = way == Way::Up && lane.stream_free_at.is_none();
                let connecting =
                    if is_first { lane.channel.conditions.round_trip } else { Duration::ZERO };
                let at = now.max(lane.dark_until) + connecting + lane.channel.carry_segment();
                let at = *lane.stream_free_at.insert(at.max(lane.stream_free_at.unwrap_or(at)));
                vec![(at - now, packet.into())]
            }
        };
        for (delay, packet) in arrivals {
            self.sent += 1;
            self.flying.insert((now + delay, self.sent), (way, endpoint, packet));
        }
    }
}

impl logic::Network for Network {
    fn send(&mut self, to: Peer, packet: &[u8]) {
        self.carry(Way::Down, Endpoint::of(to, self.speaker), packet);
    }
}
