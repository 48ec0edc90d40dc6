//! A client's logic, with no I/O: packets and the time go in, and packets come out.

mod dial;
mod moving;
mod notices;
mod offline;
mod repair;
mod requests;
mod server_link;
mod snapshot_catch_up;
mod tail;

use std::collections::VecDeque;
use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::{MAX_QUEUED_BYTES, RAN_INTERVAL, STORED_WAIT};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::report::Kind;
use tickwarden_proto::{AssetId, Ticket, wire};
use tickwarden_sim_core::{Asset, FrameNo, Seat, Simulation, StateHash};

use crate::commands::Commands;
use crate::history::History;
use crate::input::HeldInput;
use crate::open_requests::OpenRequests;
use crate::pacer::JitterBufferSize;
use crate::playback::Playback;
use crate::view::{PredictionClock, PredictionInput, Screen};
use crate::{CatchUp, Error, Event, Lag, LinkStats, Options, Pause, Status};
pub use dial::Route;
use moving::RoomLocation;
pub use moving::RouteRequest;
use offline::OfflineRun;
use repair::Repair;
pub use server_link::Need;
use server_link::{Phase, ServerLink};
use snapshot_catch_up::SnapshotCatchUp;
use tail::Tail;

/// The jitter buffer before the path is known.
const FIRST_BUFFER: Duration = Duration::from_millis(60);
/// Hashes that are kept, to be sent again if the server is lost with them.
const RECENT_HASHES: usize = 256;

/// One seat's side of a match, as a state machine with no sockets, clock or randomness of its own.
/// [`Client`](crate::Client) drives one over real sockets, and has the same getters.
///
/// # Driving it
///
/// Make one with [`new`](Self::new). Then, once per display frame and with a time that never goes
/// back, make these calls in this order:
///
/// 1. [`receive`](Self::receive) each packet that has arrived.
/// 2. If the center has answered a request for the route, pass that to
///    [`take_route`](Self::take_route), and if none could be reached, call
///    [`take_route_failure`](Self::take_route_failure). If no request is open, start the one that
///    [`next_route_request`](Self::next_route_request) gives. Either this step or the last
///    can change [`server`](Self::server), which is where packets go.
/// 3. [`advance`](Self::advance), which runs the frames that are due and queues their hashes.
/// 4. Do what [`need`](Self::need) says. On [`Need::Dial`], which is also how the first connection
///    begins, close the sockets and call [`dial`](Self::dial). On [`Need::GiveUp`], stop.
/// 5. [`transmit`](Self::transmit) until it returns `None`, and send each packet by its [`Route`].
///
/// While [`wanted_assets`](Self::wanted_assets) names some, fetch them for
/// [`take_assets`](Self::take_assets). Between those rounds, call
/// [`set_progress`](Self::set_progress), with 100 once the game has loaded: the seat does not play until
/// then. Give the player's input to [`send`](Self::send), [`set_input`](Self::set_input),
/// [`chat`](Self::chat), [`set_paused`](Self::set_paused) and [`surrender`](Self::surrender), which
/// only queue it for step 5, and drain [`next_event`](Self::next_event).
///
/// An offline run begins with [`begin_offline`](Self::begin_offline), and has only step 3. After each,
/// make the upload that [`next_upload`](Self::next_upload) gives.
///
/// # Ending it
///
/// Stop when [`status`](Self::status) is [`Status::Finished`] or a call returns an [`Error`], and
/// call [`finish`](Self::finish). To leave earlier without losing input, first repeat the steps
/// until [`has_delivered_all`](Self::has_delivered_all); step 3 may be left out.
pub struct Session<S> {
    pub(crate) ticket: Ticket,
    game: String,
    pub(crate) link: ServerLink,
    location: RoomLocation,
    tail: Tail,
    pub(crate) playback: Playback<S>,
    commands: Commands,
    input: HeldInput,
    requests: OpenRequests,
    events: VecDeque<Event>,
    /// This client's own loading progress; 100 once it is ready.
    progress: u8,
    /// Every seat's.
    pub(crate) loading: Vec<u8>,
    hash_every: u32,
    server_inflates: bool,
    /// The server has this seat's hashes this far.
    hashed_through: FrameNo,
    recent_hashes: VecDeque<(FrameNo, StateHash)>,
    /// Set from a move until the new server has been sent those.
    owes_hashes: bool,
    /// What it last told the server of how far it has run, and when.
    last_ran_report: (FrameNo, Time),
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
    snapshot_catch_up: SnapshotCatchUp,
    has_surrendered: bool,
    /// It ended before the server was known to have all that the player had sent.
    has_dropped_input: bool,
    closed: Option<wire::Closed>,
    /// Set once there is nothing left to play: when to stop waiting for the center.
    leave_at: Option<Time>,
    /// When that wait began.
    ended_at: Time,
    is_finished: bool,
    offline: Option<Box<OfflineRun>>,
    /// Of an offline run.
    speed: f64,
}

