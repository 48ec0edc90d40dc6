//! The states of the last few seconds, to show the first wrong one or to go back to.

use std::collections::VecDeque;
use std::time::Duration;

use tickwarden_proto::wire::Snapshot;
use tickwarden_sim_core::{FrameNo, Simulation};

/// Several times as long as it takes to be told of a divergence.
const KEPT_FOR: Duration = Duration::from_secs(10);

pub(crate) struct History {
    states: VecDeque<Snapshot>,
    bytes: usize,
    budget: usize,
}

/// The state, unless the game cannot save it.
fn save(game: &mut impl Simulation, frame: FrameNo) -> Option<Snapshot> {
    let bytes = game.save().ok()?;
    Some(Snapshot { frame: frame.0, bytes, ..Default::default() })
}

fn cost(state: &Snapshot) -> usize {
    size_of::<Snapshot>() + state.bytes.len()
}

impl History {
    pub(crate) fn new(budget: usize) -> Self {
        Self { states: VecDeque::new(), bytes: 0, budget }
    }

    /// `period` is the real time between frames.
    pub(crate) fn remember(
        &mut self,
        game: &mut impl Simulation,
        frame: FrameNo,
        period: Duration,
    ) {
        let Some(state) = (self.budget > 0).then(|| save(game, frame)).flatten() else { return };
        if cost(&state) > self.budget {
            // Saving so large a state on every frame would be all cost.
            self.budget = 0;
        }
        self.bytes += cost(self.states.push_back_mut(state));
        let is_old = |state: &Snapshot| period * frame.0.saturating_sub(state.frame) > KEPT_FOR;
        while let Some(old) =
            self.states.pop_front_if(|old| self.bytes > self.budget || is_old(old))
        {
            self.bytes -= cost(&old);
        }
    }

    /// Forgets the states after `frame`, and gives the newest that is left.
    pub(crate) fn go_back_to(&mut self, frame: FrameNo) -> Option<&Snapshot> {
        while let Some(void) = self.states.pop_back_if(|state| state.frame > frame.0) {
            self.bytes -= cost(&void);
        }
        self.states.back()
    }

    /// The earliest state from `since` on, which may be the present one. All others are forgotten.
    pub(crate) fn take_earliest(
        &mut self,
        since: FrameNo,
        game: &mut impl Simulation,
        frame: FrameNo,
    ) -> Option<Snapshot> {
        self.bytes = 0;
        let earliest = self.states.drain(..).find(|state| state.frame >= since.0);
        earliest.or_else(|| (frame >= since).then(|| save(game, frame))?)
    }
}
