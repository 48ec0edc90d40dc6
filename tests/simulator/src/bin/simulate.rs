//! Plays a range of seeds on all cores. `cargo xtask simulate` builds and runs this.

use std::process::ExitCode;
use std::time::Instant;

use rayon::prelude::*;
use tickwarden_simulator::{Plan, Tally, print_logs};

/// Failures that are printed in full.
const MOST_SHOWN: usize = 20;

fn main() -> anyhow::Result<ExitCode> {
    let numbers: Vec<u64> =
        std::env::args().skip(1).map(|it| it.parse()).collect::<Result<_, _>>()?;
    let &[first, count] = &numbers[..] else { anyhow::bail!("give the first seed, and how many") };
    if count == 1 {
        let Plan { centers, battle_servers, check_servers, .. } = Plan::random(first);
        println!(
            "{centers} centers, {battle_servers} battle servers, {check_servers} check servers"
        );
        print_logs();
    }
    let began = Instant::now();
    let play = |seed| {
        let played = std::panic::catch_unwind(|| Plan::random(seed).run());
        played.unwrap_or_else(|_| anyhow::bail!("the simulated fleet with seed {seed} panicked"))
    };
    let outcomes: Vec<_> = (first..first.saturating_add(count)).into_par_iter().map(play).collect();
    let (tallies, failures): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
    print!("{}", tallies.into_iter().flatten().fold(Tally::default(), Tally::merge));
    failures
        .iter()
        .take(MOST_SHOWN)
        .flat_map(|it| it.as_ref().err())
        .for_each(|it| println!("{it:#}"));
    println!("{} of {count} seeds failed, in {:.0?}", failures.len(), began.elapsed());
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
