//! A game whose map is an asset, and in none of its snapshots.

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::check::{self, Script, Trial};
use tickwarden_sim_core::*;

#[derive(Serialize, Deserialize)]
struct Walk<const INHERITS: bool> {
    climbed: u32,
    #[serde(skip)]
    heights: Asset,
}

impl<const INHERITS: bool> Game for Walk<INHERITS> {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        Ok(Self { climbed: 0, heights: setup.assets[1].clone() })
    }

    fn inherit(&mut self, replaced: &Self) {
        if INHERITS {
            self.heights = replaced.heights.clone();
        }
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        self.climbed += u32::from(*self.heights.get(frame.number().0 as usize).unwrap_or(&0));
        frame.entries().any(|entry| matches!(entry, Entry::End { .. })).then(|| Outcome::draw(2))
    }
}

fn script() -> Script {
    let mut setup = Setup::new(1, 15, [0, 1].map(|team| SeatSetup::human(Team(team))).into());
    setup.assets = vec![Vec::new().into(), vec![3; 1000].into()];
    Script::random(setup, 200, &[])
}

#[test]
fn a_game_that_inherits_its_map_passes_and_one_that_forgets_to_is_caught() {
    let passed = check::run(|| Ok(Native::<Walk<true>>::new()), &script()).unwrap();
    assert!(passed.reloads > 0);
    let finding = check::run(|| Ok(Native::<Walk<false>>::new()), &script()).unwrap_err();
    assert_eq!(finding.trial, Trial::Reloaded);
}
