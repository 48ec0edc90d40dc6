use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::{Duration, Instant};

use tickwarden_link::{REJECTION, Time};
use tickwarden_proto::{Ticket, random_bytes};
use tickwarden_sim_core::{FrameNo, Seat, Simulation};

use crate::session::{Need, Session};
use crate::socket::Socket;
use crate::{CommandNo, Ending, Error, Refusal, SendError, Transport};

/// Packets read in one poll, so that a flood cannot freeze the game's loop.
const READS_PER_POLL: usize = 256;

/// How a [`Client`] behaves. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How packets reach the server. The default is UDP.
    pub transport: Transport,
    /// The most frames that one poll runs, which bounds its time while catching up. The default is
    /// 64.
    pub frames_per_poll: u32,
    /// Memory for the saved states of the last seconds. If this client diverges it uploads the
    /// first wrong one, from which the match's report names the fields. The default is 8 MiB. With
    /// 0 it saves nothing, and uploads the state that it has by then.
    pub history_bytes: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { transport: Transport::default(), frames_per_poll: 64, history_bytes: 8 << 20 }
    }
}

/// What a [`Client`] is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has not yet heard from the server.
    Connecting,
    /// The game has its starting state, and waits for [`Client::ready`] and for the other seats.
    Loading,
    /// Frames are coming in.
    Playing,
    /// Its state was found wrong, and is being put right. [`Client::frame`] may jump either way,
    /// and an [`Ending`] is taken back. Commands still go through.
    Repairing,
    /// The connection is lost. Commands are kept, and sent when it is back.
    Reconnecting,
    /// There is nothing left to play, and it stays until the center has stored the ending.
    Ending,
    /// It is done, and can be dropped.
    Finished,
}

/// One seat's connection to a match, with the game that it steps.
pub struct Client<S: Simulation> {
    session: Session<S>,
    options: Options,
    /// The server's addresses, tried in turn. The first is next.
    addresses: Vec<SocketAddr>,
    socket: Option<Socket>,
    socket_error: Option<io::Error>,
    failure: Option<Error>,
    origin: Instant,
    packet: Vec<u8>,
}

impl<S: Simulation> Client<S> {
    /// Prepares to take the seat that `ticket` opens, with `simulation`, which is the game `game`
    /// (`name@version`). It blocks only to look up the server's name; polls do the rest.
    ///
    /// # Errors
    /// The ticket is damaged, is for another game or version, or names an unknown host.
    pub fn connect(
        ticket: &str,
        game: &str,
        simulation: S,
        options: Options,
    ) -> Result<Self, Error> {
        let ticket =
            ticket.parse::<Ticket>().map_err(|error| Error::BadTicket(error.to_string()))?;
        if ticket.game != game {
            return Err(Error::Outdated(format!(
                "it has {game}, and the match plays {}",
                ticket.game
            )));
        }
        let addresses = ticket.server.to_socket_addrs();
        let addresses = addresses
            .map_err(|error| Error::Unreachable(format!("{} ({error})", ticket.server)))?;
        Ok(Self {
            session: Session::new(ticket, game, simulation, &options),
            options,
            addresses: addresses.collect(),
            socket: None,
            socket_error: None,
            failure: None,
            origin: Instant::now(),
            packet: Vec::new(),
        })
    }

    /// Reads what has arrived, runs frames and sends what is due. It never waits. Call it at least
    /// once a frame; after three seconds without a poll the seat counts as away until the next.
    ///
    /// # Errors
    /// The client cannot go on; see [`Error`].
    pub fn poll(&mut self) -> Result<Status, Error> {
        if self.failure.is_none() && self.status() != Status::Finished {
            self.failure = self.work().err();
            if self.failure.is_some() || self.status() == Status::Finished {
                self.leave();
            }
        }
        self.failure.clone().map_or(Ok(self.status()), Err)
    }

    /// Shows the other seats how far this one has loaded its assets, from 0 to 99.
    pub fn report_progress(&mut self, percent: u8) {
        self.session.set_progress(percent.min(99));
    }

    /// Says that this seat has loaded. The match starts when all have.
    pub fn ready(&mut self) {
        self.session.set_progress(100);
    }

