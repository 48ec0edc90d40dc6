//! Tells the center that this server is alive, and at the end that it has stopped.

use std::time::Duration;

use tickwarden_proto::limits::BATCH_INTERVAL;
use tickwarden_proto::wire;

use super::{Config, Context};
use crate::messages::Output;

pub(super) struct Heartbeat {
    config: Config,
    started_at: Duration,
    state: State,
}

enum State {
    Due { at: Duration },
    Sending { is_last: bool },
    Ended,
}

impl Heartbeat {
    pub(super) fn new(config: Config, now: Duration) -> Self {
        Self { config, started_at: now, state: State::Due { at: now } }
    }

    pub(super) fn advance(&mut self, cx: &mut Context<'_>) {
        if !self.next_deadline().is_some_and(|at| at <= cx.now || cx.is_stopping) {
            return;
        }
        self.state = State::Sending { is_last: cx.is_stopping };
        let heartbeat = wire::CheckServerHeartbeat {
            server_id: self.config.server_id.clone(),
            version: env!("CARGO_PKG_VERSION").into(),
            workers: self.config.workers as u32,
            host: self.config.host.clone(),
            uptime_ms: cx.now.saturating_sub(self.started_at).as_millis() as u64,
            has_stopped: cx.is_stopping,
            programs: Vec::new(),
        };
        cx.outputs.push(Output::Heartbeat { heartbeat });
    }

    pub(super) fn on_answer(&mut self, is_accepted: bool, cx: &Context<'_>) {
        cx.monitor.center_up.set(is_accepted.into());
        self.state = match self.state {
            State::Sending { is_last: true } | State::Ended => State::Ended,
            _ => State::Due { at: cx.now + BATCH_INTERVAL },
        };
    }

    pub(super) fn next_deadline(&self) -> Option<Duration> {
        if let State::Due { at } = self.state { Some(at) } else { None }
    }

    pub(super) fn has_ended(&self) -> bool {
        matches!(self.state, State::Ended)
    }
}
