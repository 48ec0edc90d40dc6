//! Gives a session its sockets, its clock and its randomness.

use std::io;
use std::time::{Duration, Instant};

use tickwarden_link::Time;
use tickwarden_proto::random_bytes;
use tickwarden_sim_core::Simulation;

use crate::asset_fetcher::AssetFetcher;
use crate::router::Router;
use crate::run_keeper::RunKeeper;
use crate::session::{Need, Route, Session};
use crate::socket::Socket;
use crate::view::Screen;
use crate::{Error, Options, Status};

/// Packets read from a socket in one poll, so that a flood cannot freeze the game's loop.
const READS_PER_POLL: usize = 256;
/// The longest that dropping a client waits for the server to have what was sent: a few round trips.
const DROP_TIMEOUT: Duration = Duration::from_secs(1);
const ROUTES: [Route; 2] = [Route::Udp, Route::Tcp];

pub(crate) struct Driver<S: Simulation> {
    pub(crate) session: Session<S>,
    router: Router,
    assets: AssetFetcher,
    /// Set for an offline run, which has no use for the router or the sockets.
    run: Option<RunKeeper>,
    /// By route. Each is opened for its first packet.
    sockets: [Option<Socket>; 2],
    socket_error: Option<io::Error>,
    origin: Instant,
    packet: Vec<u8>,
}

impl<S: Simulation> Driver<S> {
    pub(crate) fn new(mut session: Session<S>, options: &Options) -> Result<Self, Error> {
        let router = Router::new(&session.ticket, options)?;
        let (sockets, socket_error, packet) = Default::default();
        let assets = AssetFetcher::new(router.center.clone(), options);
        let is_offline = session.ticket.offline.is_some();
        let run = is_offline.then(|| RunKeeper::open(&mut session, options)).transpose()?;
        Ok(Self {
            session,
            router,
            assets,
            run,
            sockets,
            socket_error,
            origin: Instant::now(),
            packet,
        })
    }

    pub(crate) fn now(&self) -> Time {
        Time(self.origin.elapsed())
    }

    pub(crate) fn poll<V>(
        &mut self,
        screen: &mut Screen<S, V>,
        may_run: impl FnMut() -> bool,
    ) -> Result<(), Error> {
        self.receive()?;
        if let Some(ids) = self.session.wanted_assets()
            && let Some(assets) = self.assets.poll(ids)?
        {
            self.session.take_assets(assets)?;
        }
        self.session.advance(self.now(), screen, may_run)?;
        self.send()
    }

    fn receive(&mut self) -> Result<(), Error> {
        if self.run.is_some() {
            return Ok(());
        }
        for route in ROUTES {
            for _ in 0..READS_PER_POLL {
                if self.with_socket(route, Socket::receive) != Some(true) {
                    break;
                }
                self.session.receive(self.now(), route, &mut self.packet)?;
            }
        }
        self.router.poll(self.now(), &mut self.session)
    }

    fn send(&mut self) -> Result<(), Error> {
        let now = self.now();
        if let Some(run) = &mut self.run {
            return run.poll(now, &mut self.session);
        }
        match self.session.need(now) {
            Need::Nothing => {}
            Need::Dial => self.dial(),
            Need::GiveUp => return Err(self.unreachable()),
        }
        while let Some(route) = self.session.transmit(self.now(), &mut self.packet) {
            self.open(route);
            self.with_socket(route, |socket, packet| socket.send(packet));
        }
        for route in ROUTES {
            self.sockets[route as usize].take_if(|_| !self.session.link.uses(route));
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
        if self.session.link.has_tried() && !self.router.addresses.is_empty() {
            self.router.addresses.rotate_left(1);
        }
        self.session.dial(self.now(), random_bytes());
        self.sockets = Default::default();
    }

    fn open(&mut self, route: Route) {
        if let (None, Some(&address)) =
            (&self.sockets[route as usize], self.router.addresses.first())
        {
            match Socket::open(self.session.link.transport_of(route), address) {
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
            self.session.link.note_socket_closed(self.now(), route);
        }
    }

    /// Waits until the server has all that the player has sent, and returns whether it has. It runs
    /// no frames, and does not wait once the session has finished.
    pub(crate) fn deliver(&mut self, timeout: Duration) -> bool {
        let began = Instant::now();
        while !self.session.has_delivered_all() && self.session.status() != Status::Finished {
            if self.receive().and_then(|()| self.send()).is_err() || began.elapsed() >= timeout {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        self.session.has_delivered_all()
    }

    /// Says goodbye, so that the others learn of it at once and not after a timeout.
    pub(crate) fn leave(&mut self) {
        if let Some(run) = &mut self.run {
            run.close(&self.session);
        }
        self.session.finish();
        if let Some(route) = self.session.link.leave(&mut self.packet) {
            self.with_socket(route, |socket, packet| {
                socket.send(packet).and_then(|()| socket.flush())
            });
        }
        self.sockets = Default::default();
    }
}

impl<S: Simulation> Drop for Driver<S> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.deliver(DROP_TIMEOUT);
        }
        self.leave();
    }
}
