//! A client that is far behind runs the log, and times itself. If that will take long it also asks
//! for the referee's snapshot, and whichever gets it there first wins.

use std::time::Duration;

use tickwarden_link::Time;
use tickwarden_proto::limits::MAX_DEFLATED_SNAPSHOT_BYTES;
use tickwarden_proto::state_parts::Receiver;
use tickwarden_proto::wire::report::Kind;
use tickwarden_proto::wire::{Request, StatePart};
use tickwarden_sim_core::{FrameNo, Simulation};

use super::Session;
use super::server_link::Phase;
use crate::Error;

const MEASURING_PERIOD: Duration = Duration::from_millis(250);
/// In seconds: about what it takes to get a snapshot.
const SNAPSHOT_WAIT_S: f64 = 3.0;

#[derive(Default)]
pub(super) enum SnapshotCatchUp {
    #[default]
    Unneeded,
    /// Every poll since then has used its whole budget.
    Timing(Time, FrameNo),
    Asked(Receiver),
    /// The game cannot save, or cannot load.
    Unusable,
}

impl SnapshotCatchUp {
    /// A request holds for one connection.
    pub(super) fn interrupt(&mut self) {
        if !matches!(self, Self::Unusable) {
            *self = Self::Unneeded;
        }
    }
}

impl<S: Simulation> Session<S> {
    pub(super) fn consider_snapshot(&mut self, now: Time) {
        let is_over_budget = self.catch_up().is_some()
            && self.playback.frames_due() > 0
            && self.link.phase() == Some(Phase::Started)
            && !self.awaits_repair_snapshot()
            && !self.is_streamed();
        let frame = self.playback.frame;
        self.snapshot_catch_up = match self.snapshot_catch_up {
            SnapshotCatchUp::Unusable => return,
            _ if self.catch_up().is_none() => SnapshotCatchUp::Unneeded,
            SnapshotCatchUp::Asked(_) => return,
            _ if !is_over_budget => SnapshotCatchUp::Unneeded,
            SnapshotCatchUp::Timing(since, _) if now - since < MEASURING_PERIOD => return,
            SnapshotCatchUp::Timing(since, from)
                if self.is_slow(now - since, frame.0.saturating_sub(from.0)) =>
            {
                self.ask_for_snapshot()
            }
            SnapshotCatchUp::Timing(..) | SnapshotCatchUp::Unneeded => {
                SnapshotCatchUp::Timing(now, frame)
            }
        };
    }

    fn is_slow(&self, time: Duration, frames: u32) -> bool {
        let gain = f64::from(frames) / time.as_secs_f64() - 1.0 / self.playback.pacer.period;
        let behind = f64::from(self.playback.frames_behind());
        // A snapshot is itself some seconds old when it comes, and no help to a client that cannot
        // keep up.
        gain > 0.0
            && behind > gain * SNAPSHOT_WAIT_S
            && behind * self.playback.pacer.period > SNAPSHOT_WAIT_S
    }

    fn ask_for_snapshot(&mut self) -> SnapshotCatchUp {
        if self.playback.simulation.save().is_err() {
            return SnapshotCatchUp::Unusable;
        }
        self.link.report(Kind::Request(Request::Snapshot.into()));
        SnapshotCatchUp::Asked(Receiver::new(MAX_DEFLATED_SNAPSHOT_BYTES))
    }

    pub(super) fn take_catch_up_snapshot(&mut self, part: StatePart) -> Result<(), Error> {
        if let SnapshotCatchUp::Asked(receiver) = &mut self.snapshot_catch_up
            && let Some(snapshot) = receiver.add(part).map_err(Error::protocol)?
            && !self.playback.skip_to(&snapshot)?
        {
            self.snapshot_catch_up = SnapshotCatchUp::Unusable;
        }
        Ok(())
    }
}
