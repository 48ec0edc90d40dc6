//! An offline run: the client closes its own frames, as a room would, and uploads them at the end.

use std::time::Duration;

use tickwarden_http::ClientError;
use tickwarden_link::Time;
use tickwarden_proto::input::{Budget, cost};
use tickwarden_proto::limits::{DEADLINE_SECONDS, RECONNECT_TIMEOUT};
use tickwarden_proto::offline::RunChecker;
use tickwarden_proto::wire::refused::Reason;
use tickwarden_proto::{log, wire};
use tickwarden_sim_core::{Entry, FrameNo, Simulation, StateHash};

use super::Session;
use crate::commands::is_input;
use crate::view::{PredictionInput, Screen};
use crate::{Error, Status, WaitCause, Waiting};

/// After a longer gap between polls, as when a phone is locked, the run goes on where it was.
const LONGEST_GAP: Duration = Duration::from_millis(250);
const UPLOAD_RETRY: Duration = Duration::from_secs(2);
/// A pause lasts until it is ended, which no deadline can outlast.
const NEVER: Time = Time(Duration::from_secs(*DEADLINE_SECONDS.end() as u64));

pub(super) struct OfflineRun {
    checker: RunChecker,
    start_hash: Option<StateHash>,
    max_speed: f64,
    /// The frames so far as they are uploaded, which is without the `end` event.
    log: Vec<u8>,
    /// Frame N is due when this reaches N.
    place: f64,
    polled_at: Time,
    /// Set once there is nothing left to play.
    upload: Option<Upload>,
}

struct Upload {
    hash: Option<StateHash>,
    /// Nothing while a try is under way.
    next_try_at: Option<Time>,
    has_failed: bool,
}

impl<S: Simulation> Session<S> {
    /// Begins the ticket's offline run, if it is for one. `saved` is what [`Session::offline_log`] gave an
    /// earlier client. The run goes on from as much of that as is whole.
    pub fn begin_offline(&mut self, saved: &[u8], has_surrendered: bool) -> Result<(), Error> {
        let Some(run) = self.ticket.offline.take() else { return Ok(()) };
        let damaged = || Error::BadTicket("the ticket's offline run is incomplete".into());
        let (setup, rules) = run.setup.zip(run.rules).ok_or_else(damaged)?;
        let (limits, offline) = rules.input.zip(rules.offline).ok_or_else(damaged)?;
        // The game is called only from within a poll.
        self.playback.take_setup(&setup, None)?;
        self.commands.set_limits(Some(limits), setup.frame_rate);
        let budget = Budget::new(limits, setup.frame_rate);
        self.offline = Some(Box::new(OfflineRun {
            checker: RunChecker::new(self.ticket.seat, rules.max_frames, budget),
            start_hash: StateHash::from_slice(&run.start_hash),
            max_speed: if offline.max_speed > 0.0 { offline.max_speed } else { f64::INFINITY },
            log: Vec::new(),
            place: 0.0,
            polled_at: Time::ZERO,
            upload: None,
        }));
        for frame in log::frames(saved).map_while(Result::ok) {
            if self.add_frame(frame.into()).is_err() {
                break;
            }
        }
        (self.playback.history, self.has_surrendered) = (self.playback.log.last(), has_surrendered);
        Ok(())
    }

    /// An offline run's frames so far, in the log encoding. It only ever grows.
    pub fn offline_log(&self) -> Option<&[u8]> {
        self.offline.as_ref().map(|run| &run.log[..])
    }

    /// Whether the player has given the seat up.
    pub fn has_surrendered(&self) -> bool {
        self.has_surrendered
    }