    /// Sends a command with the next poll. It is in the log once, unless it is refused.
    ///
    /// # Errors
    /// See [`SendError`].
    pub fn send(&mut self, command: &[u8]) -> Result<CommandNo, SendError> {
        if self.failure.is_some() {
            return Err(SendError::NotPlaying);
        }
        self.session.send(command)
    }

    /// The oldest refusal that has not been taken yet.
    pub fn next_refusal(&mut self) -> Option<Refusal> {
        self.session.commands.refusals.pop_front()
    }

    /// What the client was doing at the last poll.
    pub fn status(&self) -> Status {
        self.session.status()
    }

    /// The match's id.
    pub fn match_id(&self) -> &str {
        &self.session.ticket.match_id
    }

    /// This client's seat.
    pub fn seat(&self) -> Seat {
        self.session.ticket.seat
    }

    /// The game.
    pub fn simulation(&self) -> &S {
        self.session.game().0
    }

    /// Every seat's loading progress before the start; 100 means loaded.
    pub fn loading_progress(&self) -> &[u8] {
        &self.session.loading
    }

    /// The last frame that the game has run.
    pub fn frame(&self) -> FrameNo {
        self.session.playback.frame
    }

    /// How many frames are known to exist beyond [`Client::frame`]. It is large while catching up.
    pub fn frames_behind(&self) -> u32 {
        let newest = self.session.playback.held.max(self.session.started_at.unwrap_or_default());
        if self.ending().is_some() { 0 } else { newest.0.saturating_sub(self.frame().0) }
    }

    /// The real time between frames, once the server has said.
    pub fn frame_period(&self) -> Option<Duration> {
        self.session.frame_period
    }

    /// The round-trip time to the server, once it has been measured.
    pub fn round_trip(&self) -> Option<Duration> {
        self.session.line.round_trip()
    }

    /// How often this client has diverged and been repaired.
    pub fn repairs(&self) -> u32 {
        self.session.repairs_done
    }

    /// How this client's game ended. A client that diverged can finish without one.
    pub fn ending(&self) -> Option<&Ending> {
        self.session.playback.ending.as_ref()
    }

    fn now(&self) -> Time {
        Time(self.origin.elapsed())
    }

    fn work(&mut self) -> Result<(), Error> {
        for _ in 0..READS_PER_POLL {
            if self.with_socket(Socket::receive) != Some(true) {
                break;
            }
            if self.options.transport == Transport::Tcp
                && self.packet == REJECTION
                && self.status() != Status::Ending
            {
                return Err(Error::UnknownTicket);
            }
            self.session.receive(self.now(), &mut self.packet)?;
        }
        self.session.advance(self.now(), self.options.frames_per_poll.max(1))?;
        match self.session.need(self.now()) {
            Need::Nothing => {}
            Need::Dial => self.dial(),
            Need::GiveUp => {
                let cause = self
                    .socket_error
                    .as_ref()
                    .map(|error| format!(" ({error})"))
                    .unwrap_or_default();
                return Err(Error::Unreachable(self.session.ticket.server.clone() + &cause));
            }
        }
        while self.session.transmit(self.now(), &mut self.packet) {
            self.with_socket(|socket, packet| socket.send(packet));
        }
        self.with_socket(|socket, _| socket.flush());
        Ok(())
    }

    fn dial(&mut self) {
        self.session.dial(self.now(), random_bytes());
        let Some(&address) = self.addresses.first() else { return };
        self.addresses.rotate_left(1);
        match Socket::open(self.options.transport, address) {
            Ok(socket) => self.socket = Some(socket),
            Err(error) => self.hang_up(error),
        }
    }

    fn with_socket<T>(
        &mut self,
        call: impl FnOnce(&mut Socket, &mut Vec<u8>) -> io::Result<T>,
    ) -> Option<T> {
        call(self.socket.as_mut()?, &mut self.packet).map_err(|error| self.hang_up(error)).ok()
    }

    fn hang_up(&mut self, error: io::Error) {
        (self.socket, self.socket_error) = (None, Some(error));
        self.session.line.hang_up(self.now());
    }

    /// Says goodbye, so that the others learn of it at once and not after a timeout.
    fn leave(&mut self) {
        if self.session.line.leave(&mut self.packet) {
            self.with_socket(|socket, packet| socket.send(packet).and_then(|()| socket.flush()));
        }
        self.socket = None;
    }
}

impl<S: Simulation> Drop for Client<S> {
    fn drop(&mut self) {
        self.leave();
    }
}
