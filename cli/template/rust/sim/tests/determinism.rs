use sim::{Command, World};
use tickwarden_sim_core::check::{self, Script};
use tickwarden_sim_core::{Native, Rng, SeatSetup, Setup, Team, Vec2};

/// Plays random matches on several copies of the game, which must agree on every frame.
#[test]
fn the_game_is_deterministic_and_survives_any_command() {
    for seed in 0..20 {
        // Real commands, which are sent both whole and damaged. Add one of each new kind.
        let mut rng = Rng::new(seed);
        let run = |_| Command::RunTo(Vec2::int(rng.range(-12..=12), rng.range(-12..=12))).encode();
        let samples: Vec<_> = (0..50).map(run).collect();

        let seats = [SeatSetup::human(Team(0)), SeatSetup::human(Team(1)), SeatSetup::bot(Team(1))];
        let script = Script::random(Setup::new(seed, 15, seats.into()), 1000, &samples);
        match check::run(|| Ok(Native::<World>::new()), &script) {
            Ok(passed) => assert!(passed.commands_mattered, "seed {seed}: no command had effect"),
            Err(finding) => panic!("seed {seed}: {finding}\nHint: {}.", finding.advice()),
        }
    }
}
