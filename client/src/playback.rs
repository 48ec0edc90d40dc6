//! The game, and the frames that have arrived and wait to be run.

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
    /// Frames in the log encoding; those from `read` on have not been run.
    waiting: Vec<u8>,
    read: usize,
    scratch: FrameBuf,
}

impl<S: Simulation> Playback<S> {
    pub(crate) fn new(simulation: S) -> Self {
        let (frame, held, start, ending, waiting, read) = Default::default();
        Self {
            simulation,
            start,
            frame,
            held,
            ending,
            waiting,
            read,
            scratch: FrameBuf::new(frame),
        }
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
        if self.read * 2 >= self.waiting.len() {
            self.waiting.drain(..std::mem::take(&mut self.read));
        }
        if self.ending.is_none() {
            log::put_delimited(&mut self.waiting, frame);
        }
        if self.waiting.len() > MAX_LOG_BYTES {
            return Err(Error::protocol("the log is longer than any match's"));
        }
        Ok(())
    }

    pub(crate) fn has_work(&self) -> bool {
        self.ending.is_none() && self.frame < self.held
    }

    /// Runs the next frame, which must have arrived.
    pub(crate) fn step(&mut self) -> Result<(), Error> {
        let mut rest = &self.waiting[self.read..];
        let frame = log::take_delimited(&mut rest).map_err(Error::protocol)?.unwrap_or_default();
        self.read = self.waiting.len() - rest.len();
        self.frame = self.frame.next();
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
