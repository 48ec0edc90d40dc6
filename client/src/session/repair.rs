//! What a client does when it is told that it has diverged: it shows its wrong state, takes the
//! right one, and runs the frames since.

use tickwarden_proto::limits::{MAX_DEFLATED_SNAPSHOT_BYTES, MAX_UPLOAD_BYTES};
use tickwarden_proto::state_parts::{Receiver, Sender};
use tickwarden_proto::wire;
use tickwarden_proto::wire::report::Kind;
use tickwarden_sim_core::{FrameNo, Simulation};

use super::Session;
use super::server_link::Phase;
use crate::Error;

pub(super) struct Repair {
    number: u32,
    stage: Stage,
    /// The wrong state from its first piece on, and how far this connection has got with it.
    wrong_state: Option<Sender>,
    upload: Option<Sender>,
}

enum Stage {
    /// It plays on with the wrong state meanwhile.
    Downloading(Receiver),
    CatchingUp {
        to: FrameNo,
    },
    Done,
}

impl<S: Simulation> Session<S> {
    pub(super) fn is_repairing(&self) -> bool {
        self.repair.as_ref().is_some_and(|repair| !matches!(repair.stage, Stage::Done))
    }

    pub(super) fn take_repair_order(&mut self, order: wire::RepairOrder) -> Result<(), Error> {
        if let Some(repair) = self.repair.as_mut().filter(|repair| repair.number == order.number) {
            // The connection was lost on the way, and the server has not heard the end of it.
            repair.upload = repair.wrong_state.clone().filter(|_| order.wants_state);
            if let Stage::Done = repair.stage {
                self.link.report(Kind::Repaired(order.number));
                self.claim();
            }
            return Ok(());
        }
        let (since, playback) = (FrameNo(order.diverged_at), &mut self.playback);
        let state = self.history.take_earliest(since, &mut playback.simulation, playback.frame);
        let upload = (state.filter(|_| order.wants_state))
            .and_then(|state| wire::Snapshot::pack(FrameNo(state.frame), state.bytes))
            .and_then(|state| Sender::new(state).for_peer(self.server_inflates))
            .filter(|upload| upload.bytes().len() <= MAX_UPLOAD_BYTES);
        let stage = match order.has_snapshot {
            true => Stage::Downloading(Receiver::new(MAX_DEFLATED_SNAPSHOT_BYTES)),
            false => self.rewind(None)?,
        };
        self.repair =
            Some(Repair { number: order.number, stage, wrong_state: upload.clone(), upload });
        Ok(())
    }

    pub(super) fn awaits_repair_snapshot(&self) -> bool {
        matches!(self.repair, Some(Repair { stage: Stage::Downloading(_), .. }))
    }

    pub(super) fn take_repair_snapshot(&mut self, part: wire::StatePart) -> Result<(), Error> {
        if let Some(Repair { stage: Stage::Downloading(receiver), .. }) = &mut self.repair
            && let Some(snapshot) = receiver.add(part).map_err(Error::protocol)?
        {
            let stage = self.rewind(Some(&snapshot))?;
            self.repair = self.repair.take().map(|repair| Repair { stage, ..repair });
        }
        Ok(())
    }

    fn rewind(&mut self, snapshot: Option<&wire::Snapshot>) -> Result<Stage, Error> {
        let to = self.playback.frame;
        self.playback.rewind(snapshot)?;
        self.recent_hashes.clear();
        self.leave_at = None;
        Ok(Stage::CatchingUp { to })
    }

    /// A new connection must not get the rest of what an old one began.
    pub(super) fn interrupt_upload(&mut self) {
        if let Some(repair) = &mut self.repair {
            repair.upload = None;
        }
    }

    pub(super) fn advance_repair(&mut self) {
        let Some(repair) = &mut self.repair else { return };
        while self.link.phase() == Some(Phase::Started)
            && let Some(part) =
                repair.upload.as_mut().and_then(|state| state.next(self.link.held()))
        {
            self.link.report(Kind::State(part));
        }
        if let Stage::CatchingUp { to } = repair.stage
            && (self.playback.frame >= to || self.playback.ending.is_some())
        {
            repair.stage = Stage::Done;
            self.repairs_done += 1;
            self.link.report(Kind::Repaired(repair.number));
        }
    }
}
