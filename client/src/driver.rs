//! Gives a session its sockets, its clock and its randomness.

use std::io;
use std::time::Instant;

use tickwarden_link::Time;
use tickwarden_proto::random_bytes;
use tickwarden_sim_core::Simulation;

use crate::router::Router;
use crate::session::{Need, Route, Session};
use crate::socket::Socket;
use crate::view::Screen;
use crate::{Error, Options};

/// Packets read from a socket in one poll, so that a flood cannot freeze the game's loop.
const READS_PER_POLL: usize = 256;
const ROUTES: [Route; 2] = [Route::Udp, Route::Tcp];

pub(crate) struct Driver<S: Simulation> {
    pub(crate) session: Session<S>,
    router: Router,
    /// By route. Each is opened for its first packet.
    sockets: [Option<Socket>; 2],
    socket_error: Option<io::Error>,
    origin: Instant,
    packet: Vec<u8>,
}

impl<S: Simulation> Driver<S> {
    pub(crate) fn new(session: Session<S>, options: &Options) -> Result<Self, Error> {
        let router = Router::new(&session.ticket, options)?;
        let (sockets, socket_error, packet) = Default::default();
        Ok(Self { session, router, sockets, socket_error, origin: Instant::now(), packet })
    }

    pub(crate) fn now(&self) -> Time {
        Time(self.origin.elapsed())
    }

    pub(crate) fn poll<V>(
        &mut self,
        screen: &mut Screen<S, V>,
        may_run: impl FnMut() -> bool,
    ) -> Result<(), Error> {
        for route in ROUTES {
            for _ in 0..READS_PER_POLL {
                if self.with_socket(route, Socket::receive) != Some(true) {
                    break;
                }
                self.session.receive(self.now(), route, &mut self.packet)?;
            }
        }
        self.router.poll(self.now(), &mut self.session)?;
        self.session.advance(self.now(), screen, may_run)?;
        match self.session.need(self.now()) {
            Need::Nothing => {}
            Need::Dial => self.dial(),
            Need::GiveUp => return Err(self.unreachable()),
        }
        while let Some(route) = self.session.transmit(self.now(), &mut self.packet) {
            self.open(route);
            self.with_socket(route, |socket, packet| socket.send(packet));
        }
        for route in ROUTES {
            self.sockets[route as usize].take_if(|_| !self.session.line.uses(route));
            self.with_socket(route, |socket, _| socket.flush());
        }
        Ok(())
    }

    fn unreachable(&self) -> Error {
        let cause = self.socket_error.as_ref().map_or(
            "it is out of reach, or does not know this ticket".into(),
            io::Error::to_string,
        );
        let center = self.router.center_error.as_ref().map(|error| format!("; {error}"));
        Error::Unreachable(format!(
            "{} ({cause}){}",
            self.session.server(),
            center.unwrap_or_default()
        ))
    }

    fn dial(&mut self) {
        if self.session.line.has_tried() && !self.router.addresses.is_empty() {
            self.router.addresses.rotate_left(1);
        }
        self.session.dial(self.now(), random_bytes());
        self.sockets = Default::default();
    }

    fn open(&mut self, route: Route) {
        if let (None, Some(&address)) =
            (&self.sockets[route as usize], self.router.addresses.first())
        {
            match Socket::open(self.session.line.transport_of(route), address) {
                Ok(socket) => self.sockets[route as usize] = Some(socket),
                Err(error) => self.close(route, error),
            }
        }
    }

    fn with_socket<T>(
        &mut self,
        route: Route,
        call: impl FnOnce(&mut Socket, &mut Vec<u8>) -> io::Result<T>,
    ) -> Option<T> {
        let socket = self.sockets[route as usize].as_mut()?;
        call(socket, &mut self.packet).map_err(|error| self.close(route, error)).ok()
    }

    /// A UDP socket fails when the phone changes network. The connection goes on from a new one.
    fn close(&mut self, route: Route, error: io::Error) {
        (self.sockets[route as usize], self.socket_error) = (None, Some(error));
        if route == Route::Tcp {
            self.session.line.hang_up(self.now(), route);
        }
    }

    /// Says goodbye, so that the others learn of it at once and not after a timeout.
    pub(crate) fn leave(&mut self) {
        if let Some(route) = self.session.line.leave(&mut self.packet) {
            self.with_socket(route, |socket, packet| {
                socket.send(packet).and_then(|()| socket.flush())
            });
        }
        self.sockets = Default::default();
    }
}

impl<S: Simulation> Drop for Driver<S> {
    fn drop(&mut self) {
        self.leave();
    }
}
