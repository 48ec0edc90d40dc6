//! The link to the battle server: one connection after another, until reconnecting times out.

use std::time::Duration;

use tickwarden_link::{Connection, Lane, Queue, Rejected, Time};
use tickwarden_proto::limits::{CONNECT_TIMEOUT, SILENCE_TIMEOUT};
use tickwarden_proto::{FrameTag, Ticket, wire};

use super::dial::{Dial, Route};
use crate::{Error, LinkStats, Transport};

/// The pause after a socket breaks, so that a closed port is not hammered.
const REDIAL_PAUSE: Duration = Duration::from_millis(500);
/// Time alone must not use up the tries of a game that did not poll while it loaded.
const MIN_DIALS: u32 = 3;
/// Some networks let the first datagrams through and no more. So after this many connections in a
/// row that each lasted less than [`SHORT_CONNECTION`], or never got past the handshake,
/// the next is by TCP.
const MAX_SHORT_CONNECTIONS: u32 = 2;
const SHORT_CONNECTION: Duration = Duration::from_secs(5);

/// How far one connection has got.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Open,
    Welcomed,
    Loaded,
    Started,
}

#[derive(Default)]
pub(crate) struct ServerLink {
    state: State,
    /// When a link that is not up is dialled again.
    dial_at: Time,
    /// Since when it has not been up, and how often it has been dialled since.
    outage: Option<(Time, u32)>,
    /// How long to keep trying, once a server has said how long a seat may stay away.
    pub(super) reconnect_timeout: Option<Duration>,
    /// It also keeps trying until then, since a center has said that the match may yet go on.
    least_patience: Time,
    transport: Transport,
    short_connections: u32,
    heard_at: Option<Time>,
    /// Only its counts are kept up.
    counts: LinkStats,
}

#[derive(Default)]
enum State {
    #[default]
    Down,
    Dialing(Dial),
    Up(Box<Up>),
}

struct Up {
    connection: Connection,
    commands: Queue,
    phase: Phase,
    route: Route,
    opened_at: Time,
}

/// What the driver must do about its sockets.
pub enum Need {
    /// Nothing.
    Nothing,
    /// Close them, and call [`Session::dial`](super::Session::dial).
    Dial,
    /// Stop: the server has not answered for as long as the seat may stay away.
    GiveUp,
}

impl ServerLink {
    pub(super) fn new(transport: Transport) -> Self {
        Self { transport, ..Self::default() }
    }

    fn up(&self) -> Option<&Up> {
        if let State::Up(up) = &self.state { Some(up) } else { None }
    }

    fn up_mut(&mut self) -> Option<&mut Up> {
        if let State::Up(up) = &mut self.state { Some(up) } else { None }
    }

    pub(crate) fn need(&self, now: Time) -> Need {
        if now < self.up().map_or(self.dial_at, |up| up.connection.expires_at()) {
            Need::Nothing
        } else if self.outage.is_some_and(|it| it.1 >= MIN_DIALS) && self.gives_up_at(now) <= now {
            Need::GiveUp
        } else {
            Need::Dial
        }
    }

    /// Whether it has a connection that has not timed out.
    pub(super) fn is_up(&self, now: Time) -> bool {
        self.up().is_some_and(|up| now < up.connection.expires_at())
    }

    /// When it stops dialling, if it hears nothing more.
    pub(super) fn gives_up_at(&self, now: Time) -> Time {
        let expiry = self.up().map_or(now, |up| up.connection.expires_at());
        let since = self.outage.map_or(expiry, |(since, _)| since);
        self.least_patience.max(since + self.reconnect_timeout.unwrap_or(CONNECT_TIMEOUT))
    }

    pub(super) fn keep_trying_until(&mut self, time: Time) {
        self.least_patience = time;
    }

    /// The frame tags in the last packet.
    pub(super) fn tags(&self) -> &[FrameTag] {
        self.up().map_or(&[], |up| up.connection.tags())
    }

    pub(crate) fn dial(&mut self, now: Time, ticket: &Ticket, random: [u8; 16]) {
        // On a slow path, one lost segment takes TCP past the first dial's time.
        self.go_down(now + SILENCE_TIMEOUT * if self.outage.is_some() { 2 } else { 1 });
        let routes: &[Route] = match self.transport {
            Transport::Auto if self.short_connections >= MAX_SHORT_CONNECTIONS => &[Route::Tcp],
            Transport::Auto => &[Route::Udp, Route::Tcp],
            Transport::Udp => &[Route::Udp],
            Transport::Tcp | Transport::WebSocket => &[Route::Tcp],
        };
        self.state = State::Dialing(Dial::new(now, ticket, random, routes));
        self.outage.get_or_insert((now, 0)).1 += 1;
    }

    fn go_down(&mut self, dial_at: Time) {
        let was_short = match std::mem::take(&mut self.state) {
            State::Down => None,
            State::Dialing(dial) => Some(dial.has_chosen(Route::Udp)),
            State::Up(up) => {
                let life = up.connection.quality().heard_at - up.opened_at;
                Some(up.route == Route::Udp && life < SHORT_CONNECTION)
            }
        };
        if let Some(was_short) = was_short {
            self.short_connections = if was_short { self.short_connections + 1 } else { 0 };
        }
        self.dial_at = dial_at;
    }

    /// There is another server to dial, at once and with all the time that there is for that.
    pub(crate) fn reset(&mut self, now: Time) {
        (self.state, self.dial_at, self.outage) = (State::Down, now, None);
    }