impl<S: Simulation> Session<S> {
    /// A session that has yet to dial.
    pub fn new(ticket: Ticket, game: &str, simulation: S, options: &Options) -> Self {
        let buffer = JitterBufferSize { first: FIRST_BUFFER, longest: options.max_buffer };
        Self {
            ticket,
            game: game.into(),
            link: ServerLink::new(options.transport),
            location: RoomLocation::default(),
            tail: Tail::default(),
            playback: Playback::new(simulation, buffer),
            commands: Commands::default(),
            input: HeldInput::default(),
            requests: OpenRequests::default(),
            events: VecDeque::new(),
            progress: 0,
            loading: Vec::new(),
            hash_every: 1,
            server_inflates: false,
            hashed_through: FrameNo::START,
            recent_hashes: VecDeque::new(),
            owes_hashes: false,
            last_ran_report: Default::default(),
            has_started: false,
            abandon_after: Duration::ZERO,
            pause: None,
            pause_budgets: Vec::new(),
            lagging: Vec::new(),
            history: History::new(options.history_bytes),
            repair: None,
            repairs_done: 0,
            snapshot_catch_up: SnapshotCatchUp::default(),
            has_surrendered: false,
            has_dropped_input: false,
            closed: None,
            leave_at: None,
            ended_at: Time::ZERO,
            is_finished: false,
            offline: None,
            speed: 1.0,
        }
    }

    /// What the driver must do about its sockets.
    pub fn need(&self, now: Time) -> Need {
        self.link.need(now)
    }

    /// Begins a new connection, with fresh `random` bytes.
    pub fn dial(&mut self, now: Time, random: [u8; 16]) {
        self.tail.interrupt();
        self.link.dial(now, &self.ticket, random);
    }

    /// Writes a packet into `packet` and says which way it goes, if one is due.
    pub fn transmit(&mut self, now: Time, packet: &mut Vec<u8>) -> Option<Route> {
        self.link.transmit(now, packet)
    }

    /// The game, and the last frame that it has run.
    pub fn game(&self) -> (&S, FrameNo) {
        (&self.playback.simulation, self.playback.frame)
    }

