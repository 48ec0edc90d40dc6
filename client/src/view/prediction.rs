//! A second copy of the game, at the frame in which a command given now will land. It runs the
//! frames that wait in the buffer, and then guesses: this seat's pending commands, and nothing from
//! others, whose held inputs therefore stay as they are. When a guess turns out wrong, it starts again
//! from the confirmed state. In a streamed match it starts again from each view as that arrives.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use tickwarden_proto::{log, wire};
use tickwarden_sim_core::{Fault, FrameBuf, FrameNo, Seat, Simulation, view};

use super::{Pictures, View};
use crate::commands::is_input;
use crate::pacer::Playhead;
use crate::playback::Playback;

/// Frames ahead of the confirmed state, which is the most that one poll can spend on prediction.
const MAX_LEAD: u32 = 32;
/// In seconds. When frames stop coming, the copy runs on for this long and then waits too.
const MAX_EXTRAPOLATION_S: f64 = 0.2;

/// What prediction needs from the session.
pub(crate) struct PredictionInput<'a> {
    pub(crate) seat: Seat,
    pub(crate) pending: &'a VecDeque<wire::Command>,
    /// The frame to show.
    pub(crate) target: FrameNo,
}

/// What decides that frame.
#[derive(Clone, Copy)]
pub(crate) struct PredictionClock {
    /// How long before a frame arrives a command must leave, to be in it.
    pub(crate) lead: Duration,
    pub(crate) is_running: bool,
}

pub(super) struct Prediction<S, V> {
    game: S,
    is_started: bool,
    pub(super) playhead: Playhead,
    /// The frame in which each pending command was first shown.
    shown_in: BTreeMap<u32, FrameNo>,
    run: Option<Run>,
    pictures: Pictures<V>,
    scratch: FrameBuf,
}

/// What the copy has done since it was loaded.
struct Run {
    /// That of the playback then.
    rewinds: u32,
    /// The frame of the view that it was given, in a streamed match.
    view: Option<FrameNo>,
    frame: FrameNo,
    has_ended: bool,
    /// The frames that it ran before they had arrived.
    guesses: Vec<(FrameNo, Vec<u8>)>,
}

impl<S: Simulation, V> Prediction<S, V> {
    pub(super) fn new(game: S) -> Self {
        let (is_started, playhead, shown_in, run) = Default::default();
        let scratch = FrameBuf::new(FrameNo::START);
        Self { game, is_started, playhead, shown_in, run, pictures: Pictures::NONE, scratch }
    }

    pub(super) fn into_game(self) -> S {
        self.game
    }

