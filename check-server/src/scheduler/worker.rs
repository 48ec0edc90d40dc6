//! A worker's cycle of polling and working, and what each may poll for so that no game holds them
//! all.
//!
//! There is one worker more than was configured. Whichever is left over while the others have jobs
//! is the spare, and it takes only other games' jobs. So a fleet with one game uses every
//! configured worker, and a game that is slow still leaves a way for the rest.

use std::mem;
use std::time::Duration;

use tickwarden_api::ClientError;
use tickwarden_proto::wire;

use super::batch::Batch;
use super::{Context, RETRY_DELAY};
use crate::messages::Output;

/// Trying a setup takes far less time than a round trip to the center, so one poll takes many.
const MORE_SETUPS: u32 = tickwarden_proto::limits::MAX_SETUPS_PER_POLL as u32 - 1;

pub(super) struct Worker {
    index: usize,
    state: State,
    /// So that an outage is logged once.
    is_failing: bool,
}

enum State {
    Idle,
    BackingOff { until: Duration },
    Polling { takes_live: bool, is_spare: bool },
    Working(Box<Batch>),
}

/// What the next idle worker asks for, or `None` if it must wait.
pub(super) fn next_poll(workers: &[Worker]) -> Option<wire::JobPoll> {
    let configured = workers.len() - 1;
    let active = || workers.iter().filter_map(Worker::holds_live_slot);
    let games = || workers.iter().filter_map(Worker::batch).map(|batch| batch.game().to_owned());
    let is_spare = active().count() >= configured;
    // The spare cannot know which games to avoid while another worker's poll is open.
    if is_spare && games().count() < active().count() {
        return None;
    }
    // Half of the workers are kept from live jobs, so that disputes cannot hold up results.
    let has_live_slot = active().filter(|&is_live| is_live).count() < (configured / 2).max(1);
    Some(wire::JobPoll {
        takes_live: is_spare || has_live_slot,
        busy_games: if is_spare { games().collect() } else { Vec::new() },
        more_setups: MORE_SETUPS,
        programs: Vec::new(),
    })
}

impl Worker {
    pub(super) fn new(index: usize) -> Self {
        Self { index, state: State::Idle, is_failing: false }
    }

    pub(super) fn is_idle(&self) -> bool {
        matches!(self.state, State::Idle)
    }

    /// Whether it has a live job or polls for one. `None` if it neither works nor polls.
    fn holds_live_slot(&self) -> Option<bool> {
        match &self.state {
            State::Idle | State::BackingOff { .. } => None,
            State::Polling { takes_live, .. } => Some(*takes_live),
            State::Working(batch) => Some(batch.is_live()),
        }
    }

    pub(super) fn batch(&self) -> Option<&Batch> {
        if let State::Working(batch) = &self.state { Some(batch) } else { None }
    }

    pub(super) fn with_batch(&mut self, change: impl FnOnce(&mut Batch)) {
        if let State::Working(batch) = &mut self.state {
            change(batch);
        }
    }

    pub(super) fn start_poll(&mut self, poll: wire::JobPoll, cx: &mut Context<'_>) {
        let is_spare = !poll.busy_games.is_empty();
        self.state = State::Polling { takes_live: poll.takes_live, is_spare };
        cx.outputs.push(Output::Poll { worker: self.index, poll });
    }

    pub(super) fn on_polled(
        &mut self,
        result: Result<wire::Jobs, ClientError>,
        cx: &mut Context<'_>,
    ) {
        let State::Polling { is_spare, .. } = self.state else { return };
        match result.map(|jobs| Batch::start(self.index, jobs, cx)) {
            Ok(Some(batch)) => self.state = State::Working(batch.into()),
            Ok(None) => {
                self.end_cycle(Ok(()), cx);
                // The center answers the spare's poll at once, so the waiting is done here.
                if is_spare {
                    self.state = State::BackingOff { until: cx.now + RETRY_DELAY };
                }
            }
            Err(error) => self.end_cycle(Err(error), cx),
        }
    }

    pub(super) fn advance(&mut self, cx: &mut Context<'_>) {
        if let State::Working(batch) = &mut self.state
            && let Some(result) = batch.advance(cx)
        {
            self.end_cycle(result, cx);
        }
        if matches!(self.state, State::BackingOff { until } if until <= cx.now || cx.is_stopping) {
            self.state = State::Idle;
        }
    }

    fn end_cycle(&mut self, result: Result<(), ClientError>, cx: &Context<'_>) {
        let was_failing = mem::replace(&mut self.is_failing, result.is_err());
        self.state = match result {
            Err(error) if !cx.is_stopping => {
                if !was_failing {
                    tracing::warn!(%error, "the check server cannot work, and keeps trying");
                }
                State::BackingOff { until: cx.now + RETRY_DELAY }
            }
            _ => State::Idle,
        };
    }

    pub(super) fn next_deadline(&self) -> Option<Duration> {
        match &self.state {
            State::Idle | State::Polling { .. } => None,
            State::BackingOff { until } => Some(*until),
            State::Working(batch) => batch.next_deadline(),
        }
    }
}
