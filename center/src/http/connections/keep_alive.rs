//! When a connection is closed. A load balancer may send on any connection that it has kept, and
//! answers 502 if the center closes it at that moment. So an idle connection is kept for longer than
//! balancers keep theirs, and an old one is ended by a header in an answer.

use std::time::Duration;

use tickwarden_proto::limits::HTTP_CONNECTION_LIFETIME;
use tokio::time::Instant;

/// Longer than the 600 s of Google Cloud's balancers.
const IDLE: Duration = Duration::from_secs(620);
/// Longer than the 60 s of AWS's and nginx. It holds before a connection's first request, and while
/// over half of the center's connections are taken, so that idle ones cannot shut callers out.
pub(super) const SHORT_IDLE: Duration = Duration::from_secs(75);

#[derive(Clone, Copy)]
pub(super) struct KeepAlive {
    opened: Instant,
    last_used: Option<Instant>,
}

impl KeepAlive {
    pub(super) fn new(now: Instant) -> Self {
        Self { opened: now, last_used: None }
    }

    /// A request has arrived, or its answer is ready.
    pub(super) fn note_use(&mut self, now: Instant) {
        self.last_used = Some(now);
    }

    /// Whether an answer should say `Connection: close`.
    pub(super) fn is_old(&self, now: Instant) -> bool {
        now >= self.opened + HTTP_CONNECTION_LIFETIME
    }

    /// When the connection is closed, unless it is used before then.
    pub(super) fn deadline(&self, is_crowded: bool) -> Instant {
        match self.last_used {
            Some(last_used) if !is_crowded => last_used + IDLE,
            last_used => last_used.unwrap_or(self.opened) + SHORT_IDLE,
        }
    }
}

#[test]
fn no_connection_is_closed_before_a_balancer_would_have_dropped_it_however_old_it_is() {
    let start = Instant::now();
    let at = |seconds| start + Duration::from_secs(seconds);
    let mut connection = KeepAlive::new(start);
    assert_eq!(connection.deadline(false), at(75));
    connection.note_use(at(599));
    assert_eq!([true, false].map(|it| connection.deadline(it)), [at(599 + 75), at(599 + 620)]);
    assert_eq!([599, 600].map(|seconds| connection.is_old(at(seconds))), [false, true]);
}
