//! The game, and every frame that has arrived. Old frames are kept, for a repair to run again.

use tickwarden_proto::limits::MAX_LOG_BYTES;
use tickwarden_proto::{log, wire};
use tickwarden_sim_core::{Fault, FrameBuf, FrameNo, Outcome, Setup, Simulation, StateHash};

use crate::Error;

/// How this client's own game ended. It is a claim: the result is the center's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// The frame on which it ended.
    pub frame: FrameNo,
    /// The state's hash after that frame.
    pub hash: StateHash,
    /// What the game said.
    pub outcome: Outcome,
}

impl Ending {
    pub(crate) fn claim(&self) -> wire::Claim {
        wire::Claim {
            frame: self.frame.0,
            hash: self.hash.0.into(),
            outcome: Some(self.outcome.clone().into()),
        }
    }
}

pub(crate) struct Playback<S> {
    pub(crate) simulation: S,
    /// Set once the game has been started.
    pub(crate) start: Option<(Setup, StateHash)>,
    /// The last frame that has been run, and the last that has arrived.
    pub(crate) frame: FrameNo,
    pub(crate) held: FrameNo,
    pub(crate) ending: Option<Ending>,
    /// Frames in the log encoding.
    log: Vec<u8>,
    /// How far the log has been read, in bytes and in frames. A snapshot can put the game past it.
    read: (usize, FrameNo),
    scratch: FrameBuf,
}

impl<S: Simulation> Playback<S> {
    pub(crate) fn new(simulation: S) -> Self {
        let (frame, held, start, ending, log, read) = Default::default();
        Self { simulation, start, frame, held, ending, log, read, scratch: FrameBuf::new(frame) }
    }

    pub(crate) fn begin(&mut self, setup: Setup) -> Result<(), Fault> {
        self.simulation.start(&setup)?;
        self.start = Some((setup, self.simulation.hash()?));
        Ok(())
    }

    pub(crate) fn seats(&self) -> usize {
        self.start.as_ref().map_or(0, |(setup, _)| setup.seats.len())
    }

    pub(crate) fn hold(&mut self, frame: &[u8]) -> Result<(), Error> {
        self.held = self.held.next();
        log::put_delimited(&mut self.log, frame);
        if self.log.len() > MAX_LOG_BYTES {
            return Err(Error::protocol("the log is longer than any match's"));
        }
        Ok(())
    }

    /// Replaces the state with this snapshot or, failing that, with the starting state.
    pub(crate) fn rewind(&mut self, snapshot: Option<&wire::Snapshot>) -> Result<(), Fault> {
        let loaded = snapshot.filter(|snapshot| self.simulation.load(&snapshot.bytes).is_ok());
        if let (None, Some((setup, _))) = (loaded, &self.start) {
            self.simulation.start(setup)?;
        }
        self.frame = loaded.map_or(FrameNo::START, |snapshot| FrameNo(snapshot.frame));
        (self.read, self.ending) = Default::default();
        Ok(())
    }

    pub(crate) fn has_work(&self) -> bool {
        self.ending.is_none() && self.frame < self.held
    }

    /// Runs the next frame, which must have arrived.
    pub(crate) fn step(&mut self) -> Result<(), Error> {
        self.frame = self.frame.next();
        let (mut rest, mut frame) = (&self.log[self.read.0..], &[][..]);
        for _ in self.read.1.0..self.frame.0 {
            frame = log::take_delimited(&mut rest).map_err(Error::protocol)?.unwrap_or_default();
        }
        self.read = (self.log.len() - rest.len(), self.frame);
        log::decode_frame(self.frame, frame, self.seats(), &mut self.scratch)
            .map_err(Error::protocol)?;
        if let Some(outcome) = self.simulation.step(self.scratch.as_frame())? {
            let teams = self.start.as_ref().map_or(0, |(setup, _)| setup.team_count());
            outcome
                .validate(teams)
                .map_err(|why| Fault::Failed(format!("its outcome is unusable: {why}")))?;
            self.ending =
                Some(Ending { frame: self.frame, hash: self.simulation.hash()?, outcome });
        }
        Ok(())
    }
}