    /// The server has sent this client away. It is dialled again only if nothing better is heard.
    pub(super) fn disconnect(&mut self, now: Time) {
        (self.state, self.dial_at) = (State::Down, now + SILENCE_TIMEOUT);
    }

    /// Whether it has been dialled since it was last up.
    pub(crate) fn has_tried(&self) -> bool {
        self.outage.is_some()
    }

    /// What `route` stands for on this link.
    pub(crate) fn transport_of(&self, route: Route) -> Transport {
        match route {
            Route::Udp => Transport::Udp,
            Route::Tcp if self.transport == Transport::WebSocket => Transport::WebSocket,
            Route::Tcp => Transport::Tcp,
        }
    }

    /// Whether a socket for `route` is still of use.
    pub(crate) fn uses(&self, route: Route) -> bool {
        match &self.state {
            State::Down => false,
            State::Dialing(dial) => dial.uses(route),
            State::Up(up) => up.route == route,
        }
    }

    /// The socket for `route` has broken.
    pub(crate) fn note_socket_closed(&mut self, now: Time, route: Route) {
        let is_lost = match &mut self.state {
            State::Dialing(dial) => !dial.give_up(route),
            _ => self.uses(route),
        };
        if is_lost {
            self.go_down(now + REDIAL_PAUSE);
        }
    }

    pub(super) fn receive(
        &mut self,
        now: Time,
        route: Route,
        packet: &mut [u8],
    ) -> Result<(), Error> {
        self.counts.bytes_down += packet.len() as u64;
        match &mut self.state {
            State::Dialing(dial) => {
                let was_answered = dial.is_answered();
                if let Some(connection) = dial.receive(now, route, packet)? {
                    let (commands, phase) = (Queue::default(), Phase::Open);
                    self.state = State::Up(Box::new(Up {
                        connection,
                        commands,
                        phase,
                        route,
                        opened_at: now,
                    }));
                    self.counts.reconnects += u32::from(self.heard_at.replace(now).is_some());
                    (self.outage, self.least_patience) = Default::default();
                } else if dial.is_answered() && !was_answered {
                    self.dial_at = now + SILENCE_TIMEOUT;
                }
            }
            State::Up(up) if up.route == route => match up.connection.receive(now, packet) {
                Ok(received) if received.goodbye => self.go_down(now),
                Ok(_) => {
                    up.commands.release(up.connection.play_acked());
                    self.heard_at = Some(now);
                }
                Err(Rejected::Malformed) => {
                    return Err(Error::protocol("the server sent a malformed packet"));
                }
                Err(Rejected::Unauthentic | Rejected::Replayed) => self.counts.packets_dropped += 1,
            },
            State::Up(_) | State::Down => {}
        }
        Ok(())
    }

    pub(crate) fn transmit(&mut self, now: Time, packet: &mut Vec<u8>) -> Option<Route> {
        let route = match &mut self.state {
            State::Down => None,
            State::Dialing(dial) => dial.transmit(now, packet),
            State::Up(up) => up.connection.transmit(now, &up.commands, packet).then_some(up.route),
        };
        route.inspect(|_| self.counts.bytes_up += packet.len() as u64)
    }

    /// Ends the connection. Returns a route if `packet` now holds a goodbye to send there.
    pub(crate) fn leave(&mut self, packet: &mut Vec<u8>) -> Option<Route> {
        let State::Up(mut up) = std::mem::take(&mut self.state) else { return None };
        up.connection.goodbye(packet).then_some(up.route)
    }

    /// All but what concerns the jitter buffer.
    pub(super) fn stats(&self, now: Time) -> LinkStats {
        let stats = LinkStats { silence: now - self.heard_at.unwrap_or_default(), ..self.counts };
        let Some(up) = self.up() else { return stats };
        let quality = up.connection.quality();
        LinkStats {
            transport: Some(self.transport_of(up.route)),
            round_trip: quality.round_trip,
            jitter: quality.jitter,
            loss_down: quality.loss_in.fraction(),
            loss_up: quality.loss_out.fraction(),
            ..stats
        }
    }

    pub(super) fn phase(&self) -> Option<Phase> {
        self.up().map(|up| up.phase)
    }

    pub(super) fn set_phase(&mut self, phase: Phase) {
        if let Some(up) = self.up_mut() {
            up.phase = phase;
        }
    }

    /// How many bytes wait for the server's acknowledgement.
    pub(super) fn held(&self) -> usize {
        self.up().map_or(0, |up| up.connection.control_held() + up.commands.held())
    }

    pub(super) fn next_message(&mut self, lane: Lane) -> Result<Option<&[u8]>, Error> {
        self.up_mut()
            .map_or(Ok(None), |up| up.connection.next_message(lane).map_err(Error::protocol))
    }

    pub(super) fn report(&mut self, kind: wire::report::Kind) {
        self.send_report(&wire::Report { kind: Some(kind), number: 0 });
    }

    pub(super) fn send_report(&mut self, report: &wire::Report) {
        use wire::report::Kind::{Hash, Progress, Ran, State};
        let is_routine = matches!(report.kind, Some(Hash(_) | Ran(_) | Progress(_) | State(_)));
        let send = if is_routine { Connection::send_routine } else { Connection::send_control };
        if let Some(up) = self.up_mut() {
            send(&mut up.connection, report);
        }
    }

    /// Sends a command if the server would take it. All that are unconfirmed are sent when it
    /// starts to.
    pub(super) fn send_command(&mut self, command: &wire::Command) {
        if let Some(up) = self.up_mut().filter(|up| up.phase == Phase::Started) {
            up.commands.push(command);
        }
    }
}
