//! Calls to the centers, on their way there and back. As the real HTTP client does, a caller keeps to
//! one center until that fails, and gives each a time limit.

use std::collections::BTreeMap;
use std::time::Duration;

use tickwarden_api::ClientError;
use tickwarden_center::logic::{Answer, Call};
use tickwarden_link::Time;
use tickwarden_proto::limits::{HANDOVER_TIMEOUT, HTTP_TIMEOUT, LONG_POLL, QUICK_CALL};

use crate::dice::Dice;

pub(crate) type Outcome = Result<Answer, ClientError>;

/// Who makes a call. The second number of each counts its machine's or its player's restarts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Battle(usize, u32),
    /// With the worker's number.
    Check(usize, u32, usize),
    Player(u16, u32),
    /// The matchmaker, for the match with this number.
    Backend(usize),
    /// The backend, for its errand with this number.
    Deed(usize),
}

/// One try at one center.
pub(crate) struct Attempt {
    pub(crate) origin: Origin,
    pub(crate) call: Call,
    pub(crate) center: usize,
    centers_left: usize,
}

/// What happens to the attempt with some number.
pub(crate) enum Step {
    Arrives,
    Returns(Outcome),
    TimesOut,
}

pub(crate) struct Calls {
    centers: usize,
    latency: Duration,
    dice: Dice,
    open: BTreeMap<u64, Attempt>,
    /// By time, and then in the order of their making.
    steps: BTreeMap<(Time, u64), (u64, Step)>,
    last_number: u64,
    in_use: BTreeMap<Origin, usize>,
}

fn time_limit(call: &Call) -> Duration {
    match call {
        Call::Route(_) => QUICK_CALL / 2,
        Call::Offers(_) | Call::TakeJobs(_) => LONG_POLL + QUICK_CALL,
        Call::HandOver(_) => HANDOVER_TIMEOUT + QUICK_CALL,
        Call::Batch(_) | Call::CheckServer(_) | Call::RenewJob(_) => QUICK_CALL,
        _ => HTTP_TIMEOUT,
    }
}

pub(crate) fn unreachable(cause: &str) -> Outcome {
    Err(ClientError::Unreachable { url: "a simulated center".into(), cause: cause.into() })
}

impl Calls {
    pub(crate) fn new(centers: usize, latency: Duration, dice: Dice) -> Self {
        let (open, steps, last_number, in_use) = Default::default();
        Self { centers, latency, dice, open, steps, last_number, in_use }
    }

    pub(crate) fn send(&mut self, now: Time, origin: Origin, call: Call) {
        let first = self.dice.0.below(self.centers as u32) as usize;
        let center = *self.in_use.entry(origin).or_insert(first);
        self.attempt(now, Attempt { origin, call, center, centers_left: self.centers - 1 });
    }

    fn attempt(&mut self, now: Time, attempt: Attempt) {
        let (number, arrival) = (self.last_number + 1, now + self.delay());
        self.schedule(arrival, number, Step::Arrives);
        self.schedule(now + time_limit(&attempt.call), number, Step::TimesOut);
        self.open.insert(number, attempt);
    }

    fn delay(&mut self) -> Duration {
        self.latency * self.dice.0.below(101) / 100
    }

    pub(crate) fn schedule(&mut self, at: Time, number: u64, step: Step) {
        self.last_number += 1;
        self.steps.insert((at, self.last_number), (number, step));
    }

    /// The center has answered.
    pub(crate) fn answer(&mut self, now: Time, number: u64, outcome: Outcome) {
        let at = now + self.delay();
        self.schedule(at, number, Step::Returns(outcome));
    }

    pub(crate) fn next_deadline(&self) -> Option<Time> {
        self.steps.first_key_value().map(|(&(at, _), _)| at)
    }

    /// The next step that is due of an attempt that is still open, with that attempt's number.
    pub(crate) fn next_step(&mut self, now: Time) -> Option<(u64, Step)> {
        loop {
            let (number, step) = self.steps.first_entry().filter(|it| it.key().0 <= now)?.remove();
            if self.open.contains_key(&number) {
                return Some((number, step));
            }
        }
    }

    pub(crate) fn get(&self, number: u64) -> &Attempt {
        &self.open[&number]
    }

    /// Ends an attempt. Gives the call's outcome, unless it goes on to the next center.
    pub(crate) fn end(
        &mut self,
        now: Time,
        number: u64,
        outcome: Outcome,
    ) -> Option<(Attempt, Outcome)> {
        let attempt = self.open.remove(&number)?;
        if outcome.as_ref().is_err_and(|error| matches!(error.status(), None | Some(503))) {
            let center = (attempt.center + 1) % self.centers;
            self.in_use.insert(attempt.origin, center);
            if let Some(centers_left) = attempt.centers_left.checked_sub(1) {
                self.attempt(now, Attempt { center, centers_left, ..attempt });
                return None;
            }
        }
        Some((attempt, outcome))
    }
}
