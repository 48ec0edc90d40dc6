//! Adds what a backend can do to a fleet that was made up from a seed.

use std::time::Duration;

use tickwarden_proto::wire::Policy;
use tickwarden_sim_core::Rng;

use crate::dice::Dice;
use crate::{Act, Behaviour, Conduct, Deed, Plan, Scenario, SeatPlan};

/// From this seed on, a fleet also has offline runs, events, open seats, suspensions and forks.
pub const FIRST_BACKEND_SEED: u64 = 10_000;
/// Most matches are over by then.
const DEEDS_MS: u32 = 8000;

impl Dice {
    fn add_deeds(&mut self, game: &mut Scenario) {
        for _ in 0..self.pick(&[0, 1, 2, 6]) {
            // Events that differ only by their ids are the hardest to tell apart after a failover.
            game.deeds.push((self.up_to(DEEDS_MS), Deed::Post(self.0.below(2) as u8)));
        }
        if self.0.chance(1, 3) {
            let seat = self.0.below(game.seats.len() as u32) as usize;
            let open = SeatPlan { is_open: true, ..game.seats[seat].clone() };
            let given = [game.seats.len(), seat].map(|seat| Deed::Give(seat as u8));
            game.seats.push(open);
            for deed in given {
                let at = self.up_to(DEEDS_MS);
                game.deeds.extend(self.0.chance(2, 3).then_some((at, deed)));
            }
        }
        if self.0.chance(1, 3) {
            game.deeds.push((Duration::from_secs(2) + self.up_to(DEEDS_MS / 2), Deed::Suspend));
            game.rules.start_without_missing = self.0.chance(1, 2);
        }
    }

    fn make_offline(&mut self, game: &mut Scenario) {
        (game.is_offline, game.rules.is_streamed) = (true, false);
        game.rules.set_verify(Policy::Always);
        let plan = &mut game.seats[0];
        plan.conduct = Conduct::Honest;
        plan.acts.extend(self.0.chance(1, 2).then(|| (self.up_to(DEEDS_MS), Act::Restart)));
        // A pause would never end.
        plan.acts.retain(|(_, act)| !matches!(act, Act::Pause));
    }
}

impl Plan {
    pub(crate) fn let_the_backend_in(&mut self) {
        let mut dice = Dice(Rng::with_stream(self.seed, 5));
        // The last is the lobby's.
        for number in 0..self.matches.len() - 1 {
            let source = self.matches[..number].iter().rposition(|(_, it)| !it.is_offline);
            match (dice.0.below(7), source) {
                (0, _) => dice.make_offline(&mut self.matches[number].1),
                (1, Some(source)) => {
                    let (at, mut fork) = self.matches[source].clone();
                    for plan in &mut fork.seats {
                        (plan.behaviour, plan.conduct) = ((Behaviour::Honest, 0), Conduct::Honest);
                        plan.acts.clear();
                    }
                    fork.fork_of = Some((source, dice.0.below(fork.rules.max_frames / 2)));
                    self.matches[number] =
                        (at + Duration::from_secs(3) + dice.up_to(DEEDS_MS), fork);
                }
                _ => dice.add_deeds(&mut self.matches[number].1),
            }
        }
    }
}
