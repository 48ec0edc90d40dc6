//! A client's logic, with no I/O: packets and the time go in, and packets come out.

mod dial;
mod line;
mod moving;
mod notices;
mod repair;
mod requests;
mod shortcut;

use std::collections::VecDeque;
use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::{MAX_QUEUED_BYTES, RAN_INTERVAL, STORED_WAIT};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::report::Kind;
use tickwarden_proto::{Ticket, wire};
use tickwarden_sim_core::{FrameNo, Seat, Simulation};

use crate::commands::Commands;
use crate::history::History;
use crate::pacer::Buffer;
use crate::playback::Playback;
use crate::view::{Outlook, Screen};
use crate::{CatchUp, Error, Event, Lag, LinkStats, Options, Pause, Status};
pub use dial::Route;
pub use line::Need;
use line::{Line, Step};
use moving::Whereabouts;
use repair::Repair;
use shortcut::Shortcut;

/// The jitter buffer before the path is known.
const FIRST_BUFFER: Duration = Duration::from_millis(60);

/// One seat's side of a match. Its getters are those of [`Client`](crate::Client).
pub struct Session<S> {
    pub(crate) ticket: Ticket,
    game: String,
    pub(crate) line: Line,
    whereabouts: Whereabouts,
    pub(crate) playback: Playback<S>,
    commands: Commands,
    events: VecDeque<Event>,
    /// This client's own loading progress; 100 once it is ready.
    progress: u8,
    /// Every seat's.
    pub(crate) loading: Vec<u8>,
    hash_every: u32,
    /// The server has this seat's hashes this far.
    hashed_through: FrameNo,
    /// What it last told the server of how far it has run, and when.
    told_ran: (FrameNo, Time),
    has_started: bool,
    abandon_after: Duration,
    /// Who has paused the match, and until when.
    pause: Option<(Seat, Time)>,
    pub(crate) pause_budgets: Vec<Duration>,
    lagging: Vec<Lag>,
    history: History,
    /// The last one that the server ordered.
    repair: Option<Repair>,
    pub(crate) repairs_done: u32,
    shortcut: Shortcut,
    has_surrendered: bool,
    closed: Option<wire::Closed>,
    /// Set once there is nothing left to play: when to stop waiting for the center.
    leave_at: Option<Time>,
    is_finished: bool,
}

impl<S: Simulation> Session<S> {
    /// A session that has yet to dial.
    pub fn new(ticket: Ticket, game: &str, simulation: S, options: &Options) -> Self {
        let buffer = Buffer { first: FIRST_BUFFER, longest: options.max_buffer };
        Self {
            ticket,
            game: game.into(),
            line: Line::new(options.transport),
            whereabouts: Whereabouts::default(),
            playback: Playback::new(simulation, buffer),
            commands: Commands::default(),
            events: VecDeque::new(),
            progress: 0,
            loading: Vec::new(),
            hash_every: 1,
            hashed_through: FrameNo::START,
            told_ran: Default::default(),
            has_started: false,
            abandon_after: Duration::ZERO,
            pause: None,
            pause_budgets: Vec::new(),
            lagging: Vec::new(),
            history: History::new(options.history_bytes),
            repair: None,
            repairs_done: 0,
            shortcut: Shortcut::default(),
            has_surrendered: false,
            closed: None,
            leave_at: None,
            is_finished: false,
        }
    }

    /// What the driver must do about its sockets.
    pub fn need(&self, now: Time) -> Need {
        self.line.need(now)
    }

    /// Begins a new connection, with fresh `random` bytes.
    pub fn dial(&mut self, now: Time, random: [u8; 16]) {
        self.line.dial(now, &self.ticket, random);
    }

    /// Writes a packet into `packet` and says which way it goes, if one is due.
    pub fn transmit(&mut self, now: Time, packet: &mut Vec<u8>) -> Option<Route> {
        self.line.transmit(now, packet)
    }

    /// The game, and the last frame that it has run.
    pub fn game(&self) -> (&S, FrameNo) {
        (&self.playback.simulation, self.playback.frame)
    }