    pub(super) fn view(&self) -> Option<View<'_, V>> {
        self.pictures.view()
    }

    /// Of the confirmed game, only `save` is called.
    pub(super) fn update(
        &mut self,
        playback: &mut Playback<S>,
        input: Option<PredictionInput<'_>>,
        picture: fn(&S) -> V,
    ) -> Result<(), Fault> {
        let Some(input @ PredictionInput { target, .. }) = input else {
            (self.playhead, self.run, self.pictures) = (Playhead::default(), None, Pictures::NONE);
            self.shown_in.clear();
            return Ok(());
        };
        let oldest = input.pending.front().map_or(u32::MAX, |command| command.number);
        self.shown_in.retain(|&number, _| number >= oldest);
        for command in input.pending {
            self.shown_in.entry(command.number).or_insert(target);
        }

        let mut run = match self.run.take().filter(|run| self.is_still_valid(run, playback, &input))
        {
            Some(run) => run,
            None => self.reload(playback)?,
        };
        run.guesses.retain(|(frame, _)| *frame > playback.held());
        loop {
            if run.frame.next() >= target || run.has_ended {
                self.pictures
                    .add(FrameNo(run.frame.0.saturating_sub(1)), run.frame, || picture(&self.game));
            }
            if run.frame >= target || run.has_ended {
                break;
            }
            self.step(&mut run, playback, &input)?;
        }
        self.pictures.fraction = self.playhead.fraction(run.frame);
        self.run = Some(run);
        Ok(())
    }

    /// The frame to be at, unless that is out of reach.
    pub(super) fn target_frame(
        &mut self,
        playback: &Playback<S>,
        clock: PredictionClock,
    ) -> Option<FrameNo> {
        if playback.views.as_ref().is_some_and(|views| views.newest.is_none()) {
            return None;
        }
        let (pacer, first_unknown) = (&playback.pacer, f64::from(playback.held().next().0));
        let furthest = f64::from(playback.frame.0.saturating_add(MAX_LEAD));
        let newest = pacer
            .newest_by_clock()
            .filter(|_| (f64::from(playback.frame.0)..=furthest).contains(&first_unknown))?;
        let lead = clock.lead.as_secs_f64() / pacer.period;
        let limit = furthest
            .min(first_unknown + 1.0 + lead + (pacer.margin + MAX_EXTRAPOLATION_S) / pacer.period);
        if clock.is_running && !pacer.is_stopped {
            self.playhead.follow(newest + lead + 1.0, limit, pacer.elapsed, pacer.period);
        }
        let place = self.playhead.0.insert(self.playhead.0.unwrap_or(0.0).max(first_unknown));
        Some(FrameNo(*place as u32))
    }

    /// Whether all that the copy has run still stands.
    fn is_still_valid(
        &self,
        run: &Run,
        playback: &Playback<S>,
        input: &PredictionInput<'_>,
    ) -> bool {
        let stands = |(frame, guess): &(FrameNo, Vec<u8>)| match playback.log.get(*frame) {
            Some(real) => real == guess,
            None => self.guess(*frame, playback, input) == *guess,
        };
        run.rewinds == playback.rewinds
            && run.view.is_none_or(|frame| frame == playback.held())
            && run.frame >= playback.frame
            && run.guesses.iter().all(stands)
    }

    /// A command that has missed its frame is expected in the first that is still to come.
    fn guess(
        &self,
        frame: FrameNo,
        playback: &Playback<S>,
        input: &PredictionInput<'_>,
    ) -> Vec<u8> {
        let (first_unknown, mut entries) = (playback.held().next(), Vec::new());
        let is_due = |command: &&wire::Command| {
            let shown_in = self.shown_in.get(&command.number).copied().unwrap_or_default();
            let has_expired = (1..frame.0).contains(&command.last_frame);
            shown_in.max(first_unknown) == frame && !has_expired
        };
        let mut due = input.pending.iter().filter(is_due).peekable();
        while let Some(command) = due.next() {
            // The server logs only the last of inputs that follow each other into one frame.
            if !(is_input(command) && due.peek().is_some_and(|next| is_input(next))) {
                log::put_command(&mut entries, input.seat, command.number, &command.payload);
            }
        }
        entries
    }

    fn reload(&mut self, playback: &mut Playback<S>) -> Result<Run, Fault> {
        let newest = playback.views.as_ref().and_then(|views| views.newest.as_ref());
        if let Some((setup, _)) = playback.start.as_ref().filter(|_| !self.is_started) {
            match newest {
                Some(_) => view::prepare(&mut self.game, setup)?,
                None => self.game.start(setup)?,
            }
            self.is_started = true;
        }
        let view = newest.map(|_| playback.held());
        match newest {
            Some(snapshot) => self.game.load(snapshot)?,
            None => self.game.load(&playback.simulation.save()?)?,
        }
        self.pictures = Pictures::NONE;
        let (rewinds, frame) = (playback.rewinds, view.unwrap_or(playback.frame));
        Ok(Run { rewinds, view, frame, has_ended: false, guesses: Vec::new() })
    }

    fn step(
        &mut self,
        run: &mut Run,
        playback: &Playback<S>,
        input: &PredictionInput<'_>,
    ) -> Result<(), Fault> {
        run.frame = run.frame.next();
        let entries = match playback.log.get(run.frame) {
            Some(real) => real,
            None => &run.guesses.push_mut((run.frame, self.guess(run.frame, playback, input))).1,
        };
        log::decode_frame(run.frame, entries, playback.seats(), &mut self.scratch)
            .map_err(|error| Fault::Failed(error.to_string()))?;
        run.has_ended = self.game.step(self.scratch.as_frame())?.is_some();
        Ok(())
    }
}
