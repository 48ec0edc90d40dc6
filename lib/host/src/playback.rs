//! Steps a game through a replay's frames.

use tickwarden_proto::replay::Replay;
use tickwarden_proto::wire;
use tickwarden_sim_core::{Fault, FrameBuf, FrameNo, Outcome, Setup, Simulation};

use crate::host::Host;

/// Puts a game that has not been started at a snapshot, which does not hold the match's assets.
pub(crate) fn load(
    game: &mut impl Simulation,
    setup: &Setup,
    snapshot: &wire::Snapshot,
) -> Result<(), Fault> {
    let state = snapshot.state().map_err(|error| Fault::Refused(error.0))?;
    if !setup.assets.is_empty() {
        game.start(setup)?;
    }
    game.load(&state)
}

/// A game part of the way through a replay.
pub struct Playback<'a, S> {
    /// The game.
    pub game: S,
    /// The last frame that it has run.
    pub frame: FrameNo,
    /// How it ended on that frame, if it did.
    pub ending: Option<Outcome>,
    next: Box<dyn FnMut(&mut FrameBuf) -> bool + 'a>,
    buffer: FrameBuf,
    teams: usize,
}

impl<'a, S: Host> Playback<'a, S> {
    /// Puts `game` at this snapshot, or without one at the start.
    ///
    /// # Errors
    /// The replay lacks an asset, or the game refuses the setup or the snapshot, or fails.
    pub fn new(
        mut game: S,
        replay: &'a Replay,
        snapshot: Option<&wire::Snapshot>,
    ) -> Result<Self, Fault> {
        if let Some(id) = replay.header.missing_asset() {
            return Err(Fault::Failed(format!("it cannot start without the asset {id}")));
        }
        game.prepare_for(replay);
        let frame = FrameNo(snapshot.map_or(0, |snapshot| snapshot.frame));
        match snapshot {
            Some(snapshot) => load(&mut game, &replay.header.setup, snapshot)?,
            None => game.start(&replay.header.setup)?,
        }
        let (next, buffer) = (Box::new(replay.player_after(frame)), FrameBuf::new(frame));
        Ok(Self {
            game,
            frame,
            ending: None,
            next,
            buffer,
            teams: replay.header.roster.team_count(),
        })
    }
}

impl<S: Simulation> Playback<'_, S> {
    /// Runs the next frame. Returns false, having done nothing, once the game or the log has ended.
    ///
    /// # Errors
    /// The game fails, or gives an outcome that no match could have.
    pub fn step(&mut self) -> Result<bool, Fault> {
        if self.ending.is_some() || !(self.next)(&mut self.buffer) {
            return Ok(false);
        }
        let ending = self.game.step(self.buffer.as_frame())?;
        if let Some(Err(why)) = ending.as_ref().map(|outcome| outcome.validate(self.teams)) {
            return Err(Fault::Failed(format!("its outcome is unusable: {why}")));
        }
        (self.frame, self.ending) = (self.frame.next(), ending);
        Ok(true)
    }
}