    /// The frames that have arrived, each as its encoded entries.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.playback.log.iter()
    }

    /// One of those.
    pub fn frame(&self, number: FrameNo) -> Option<&[u8]> {
        self.playback.log.get(number)
    }

    /// The newest frame that has arrived, or whose view has.
    pub fn held(&self) -> FrameNo {
        self.playback.held()
    }

    /// Whether the server runs the game, and sends only this seat's views. That is known from its welcome.
    pub fn is_streamed(&self) -> bool {
        self.playback.views.is_some()
    }

    /// What it is doing.
    pub fn status(&self) -> Status {
        match self.link.phase() {
            _ if self.offline.is_some() => self.offline_status(),
            _ if self.is_finished => Status::Finished,
            _ if self.leave_at.is_some() => Status::Ending,
            Some(Phase::Started) if !self.playback.has_state() => Status::Loading,
            Some(Phase::Started) if self.is_repairing() => Status::Repairing,
            Some(Phase::Started) if self.catch_up().is_some() => Status::CatchingUp,
            Some(Phase::Started) if self.pause.is_some() => Status::Paused,
            Some(Phase::Started) => Status::Playing,
            _ if self.has_started => Status::Reconnecting,
            Some(Phase::Welcomed | Phase::Loaded) => Status::Loading,
            Some(Phase::Open) | None => Status::Connecting,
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
        let stats = LinkStats { buffer, frames_waited_for: pacer.waits, ..self.link.stats(now) };
        if self.offline.is_some() { LinkStats::default() } else { stats }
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

    /// The assets that the game waits for, if it does.
    pub fn wanted_assets(&self) -> Option<&[AssetId]> {
        self.playback.wanted_assets()
    }

    /// Starts the game with those assets, whose hashes the caller has checked.
    pub fn take_assets(&mut self, assets: Vec<Asset>) -> Result<(), Error> {
        self.playback.start_with(assets)?;
        self.report_loading();
        Ok(())
    }

    /// Tells a server that has welcomed this client how far it has loaded.
    fn report_loading(&mut self) {
        if self.link.phase() != Some(Phase::Welcomed) {
            return;
        }
        let Some((setup, start_hash)) =
            self.playback.start.as_ref().filter(|_| self.progress >= 100)
        else {
            return self.link.report(Kind::Progress(self.progress.min(99).into()));
        };
        let (game, is_streamed) = (self.game.clone(), self.is_streamed());
        self.link.report(Kind::Loaded(wire::Loaded {
            game,
            start_hash: if is_streamed { Vec::new() } else { start_hash.0.into() },
            awaits_command: is_streamed.then(|| self.commands.first_awaited()),
            frames_held: self.playback.log.last().0,
            follows_moves: !self.ticket.centers.is_empty(),
            inflates: true,
            assets: setup.assets.len() as u32,
        }));
        self.link.set_phase(Phase::Loaded);
        if std::mem::take(&mut self.owes_hashes) {
            for &(frame, hash) in self.recent_hashes.iter().filter(|it| it.0 > self.hashed_through)
            {
                self.link
                    .report(Kind::Hash(wire::FrameHash { frame: frame.0, hash: hash.0.into() }));
            }
        }
        self.claim();
    }

    fn claim(&mut self) {
        if let Some(ending) = &self.playback.ending
            && self.link.phase() >= Some(Phase::Loaded)
            && !self.is_streamed()
        {
            self.link.report(Kind::Claim(ending.claim()));
        }
    }

    /// Runs the frames that are due, each if `may_run` allows, and brings `screen` up to date.
    pub fn advance<V>(
        &mut self,
        now: Time,
        screen: &mut Screen<S, V>,
        mut may_run: impl FnMut() -> bool,
    ) -> Result<(), Error> {
        if self.offline.is_some() {
            return self.advance_offline(now, screen, may_run);
        }
        self.playback.pace(now, self.pause.is_none() && self.closed.is_none());
        self.playback.pacer.is_stopped |= self.pause.is_some();
        self.review_outage(now);
        self.advance_tail();
        self.advance_repair();
        while self.playback.frames_due() > 0 && may_run() {
            self.playback.step()?;
            screen.capture_if_drawn(&self.playback);
            self.advance_repair();
            self.report_hash(now)?;
            self.claim();
        }
        self.playback.review_catch_up();
        self.report_ran(now);
        self.consider_snapshot(now);
        self.check_finished(now)?;

        screen.capture(&self.playback);
        self.predict(now, screen);
        Ok(())
    }

    /// Aims the held input at the frame that the prediction shows, and then runs that far.
    fn predict<V>(&mut self, now: Time, screen: &mut Screen<S, V>) {
        let (status, stats) = (self.status(), self.link.stats(now));
        // The jitter is that of both ways, and frames are timed by the best of theirs.
        let round_trip = stats.round_trip.unwrap_or_default().saturating_sub(stats.jitter);
        let lead = round_trip + self.input.margin();
        let clock = PredictionClock { lead, is_running: status == Status::Playing };
        let is_in_play = matches!(status, Status::Playing | Status::Paused | Status::Reconnecting);
        let target = is_in_play.then(|| screen.predicted_frame(&self.playback, clock)).flatten();
        self.send_input(now, target);
        let (seat, pending) = (self.ticket.seat, &self.commands.unconfirmed);
        let input = target.map(|target| PredictionInput { seat, pending, target });
        screen.update_prediction(&mut self.playback, input);
    }

    /// What cannot be said now is left out: to the server, silence is only unknown.
    fn can_report(&self) -> bool {
        self.link.phase() >= Some(Phase::Loaded) && self.link.held() < MAX_QUEUED_BYTES / 2
    }

    fn report_hash(&mut self, now: Time) -> Result<(), Error> {
        let frame = self.playback.frame;
        if frame > self.hashed_through
            && !(self.is_repairing() || self.is_streamed())
            && frame.0.is_multiple_of(self.hash_every)
            && self.can_report()
        {
            let hash = self.playback.simulation.hash()?;
            self.link.report(Kind::Hash(wire::FrameHash { frame: frame.0, hash: hash.0.into() }));
            self.recent_hashes.push_back((frame, hash));
            self.recent_hashes.drain(..self.recent_hashes.len().saturating_sub(RECENT_HASHES));
            self.last_ran_report = (frame, now);
            let period = self.playback.period().unwrap_or_default();
            self.history.remember(&mut self.playback.simulation, frame, period);
        }
        Ok(())
    }

    fn report_ran(&mut self, now: Time) {
        let ((told, at), frame) = (self.last_ran_report, self.playback.frame);
        if told != frame && now - at >= RAN_INTERVAL && self.can_report() {
            self.link.report(Kind::Ran(frame.0));
            self.last_ran_report = (frame, now);
        }
    }

    fn check_finished(&mut self, now: Time) -> Result<(), Error> {
        if self.playback.ending.is_none() {
            let is_cut = |closed: &wire::Closed| {
                matches!(
                    closed.closing.unwrap_or_default().cause(),
                    Cause::Interrupted | Cause::GameFailed
                )
            };
            let is_played_out = |closed: &wire::Closed| {
                (self.playback.frame.0 >= closed.last_frame && self.playback.frames_due() == 0)
                    || (self.link.phase().is_none() && !self.playback.has_work())
                    || (self.is_streamed() && is_cut(closed))
            };
            let Some(closed) = self.closed.filter(is_played_out) else { return Ok(()) };
            if is_cut(&closed) {
                return Err(Error::Interrupted);
            }
        }
        if self.leave_at.is_none() {
            self.ended_at = now;
        }
        let leave_at = *self.leave_at.get_or_insert(now + STORED_WAIT);
        // A new server that is still gathering frames will want this seat's claim.
        let is_needed = self.tail.is_wanted() && self.link.is_up(now);
        let is_done =
            (now >= leave_at && !is_needed) || self.closed.is_some_and(|closed| closed.stored);
        if is_done { self.conclude(false) } else { Ok(()) }
    }

    /// The room needs this client no more. `is_suspended` says that the center has given that as the reason.
    fn conclude(&mut self, is_suspended: bool) -> Result<(), Error> {
        let cause = self.closed.and_then(|closed| closed.closing).map(|closing| closing.cause());
        if (is_suspended || cause == Some(Cause::Suspended)) && self.playback.ending.is_none() {
            return Err(Error::Suspended);
        }
        self.is_finished = true;
        Ok(())
    }
}
