//! The packets on their way, and each seat's path.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::Duration;

use tickwarden_battle_server::datagrams::Address;
use tickwarden_battle_server::logic::{self, PacketSource, Peer, Shard};
use tickwarden_client::logic::Route;
use tickwarden_link::{REJECTION, Time};
use tickwarden_proto::limits::MAX_PACKET_BYTES;
use tickwarden_sim_core::Rng;

use crate::{Act, Scenario};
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
    seat: u8,
    route: Route,
    port: u16,
    /// The epoch of the server at the other end.
    server: usize,
}

impl Endpoint {
    fn peer(self) -> Peer {
        match self.route {
            Route::Udp => {
                Peer::Datagram(SocketAddr::from(([10, 0, 0, self.seat], self.port)).into())
            }
            Route::Tcp => Peer::Stream(u64::from(self.seat) << 16 | u64::from(self.port)),
        }
    }

    fn of(peer: Peer, server: usize) -> Self {
        match peer {
            Peer::Datagram(Address { remote: SocketAddr::V4(at), .. }) => {
                Self { seat: at.ip().octets()[3], route: Route::Udp, port: at.port(), server }
            }
            Peer::Datagram(_) => unreachable!("every client here has IPv4"),
            Peer::Stream(id) => {
                Self { seat: (id >> 16) as u8, route: Route::Tcp, port: id as u16, server }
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
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let path = |(seat, plan): (u64, &super::SeatPlan)| Path {
            // Each has its own randomness, so that one seat's traffic cannot change another's luck.
            lanes: [100, 200].map(|stream| Lane {
                channel: Channel::new(
                    plan.conditions,
                    Rng::with_stream(scenario.seed, stream + seat),
                ),
                dark_until: Time::ZERO,
                stream_free_at: None,
                bytes: 0,
            }),
            port: 0,
            is_stream_dead: false,
            datagram_limit: u32::MAX,
            datagrams_sent: 0,
            inbox: VecDeque::new(),
        };
        let paths = (0..).zip(&scenario.seats).map(path).collect();
        Self {
            now: Time::ZERO,
            paths,
            flying: BTreeMap::new(),
            sent: 0,
            speaker: 0,
            is_within_mtu: true,
        }
    }

    pub(crate) fn next_arrival(&self) -> Option<Time> {
        self.flying.first_key_value().map(|(&(at, _), _)| at)
    }

    /// Delivers all that has arrived by `now`.
    pub(crate) fn advance(&mut self, now: Time, servers: &mut [Option<Shard>]) {
        self.now = now;
        while let Some(next) = self.flying.first_entry().filter(|next| next.key().0 <= now) {
            let (way, endpoint, mut packet) = next.remove();
            let path = &mut self.paths[usize::from(endpoint.seat)];
            if way == Way::Up {
                let Some(shard) = &mut servers[endpoint.server] else { continue };
                let source = shard.receive(
                    now,
                    endpoint.peer(),
                    &mut packet,
                    self.as_server(endpoint.server),
                );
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

    /// Whether the seat could make a call to the center now.
    pub(crate) fn is_lit(&self, seat: u8) -> bool {
        self.paths[usize::from(seat)].lanes.iter().all(|lane| lane.dark_until <= self.now)
    }

    /// The seat's client has closed its sockets.
    pub(crate) fn reopen(&mut self, seat: u8) {
        let path = &mut self.paths[usize::from(seat)];
        (path.port, path.is_stream_dead, path.datagrams_sent) =
            (path.port.wrapping_add(1), false, 0);
        path.lanes.iter_mut().for_each(|lane| lane.stream_free_at = None);
        path.inbox.clear();
    }

    /// Does nothing with an act that does not concern the network.
    pub(crate) fn apply(&mut self, seat: u8, act: &Act) {
        let (now, path) = (self.now, &mut self.paths[usize::from(seat)]);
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

    pub(crate) fn read(&mut self, seat: u8) -> Option<(Route, Vec<u8>)> {
        self.paths[usize::from(seat)].inbox.pop_front()
    }

    pub(crate) fn write(&mut self, seat: u8, server: usize, route: Route, packet: &[u8]) {
        self.carry(
            Way::Up,
            Endpoint { seat, route, port: self.paths[usize::from(seat)].port, server },
            packet,
        );
    }

    /// With the headers, and whether they arrived or not.
    pub(crate) fn bytes(&self, seat: u8, way: Way) -> u64 {
        self.paths[usize::from(seat)].lanes[way as usize].bytes
    }

    fn carry(&mut self, way: Way, endpoint: Endpoint, packet: &[u8]) {
        self.is_within_mtu &= packet.len() <= MAX_PACKET_BYTES;
        let (now, path) = (self.now, &mut self.paths[usize::from(endpoint.seat)]);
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