    /// The frames that have arrived, each as its encoded entries.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.playback.log.iter()
    }

    /// What it is doing.
    pub fn status(&self) -> Status {
        match self.line.step() {
            _ if self.is_finished => Status::Finished,
            _ if self.leave_at.is_some() => Status::Ending,
            Some(Step::Started) if self.is_repairing() => Status::Repairing,
            Some(Step::Started) if self.catch_up().is_some() => Status::CatchingUp,
            Some(Step::Started) if self.pause.is_some() => Status::Paused,
            Some(Step::Started) => Status::Playing,
            _ if self.has_started => Status::Reconnecting,
            Some(Step::Welcomed | Step::Loaded) => Status::Loading,
            Some(Step::Open) | None => Status::Connecting,
        }
    }

    /// How far it has got, while it is far behind.
    pub fn catch_up(&self) -> Option<CatchUp> {
        self.playback.catch_up()
    }

    /// How the way to the server fares.
    pub fn link_stats(&self, now: Time) -> LinkStats {
        let pacer = &self.playback.pacer;
        let buffer = Duration::from_secs_f64(pacer.margin);
        LinkStats { buffer, frames_waited_for: pacer.waits, ..self.line.stats(now) }
    }

    /// The oldest event that has not been taken yet.
    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The pause, if there is one.
    pub fn paused(&self, now: Time) -> Option<Pause> {
        self.pause.map(|(by, until)| Pause { by, resumes_in: until - now })
    }

    /// The seats that are behind or away.
    pub fn lagging(&self) -> &[Lag] {
        &self.lagging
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
            frames_held: self.playback.log.last().0,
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

    /// Runs the frames that are due, each if `may_run` allows, and brings `screen` up to date.
    pub fn advance<V>(
        &mut self,
        now: Time,
        screen: &mut Screen<S, V>,
        mut may_run: impl FnMut() -> bool,
    ) -> Result<(), Error> {
        self.playback.pace(now, self.pause.is_none() && self.closed.is_none());
        self.playback.pacer.is_stopped |= self.pause.is_some();
        self.go_on_repairing();
        while self.playback.frames_due() > 0 && may_run() {
            self.playback.step()?;
            screen.glimpse(&self.playback);
            self.go_on_repairing();
            self.report_hash(now)?;
            self.claim();
        }
        self.playback.review_catch_up();
        self.report_ran(now);
        self.consider_shortcut(now);
        self.check_finished(now)?;

        screen.show(&self.playback);
        let status = self.status();
        let stats = self.line.stats(now);
        let outlook = Outlook {
            seat: self.ticket.seat,
            pending: &self.commands.unconfirmed,
            // The jitter is that of both ways, and frames are timed by the best of theirs.
            round_trip: stats.round_trip.unwrap_or_default().saturating_sub(stats.jitter),
            is_clock_running: status == Status::Playing,
        };
        let is_in_play = matches!(status, Status::Playing | Status::Paused | Status::Reconnecting);
        screen.look_ahead(&mut self.playback, is_in_play.then_some(outlook));
        Ok(())
    }

    /// What cannot be said now is left out: to the server, silence is only unknown.
    fn can_report(&self) -> bool {
        self.line.step() >= Some(Step::Loaded) && self.line.held() < MAX_QUEUED_BYTES / 2
    }

    fn report_hash(&mut self, now: Time) -> Result<(), Error> {
        let frame = self.playback.frame;
        if frame > self.hashed_through
            && !self.is_repairing()
            && frame.0.is_multiple_of(self.hash_every)
            && self.can_report()
        {
            let hash = self.playback.simulation.hash()?.0.into();
            self.line.report(Kind::Hash(wire::FrameHash { frame: frame.0, hash }));
            self.told_ran = (frame, now);
            let period = self.playback.period().unwrap_or_default();
            self.history.remember(&mut self.playback.simulation, frame, period);
        }
        Ok(())
    }

    fn report_ran(&mut self, now: Time) {
        let ((told, at), frame) = (self.told_ran, self.playback.frame);
        if told != frame && now - at >= RAN_INTERVAL && self.can_report() {
            self.line.report(Kind::Ran(frame.0));
            self.told_ran = (frame, now);
        }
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
        self.is_finished |= now >= leave_at || self.closed.is_some_and(|closed| closed.stored);
        Ok(())
    }
}
