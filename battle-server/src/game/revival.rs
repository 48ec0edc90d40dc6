//! A program can be killed or starved from outside. So a streamed match's program that fails is started
//! again and brought to where it was, and only a second failure of the same call ends the match.

use tickwarden_host::{FaultSource, Host};
use tickwarden_proto::{FrameNo, Header, Seat, StateHash};
use tickwarden_sim_core::{Fault, Frame, FrameBuf, Outcome, Setup, Simulation};

/// Of the frames since the last snapshot. Only a game that cannot save comes near it.
const MOST_KEPT_BYTES: usize = 16 << 20;
/// In one match. More failures than this are the game's own doing.
const MOST_REVIVALS: u32 = 5;

/// `make` gives a new instance of the game.
pub(crate) struct Revivable<S, Make> {
    game: S,
    make: Make,
    header: Header,
    /// The last that was saved or loaded, and the frames since.
    snapshot: Option<Vec<u8>>,
    frames: Vec<FrameBuf>,
    kept_bytes: usize,
    frame: FrameNo,
    revivals: u32,
}

impl<S: Host, Make: FnMut() -> Option<S>> Revivable<S, Make> {
    pub(crate) fn new(game: S, header: Header, make: Make) -> Self {
        let (snapshot, frames, kept_bytes, frame, revivals) = Default::default();
        Self { game, make, header, snapshot, frames, kept_bytes, frame, revivals }
    }

    fn call<T>(&mut self, call: impl Fn(&mut S) -> Result<T, Fault>) -> Result<T, Fault> {
        match call(&mut self.game) {
            Err(Fault::Failed(error)) if self.revive() => {
                let match_id = &self.header.wire.match_id;
                tracing::warn!(match_id, error, "a streamed match's program was started again");
                call(&mut self.game)
            }
            answer => answer,
        }
    }

    fn revive(&mut self) -> bool {
        self.revivals += 1;
        let is_worth_it = self.game.fault_source() == FaultSource::Unknown
            && self.revivals <= MOST_REVIVALS
            && self.kept_bytes <= MOST_KEPT_BYTES;
        let Some(game) = is_worth_it.then(&mut self.make).flatten() else { return false };
        self.game = game;
        self.game.prepare_for_live(&self.header, self.frame);
        self.game.start(&self.header.setup).is_ok()
            && self.snapshot.iter().all(|snapshot| self.game.load(snapshot).is_ok())
            && self.frames.iter().all(|frame| self.game.step(frame.as_frame()).is_ok())
    }

    fn go_on_from(&mut self, snapshot: Option<Vec<u8>>) {
        (self.snapshot, self.frames, self.kept_bytes) = (snapshot, Vec::new(), 0);
    }
}

impl<S: Host, Make: FnMut() -> Option<S>> Host for Revivable<S, Make> {
    fn prepare_for_live(&mut self, header: &Header, frame: FrameNo) {
        self.frame = frame;
        self.game.prepare_for_live(header, frame);
    }
}

impl<S: Host, Make: FnMut() -> Option<S>> Simulation for Revivable<S, Make> {
    fn start(&mut self, setup: &Setup) -> Result<(), Fault> {
        self.go_on_from(None);
        self.call(|game| game.start(setup))
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        let outcome = self.call(|game| game.step(frame))?;
        self.kept_bytes += size_of::<FrameBuf>() + frame.encoded().len();
        if self.kept_bytes <= MOST_KEPT_BYTES {
            let kept = self.frames.push_mut(FrameBuf::new(frame.number()));
            frame.entries().for_each(|entry| kept.push(entry));
        }
        Ok(outcome)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        self.call(S::hash)
    }

    fn save(&mut self) -> Result<Vec<u8>, Fault> {
        self.call(S::save).inspect(|snapshot| self.go_on_from(Some(snapshot.clone())))
    }

    fn load(&mut self, snapshot: &[u8]) -> Result<(), Fault> {
        self.call(|game| game.load(snapshot)).map(|()| self.go_on_from(Some(snapshot.into())))
    }

    fn view(&mut self, seat: Seat) -> Result<Vec<u8>, Fault> {
        self.call(|game| game.view(seat))
    }

    fn teams_share_views(&mut self) -> Result<bool, Fault> {
        self.call(S::teams_share_views)
    }
}
