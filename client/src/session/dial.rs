//! One handshake, raced over UDP and TCP. Only one route ever sends a proof, so a
//! client never takes the seat from itself.

use std::time::Duration;

use tickwarden_link::{Connection, Dialer, Time};
use tickwarden_proto::Ticket;

use crate::Error;

/// Five hellos. TCP needs a round trip more than UDP, so UDP wins on a slow path too.
const HEAD_START: Duration = Duration::from_millis(500);
/// When an outage ends, either may be answered first. So the second choice waits this long to go
/// on.
const GRACE: Duration = Duration::from_millis(250);

/// Which of a client's sockets a packet uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// The UDP socket.
    Udp,
    /// The TCP stream, bare or as a WebSocket.
    Tcp,
}

pub(super) struct Dial(Vec<Attempt>);

struct Attempt {
    route: Route,
    starts_at: Time,
    dialer: Dialer,
    /// Whether its last packet was the proof, or the hello.
    last_sent: Option<bool>,
}

impl Dial {
    /// Each route has a head start on the next.
    pub(super) fn new(now: Time, ticket: &Ticket, random: [u8; 16], routes: &[Route]) -> Self {
        let attempt = |(place, &route)| Attempt {
            route,
            starts_at: now + HEAD_START * place,
            dialer: Dialer::new(ticket, random),
            last_sent: None,
        };
        Self((0..).zip(routes).map(attempt).collect())
    }

    pub(super) fn uses(&self, route: Route) -> bool {
        self.0.iter().any(|attempt| attempt.route == route)
    }

    pub(super) fn is_answered(&self) -> bool {
        self.0.iter().any(|attempt| attempt.dialer.is_answered())
    }

    /// Whether it has sent its proof by this route.
    pub(super) fn has_chosen(&self, route: Route) -> bool {
        self.0.iter().any(|attempt| attempt.route == route && attempt.last_sent == Some(true))
    }

    /// Returns whether another route is left.
    pub(super) fn give_up(&mut self, route: Route) -> bool {
        self.0.retain(|attempt| attempt.route != route);
        !self.0.is_empty()
    }

    pub(super) fn transmit(&mut self, now: Time, packet: &mut Vec<u8>) -> Option<Route> {
        let is_ready = |attempt: &Attempt| attempt.starts_at <= now && attempt.dialer.is_answered();
        if let Some(chosen) =
            self.0.iter().find(|attempt| is_ready(attempt)).map(|attempt| attempt.route)
        {
            self.0.retain(|attempt| attempt.route == chosen);
        }
        let mut started = self.0.iter_mut().filter(|attempt| attempt.starts_at <= now);
        started.find_map(|attempt| {
            // A stream loses nothing, so it needs each packet once.
            let step = Some(attempt.dialer.is_answered());
            let is_due = attempt.route == Route::Udp || attempt.last_sent != step;
            *packet = is_due.then(|| attempt.dialer.transmit(now))??;
            attempt.last_sent = step;
            Some(attempt.route)
        })
    }

    pub(super) fn receive(
        &mut self,
        now: Time,
        route: Route,
        packet: &mut [u8],
    ) -> Result<Option<Connection>, Error> {
        let Some(place) = self.0.iter().position(|attempt| attempt.route == route) else {
            return Ok(None);
        };
        let attempt = &mut self.0[place];
        let was_answered = attempt.dialer.is_answered();
        let opened = attempt.dialer.receive(now, packet);
        if place > 0 && attempt.dialer.is_answered() && !was_answered {
            attempt.starts_at = now + GRACE;
        }
        opened.map_err(|error| Error::Outdated(error.to_string()))
    }
}
