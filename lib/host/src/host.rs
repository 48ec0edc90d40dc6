//! What the referee must know of the place in which a game runs.

use tickwarden_proto::replay::Replay;
use tickwarden_proto::{FrameNo, Header};
use tickwarden_sim_core::abi::Call;
use tickwarden_sim_core::{Game, Native, Simulation};

/// What caused a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultSource {
    /// The game: every run would meet the same fault.
    Game,
    /// Either: a process can also be starved or killed from outside. Only another run can tell.
    Unknown,
    /// The referee: the game would have gone on, given more time.
    Referee,
}

/// A game as the referee drives it. The defaults suit one that runs in this process.
pub trait Host: Simulation {
    /// Whether it is faster when calls are pipelined with [`Host::queue_call`].
    fn takes_batches(&self) -> bool {
        false
    }

    /// Sends a call ahead of time. The queued calls must then be made in order, before any other.
    fn queue_call(&mut self, _call: Call, _input: &[u8]) {}

    /// Sets its limits of time and fuel for this match, if it has any.
    fn prepare_for(&mut self, _replay: &Replay) {}

    /// The same for a match that is being played, and has come to this frame. Call it with the start first.
    fn prepare_for_live(&mut self, _header: &Header, _frame: FrameNo) {}

    /// What caused its last fault.
    fn fault_source(&self) -> FaultSource {
        FaultSource::Game
    }
}

impl<G: Game> Host for Native<G> {}

impl<H: Host> Host for &mut H {
    fn takes_batches(&self) -> bool {
        H::takes_batches(self)
    }

    fn queue_call(&mut self, call: Call, input: &[u8]) {
        H::queue_call(self, call, input);
    }

    fn prepare_for(&mut self, replay: &Replay) {
        H::prepare_for(self, replay);
    }
    fn prepare_for_live(&mut self, header: &Header, frame: FrameNo) {
        H::prepare_for_live(self, header, frame);
    }

    fn fault_source(&self) -> FaultSource {
        H::fault_source(self)
    }
}