    /// Sets how many times as fast as real time an offline run goes.
    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed.max(0.0);
    }

    pub(super) fn offline_status(&self) -> Status {
        match () {
            () if self.is_finished => Status::Finished,
            () if self.leave_at.is_some() => Status::Ending,
            () if !self.has_started => Status::Loading,
            () if self.catch_up().is_some() => Status::CatchingUp,
            () if self.pause.is_some() => Status::Paused,
            () => Status::Playing,
        }
    }

    pub(super) fn pause_offline(&mut self, is_wanted: bool) {
        self.pause = is_wanted.then_some((self.ticket.seat, NEVER));
    }

    /// What [`Session::advance`] does in an offline run.
    pub(super) fn advance_offline<V>(
        &mut self,
        now: Time,
        screen: &mut Screen<S, V>,
        mut may_run: impl FnMut() -> bool,
    ) -> Result<(), Error> {
        self.playback.start_unless_waiting()?;
        let start = self.playback.start.as_ref().filter(|_| self.progress >= 100);
        let (Some(run), Some((_, start_hash))) = (&mut self.offline, start) else {
            screen.capture(&self.playback);
            return Ok(());
        };
        if run.start_hash.is_some_and(|right| right != *start_hash) {
            return Err(Error::Outdated(format!(
                "its starting state is not that of {}",
                self.ticket.game
            )));
        }
        let elapsed = (now - std::mem::replace(&mut run.polled_at, now)).min(LONGEST_GAP);
        // The first poll only starts the run, so that the player can act before its first frame.
        let is_running = std::mem::replace(&mut self.has_started, true) && self.pause.is_none();
        let speed = if is_running { self.speed.min(run.max_speed) } else { 0.0 };
        let gain = if speed.is_finite() {
            speed * elapsed.as_secs_f64() / self.playback.pacer.period
        } else {
            speed
        };
        let place = run.place.max(self.playback.history.0.into()) + gain;

        self.queue_input();
        while !self.is_played_out() && may_step(self, place) && may_run() {
            if !self.playback.has_work() {
                self.close_frame()?;
            }
            self.playback.step()?;
            if place < f64::from(self.playback.frame.0) + 2.0 {
                screen.capture(&self.playback);
            }
        }
        // A device that cannot keep up slows the game down.
        let place = place.min(f64::from(self.playback.frame.next().0).next_down());
        self.offline.iter_mut().for_each(|run| run.place = place);
        self.playback.pacer.playhead.0 = Some(place);
        self.playback.review_catch_up();
        screen.capture(&self.playback);
        self.end_if_played_out(now)?;

        let is_in_play = self.leave_at.is_none() && !self.playback.has_work();
        let (seat, pending) = (self.ticket.seat, &self.commands.unconfirmed);
        let target = is_in_play.then(|| screen.lead_by_a_frame(&self.playback));
        screen.update_prediction(
            &mut self.playback,
            target.map(|target| PredictionInput { seat, pending, target }),
        );
        Ok(())
    }

    /// A log needs a frame, even if the player has surrendered before the first.
    fn is_played_out(&self) -> bool {
        let is_time_up = self.offline.as_ref().is_some_and(|run| run.checker.is_time_up());
        let wants_no_more =
            is_time_up || (self.has_surrendered && self.playback.frame > FrameNo::START);
        self.playback.ending.is_some() || (wants_no_more && !self.playback.has_work())
    }

    /// A changed input replaces one that has yet to get into a frame.
    fn queue_input(&mut self) {
        if let Some(value) = self.input.due(NEVER) {
            let held = self.playback.log.last();
            self.commands.unconfirmed.pop_back_if(|last| is_input(last));
            if self.commands.add_input(value, held, held.next()).is_ok() {
                self.input.note_sent(Time::ZERO, held.next());
            }
        }
    }

    fn close_frame(&mut self) -> Result<(), Error> {
        let Some(budget) = self.offline.as_ref().map(|run| run.checker.budget) else {
            return Ok(());
        };
        let (frame, mut entries, mut spent) = (self.playback.log.last().next(), Vec::new(), 0);
        let mut refusals = Vec::new();
        for command in &self.commands.unconfirmed {
            let (total, number) = (spent + cost(command.payload.len()), command.number);
            let refusal = |reason: Reason| wire::Refused {
                reason: reason.into(),
                first: number,
                last: number,
            };
            if total > budget.limits.frame_bytes {
                break;
            } else if (1..frame.0).contains(&command.last_frame) {
                refusals.push(refusal(Reason::Expired));
            } else if total > budget.left() {
                refusals.push(refusal(Reason::OverBudget));
            } else {
                log::put_command(&mut entries, self.ticket.seat, number, &command.payload);
                spent = total;
            }
        }
        refusals.into_iter().for_each(|refused| self.take_refusal(refused));
        self.add_frame(entries)
    }

    fn add_frame(&mut self, mut entries: Vec<u8>) -> Result<(), Error> {
        let Some(run) = &mut self.offline else { return Ok(()) };
        run.checker.take(&entries).map_err(Error::protocol)?;
        log::put_delimited(&mut run.log, &entries);
        let mut spent = 0;
        for logged in log::entries(&entries, self.playback.seats()).flatten() {
            if let Entry::Command { bytes, .. } = logged.entry {
                self.commands.confirm(logged.number);
                spent += cost(bytes.len());
            }
        }
        self.commands.account_for(run.checker.frame, spent);
        run.checker.add_events(&mut entries);
        self.playback.log.push(&entries)
    }

    fn end_if_played_out(&mut self, now: Time) -> Result<(), Error> {
        if self.is_played_out() && self.leave_at.is_none() {
            let is_at_the_end = self.playback.frame == self.playback.log.last();
            let hash = is_at_the_end.then(|| self.playback.simulation.hash()).transpose()?;
            let upload = || Upload { hash, next_try_at: Some(now), has_failed: false };
            self.offline.iter_mut().for_each(|run| run.upload = Some(upload()));
            (self.ended_at, self.leave_at) = (now, Some(now + RECONNECT_TIMEOUT));
        }
        Ok(())
    }

    /// The log and its final hash, if they are to be uploaded now. Give the outcome to
    /// [`Session::take_upload_answer`].
    pub fn next_upload(&mut self, now: Time) -> Option<(Vec<u8>, Option<StateHash>)> {
        let OfflineRun { log, upload, .. } = &mut **self.offline.as_mut()?;
        let upload = upload.as_mut()?;
        upload.next_try_at.take_if(|at| *at <= now).map(|_| (log.clone(), upload.hash))
    }

    /// Takes what the center said to an upload.
    pub fn take_upload_answer(
        &mut self,
        now: Time,
        answer: Result<(), ClientError>,
    ) -> Result<(), Error> {
        let Some(upload) = self.offline.as_mut().and_then(|run| run.upload.as_mut()) else {
            return Ok(());
        };
        match answer {
            Ok(()) => self.is_finished = true,
            Err(error) if error.status() == Some(401) => return Err(Error::UnknownTicket),
            // 425 comes of a clock that runs a little fast.
            Err(error) if !error.is_temporary() && !matches!(error.status(), Some(408 | 425)) => {
                return Err(Error::UploadRefused(error.to_string()));
            }
            Err(error) if self.leave_at.is_some_and(|at| at <= now) => {
                return Err(Error::NotUploaded(error.to_string()));
            }
            Err(_) => (upload.next_try_at, upload.has_failed) = (Some(now + UPLOAD_RETRY), true),
        }
        Ok(())
    }

    pub(super) fn waiting_to_upload(&self, now: Time) -> Option<Waiting> {
        let upload = self.offline.as_ref()?.upload.as_ref()?;
        let (elapsed, gives_up_in) = (now - self.ended_at, self.leave_at? - now);
        let waiting = Waiting { cause: WaitCause::Center, elapsed, gives_up_in };
        (upload.has_failed && !self.is_finished).then_some(waiting)
    }
}

/// Frames from the run's file, and the one that a surrender needs, wait for no clock.
fn may_step<S: Simulation>(session: &Session<S>, place: f64) -> bool {
    let Session { playback, has_surrendered, .. } = session;
    playback.has_work() || *has_surrendered || f64::from(playback.frame.next().0) <= place
}
