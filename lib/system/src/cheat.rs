use tickwarden_sim_core::{
    Fault, Frame, FrameNo, Native, Outcome, Seat, Setup, Simulation, StateHash,
};
use tickwarden_skirmish::Skirmish;
use tickwarden_skirmish::version_1::Version1;

/// Enough that the cheat's own game tends to end differently, and not only hash differently.
const EXTRA_HEALTH: i32 = 5000;

/// Skirmish in the hands of a player who, after each of `frames`, edits the memory that holds the
/// health of their own base. With no frames it is the honest game.
pub(crate) struct Tampered {
    pub(crate) native: Native<Skirmish>,
    pub(crate) is_version_1: bool,
    pub(crate) seat: Seat,
    pub(crate) frames: Vec<FrameNo>,
}

fn tamper(game: &mut Skirmish, seat: Seat) {
    let Some(player) = game.players.get(seat.index()) else { return };
    // A base that fell on this very frame still has its slot, so the state is wrong all the same.
    let health = &mut game.units.health[game.bases[player.team.index()]];
    *health = health.saturating_add(EXTRA_HEALTH);
}

impl Tampered {
    fn honestly<T>(&mut self, call: impl FnOnce(&mut dyn Simulation) -> T) -> T {
        if self.is_version_1 {
            call(&mut Version1(&mut self.native))
        } else {
            call(&mut self.native)
        }
    }
}

impl Simulation for Tampered {
    fn start(&mut self, setup: &Setup) -> Result<(), Fault> {
        self.honestly(|game| game.start(setup))
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        let outcome = self.honestly(|game| game.step(frame))?;
        // Once only: a repair may run this frame again.
        let is_due = self.frames.extract_if(.., |due| *due == frame.number()).count() > 0;
        if let Some(game) = self.native.game_mut().filter(|_| is_due) {
            tamper(game, self.seat);
        }
        Ok(outcome)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        self.honestly(|game| game.hash())
    }

    fn save(&mut self) -> Result<Vec<u8>, Fault> {
        self.honestly(|game| game.save())
    }

    fn load(&mut self, snapshot: &[u8]) -> Result<(), Fault> {
        self.honestly(|game| game.load(snapshot))
    }
}
