//! What a `Runner` does with threads and timers, done by hand: requests that wait, alone or in crowds.

use std::time::Duration;

use tickwarden_service::{Batcher, Caller, LONGEST_REST, Poll, Result};
use tickwarden_store::{Subscription, UnixMs};

use super::{Answer, Now};
use crate::core::Core;

impl Now {
    /// When something that has named `time` is woken, if there is no news first.
    pub(super) fn wake_at(self, time: Option<UnixMs>) -> Duration {
        self.steady + time.map_or(LONGEST_REST, |time| time.since(self.wall).min(LONGEST_REST))
    }
}

pub(super) fn due_at(news: &Subscription, otherwise: Duration) -> Duration {
    if news.has_news() { Duration::ZERO } else { otherwise }
}

pub(super) struct Batched<B> {
    batcher: B,
    wake_at: Duration,
}

impl<B: Batcher<Core>> Batched<B> {
    pub(super) fn new(batcher: B) -> Self {
        Self { batcher, wake_at: Duration::MAX }
    }

    pub(super) fn add(&mut self, caller: Caller, request: B::Request, now: Now) {
        self.batcher.add(caller, request, now.wall);
        self.wake_at = Duration::ZERO;
    }

    pub(super) fn withdraw(&mut self, caller: Caller) {
        self.batcher.withdraw(caller);
    }

    pub(super) fn due_at(&self) -> Duration {
        due_at(self.batcher.news(), self.wake_at)
    }

    pub(super) fn step(&mut self, core: &Core, now: Now) -> Vec<(Caller, Result<B::Answer>)> {
        if now.steady < self.due_at() {
            return Vec::new();
        }
        let step = self.batcher.step(core, now.wall);
        self.wake_at = now.wake_at(step.again_at);
        step.answers
    }
}

type Look = dyn Fn(&Core, UnixMs) -> Result<Poll<Answer>>;

pub(super) struct Wait {
    pub(super) caller: Caller,
    news: Subscription,
    wake_at: Duration,
    /// When it ends, and with what.
    otherwise: (Duration, Result<Answer>),
    look: Box<Look>,
}

impl Wait {
    pub(super) fn new(
        caller: Caller,
        news: Subscription,
        otherwise: (Duration, Result<Answer>),
        look: impl Fn(&Core, UnixMs) -> Result<Poll<Answer>> + 'static,
    ) -> Self {
        Self { caller, news, wake_at: Duration::ZERO, otherwise, look: Box::new(look) }
    }

    pub(super) fn due_at(&self) -> Duration {
        due_at(&self.news, self.wake_at.min(self.otherwise.0))
    }

    /// Gives its answer, once it has one.
    pub(super) fn step(&mut self, core: &Core, now: Now) -> Option<Result<Answer>> {
        if now.steady < self.due_at() {
            return None;
        } else if now.steady >= self.otherwise.0 {
            return Some(std::mem::replace(&mut self.otherwise.1, Ok(Answer::Done)));
        }
        self.news.take();
        match (self.look)(core, now.wall) {
            Ok(Poll::Pending(time)) => self.wake_at = now.wake_at(time),
            Ok(Poll::Ready(answer)) => return Some(Ok(answer)),
            Err(error) => return Some(Err(error)),
        }
        None
    }
}
