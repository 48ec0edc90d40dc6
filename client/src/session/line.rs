//! The way to the server: one connection after another, for as long as there is hope.

use std::time::Duration;

use tickwarden_link::{Connection, Dialer, Lane, Queue, Rejected, Time};
use tickwarden_proto::limits::{CONNECT_TIMEOUT, SILENCE_TIMEOUT};
use tickwarden_proto::{Ticket, wire};

use crate::Error;

/// The pause after a socket breaks, so that a closed port is not hammered.
const REDIAL_PAUSE: Duration = Duration::from_millis(500);
/// Time alone must not use up the tries of a game that did not poll while it loaded.
const MIN_DIALS: u32 = 3;

/// How far one connection has got.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    Open,
    Welcomed,
    Loaded,
    Started,
}

#[derive(Default)]
pub(crate) struct Line {
    state: State,
    /// When a line that is not up is dialled again.
    dial_at: Time,
    /// Since when it has not been up, and how often it has been dialled since.
    outage: Option<(Time, u32)>,
    /// How long to keep trying, once a server has said how long a seat may stay away.
    pub(super) patience: Option<Duration>,
}

#[derive(Default)]
enum State {
    #[default]
    Down,
    Dialing(Box<Dialer>),
    Up(Box<Up>),
}

struct Up {
    connection: Connection,
    commands: Queue,
    step: Step,
}

/// What the driver must do about its socket.
pub enum Need {
    /// Nothing.
    Nothing,
    /// Open a new one, and call [`Session::dial`](super::Session::dial).
    Dial,
    /// There is no more hope.
    GiveUp,
}

impl Line {
    fn up(&self) -> Option<&Up> {
        if let State::Up(up) = &self.state { Some(up) } else { None }
    }

    fn up_mut(&mut self) -> Option<&mut Up> {
        if let State::Up(up) = &mut self.state { Some(up) } else { None }
    }

    pub(crate) fn need(&self, now: Time) -> Need {
        let limit = self.patience.unwrap_or(CONNECT_TIMEOUT);
        if self.outage.is_some_and(|(since, dials)| now - since >= limit && dials >= MIN_DIALS) {
            Need::GiveUp
        } else if now >= self.up().map_or(self.dial_at, |up| up.connection.expires_at()) {
            Need::Dial
        } else {
            Need::Nothing
        }
    }

    pub(crate) fn dial(&mut self, now: Time, ticket: &Ticket, random: [u8; 16]) {
        self.state = State::Dialing(Box::new(Dialer::new(ticket, random)));
        self.dial_at = now + SILENCE_TIMEOUT;
        self.outage.get_or_insert((now, 0)).1 += 1;
    }

    /// The socket has broken.
    pub(crate) fn hang_up(&mut self, now: Time) {
        (self.state, self.dial_at) = (State::Down, now + REDIAL_PAUSE);
    }

    pub(super) fn receive(&mut self, now: Time, packet: &mut [u8]) -> Result<(), Error> {
        match &mut self.state {
            State::Down => {}
            State::Dialing(dialer) => {
                let opened = dialer
                    .receive(now, packet)
                    .map_err(|error| Error::Outdated(error.to_string()))?;
                if let Some(connection) = opened {
                    self.state = State::Up(Box::new(Up {
                        connection,
                        commands: Queue::default(),
                        step: Step::Open,
                    }));
                    self.outage = None;
                }
            }
            State::Up(up) => match up.connection.receive(now, packet) {
                Ok(received) if received.goodbye => (self.state, self.dial_at) = (State::Down, now),
                Ok(_) => up.commands.release(up.connection.play_acked()),
                Err(Rejected::Malformed) => {
                    return Err(Error::protocol("the server sent a malformed packet"));
                }
                Err(Rejected::Unauthentic | Rejected::Replayed) => {}
            },
        }
        Ok(())
    }

    pub(crate) fn transmit(&mut self, now: Time, packet: &mut Vec<u8>) -> bool {
        match &mut self.state {
            State::Down => false,
            State::Dialing(dialer) => dialer.transmit(now).map(|knock| *packet = knock).is_some(),
            State::Up(up) => up.connection.transmit(now, &up.commands, packet),
        }
    }

    /// Ends the connection. Returns true if `packet` now holds a goodbye to send.
    pub(crate) fn leave(&mut self, packet: &mut Vec<u8>) -> bool {
        let State::Up(mut up) = std::mem::take(&mut self.state) else { return false };
        up.connection.goodbye(packet)
    }

    pub(crate) fn round_trip(&self) -> Option<Duration> {
        self.up()?.connection.round_trip()
    }

    pub(super) fn step(&self) -> Option<Step> {
        self.up().map(|up| up.step)
    }

    pub(super) fn set_step(&mut self, step: Step) {
        if let Some(up) = self.up_mut() {
            up.step = step;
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
        if let Some(up) = self.up_mut() {
            up.connection.send_control(&wire::Report { kind: Some(kind) });
        }
    }

    /// Sends a command if the server would take it. All that are unconfirmed are sent when it
    /// starts to.
    pub(super) fn send_command(&mut self, command: &wire::Command) {
        if let Some(up) = self.up_mut().filter(|up| up.step == Step::Started) {
            up.commands.push(command);
        }
    }
}
