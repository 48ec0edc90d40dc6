//! A client's logic, with no I/O: packets and the time go in, and packets come out.

mod line;
mod notices;
mod repair;

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::{MAX_QUEUED_BYTES, STORED_WAIT};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::report::Kind;
use tickwarden_proto::{Ticket, wire};
use tickwarden_sim_core::{FrameNo, Simulation};

use crate::commands::Commands;
use crate::history::History;
use crate::playback::Playback;
use crate::{CommandNo, Error, Options, SendError, Status};
pub use line::Need;
use line::{Line, Step};
use repair::Repair;

/// One seat's side of a match.
pub struct Session<S> {
    pub(crate) ticket: Ticket,
    game: String,
    pub(crate) line: Line,
    pub(crate) playback: Playback<S>,
    pub(crate) commands: Commands,
    /// This client's own loading progress; 100 once it is ready.
    progress: u8,
    /// Every seat's.
    pub(crate) loading: Vec<u8>,
    hash_every: u32,
    /// The server has this seat's hashes this far.
    hashed_through: FrameNo,
    pub(crate) frame_period: Option<Duration>,
    /// The server's last frame when it last let this client in.
    pub(crate) started_at: Option<FrameNo>,
    history: History,
    /// The last one that the server ordered.
    repair: Option<Repair>,
    pub(crate) repairs_done: u32,
    closed: Option<wire::Closed>,
    /// Set once there is nothing left to play: when to stop waiting for the center.
    leave_at: Option<Time>,
    is_finished: bool,
}

impl<S: Simulation> Session<S> {
    /// A session that has yet to dial.
    pub fn new(ticket: Ticket, game: &str, simulation: S, options: &Options) -> Self {
        Self {
            ticket,
            game: game.into(),
            line: Line::default(),
            playback: Playback::new(simulation),
            commands: Commands::default(),
            progress: 0,
            loading: Vec::new(),
            hash_every: 1,
            hashed_through: FrameNo::START,
            frame_period: None,
            started_at: None,
            history: History::new(options.history_bytes),
            repair: None,
            repairs_done: 0,
            closed: None,
            leave_at: None,
            is_finished: false,
        }
    }

    /// What the driver must do about its socket.
    pub fn need(&self, now: Time) -> Need {
        self.line.need(now)
    }

    /// Begins a new connection, with fresh `random` bytes.
    pub fn dial(&mut self, now: Time, random: [u8; 16]) {
        self.line.dial(now, &self.ticket, random);
    }

    /// Writes a packet into `packet` and returns true, if one is due.
    pub fn transmit(&mut self, now: Time, packet: &mut Vec<u8>) -> bool {
        self.line.transmit(now, packet)
    }

    /// The game, and the last frame that it has run.
    pub fn game(&self) -> (&S, FrameNo) {
        (&self.playback.simulation, self.playback.frame)
    }

    /// What it is doing.
    pub fn status(&self) -> Status {
        match self.line.step() {
            _ if self.is_finished => Status::Finished,
            _ if self.leave_at.is_some() => Status::Ending,
            Some(Step::Started) if self.is_repairing() => Status::Repairing,
            Some(Step::Started) => Status::Playing,
            _ if self.started_at.is_some() => Status::Reconnecting,
            Some(Step::Welcomed | Step::Loaded) => Status::Loading,
            Some(Step::Open) | None => Status::Connecting,
        }
    }

    /// Says how far it has loaded; 100 means ready.
    pub fn set_progress(&mut self, percent: u8) {
        if percent > self.progress {
            self.progress = percent;
            self.report_loading();
        }
    }

    /// Tells a server that has welcomed this client how far it has loaded.
    fn report_loading(&mut self) {
        let (Some(Step::Welcomed), Some((_, start_hash))) =
            (self.line.step(), &self.playback.start)
        else {
            return;
        };
        if self.progress < 100 {
            return self.line.report(Kind::Progress(self.progress.into()));
        }
        let (game, start_hash) = (self.game.clone(), start_hash.0.into());
        self.line.report(Kind::Loaded(wire::Loaded {
            game,
            start_hash,
            frames_held: self.playback.held.0,
        }));
        self.line.set_step(Step::Loaded);
        self.claim();
    }

    fn claim(&mut self) {
        if let Some(ending) = &self.playback.ending
            && self.line.step() >= Some(Step::Loaded)
        {
            self.line.report(Kind::Claim(ending.claim()));
        }
    }

    /// Sends a command.
    pub fn send(&mut self, payload: &[u8]) -> Result<CommandNo, SendError> {
        if !matches!(self.status(), Status::Playing | Status::Repairing | Status::Reconnecting) {
            return Err(SendError::NotPlaying);
        }
        if self.line.held() > MAX_QUEUED_BYTES {
            return Err(SendError::Backlog);
        }
        let command = self.commands.add(payload, self.playback.held)?;
        self.line.send_command(command);
        Ok(CommandNo(command.number))
    }

    /// Runs up to `max_frames` of the frames that have arrived, and sees whether the match is over.
    pub fn advance(&mut self, now: Time, max_frames: u32) -> Result<(), Error> {
        self.go_on_repairing();
        for _ in 0..max_frames {
            if !self.playback.has_work() {
                break;
            }
            self.playback.step()?;
            self.go_on_repairing();
            self.report_hash()?;
            self.claim();
        }
        self.check_finished(now)
    }

    /// A hash that cannot be sent now is left out: to the server, silence is only unknown.
    fn report_hash(&mut self) -> Result<(), Error> {
        let frame = self.playback.frame;
        if frame > self.hashed_through
            && !self.is_repairing()
            && frame.0.is_multiple_of(self.hash_every)
            && self.line.step() >= Some(Step::Loaded)
            && self.line.held() < MAX_QUEUED_BYTES / 2
        {
            let hash = self.playback.simulation.hash()?.0.into();
            self.line.report(Kind::Hash(wire::FrameHash { frame: frame.0, hash }));
            let period = self.frame_period.unwrap_or_default();
            self.history.remember(&mut self.playback.simulation, frame, period);
        }
        Ok(())
    }

    fn check_finished(&mut self, now: Time) -> Result<(), Error> {
        if self.playback.ending.is_none() {
            let is_played_out = |closed: &wire::Closed| {
                self.playback.frame.0 >= closed.last_frame
                    || (self.line.step().is_none() && !self.playback.has_work())
            };
            let Some(closed) = self.closed.filter(is_played_out) else { return Ok(()) };
            if closed.closing.unwrap_or_default().cause() == Cause::Interrupted {
                return Err(Error::Interrupted);
            }
        }
        let leave_at = *self.leave_at.get_or_insert(now + STORED_WAIT);
        self.is_finished = now >= leave_at || self.closed.is_some_and(|closed| closed.stored);
        Ok(())
    }
}
