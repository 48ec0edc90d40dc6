//! Whole matches and fleets in the simulator. With `--nocapture` they print what they measure.

#![allow(clippy::unwrap_used)]

mod fleet;
mod input;
mod judging;
mod mixed;
mod moving;
mod pacing;
mod prediction;
mod rejoin;
mod requests;
mod stall;
mod stick;
mod streamed;

use std::time::Duration;

use tickwarden_client::{Event, Status};
use tickwarden_judge::SyncState;
use tickwarden_sim_core::{SeatSetup, Setup, Team};
use tickwarden_simulator::{Act, Finished, Moment, Scenario, Trace};
use tickwarden_system::Conditions;

const DUEL: &[u32] = &[0, 1];
const TWO_ON_TWO: &[u32] = &[0, 0, 1, 1];

/// Every match that is played is also checked against the server's log.
fn play(scenario: &Scenario) -> Finished {
    watch(scenario, |_| {})
}

fn watch(scenario: &Scenario, observe: impl FnMut(Moment<'_>)) -> Finished {
    scenario.watch(observe).unwrap_or_else(|error| panic!("{error:#}"))
}

fn skirmish_commands() -> Vec<Vec<u8>> {
    let setup = Setup::new(1, 15, [0, 0, 1, 1].map(|team| SeatSetup::human(Team(team))).into());
    tickwarden_system::sample_commands(&setup).unwrap()
}

fn good() -> Conditions {
    Conditions::new(40, 5, 0.0)
}

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

fn millis(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

fn percentile(mut times: Vec<Duration>, percent: usize) -> Duration {
    times.sort_unstable();
    times[(times.len() * percent).div_ceil(100) - 1]
}

fn is_in_sync(played: &Finished) -> bool {
    played.result.seats.iter().all(|seat| seat.sync == SyncState::Ok)
}

/// When a seat's client first had this status after `since`.
fn became(trace: &Trace, status: Status, since: Duration) -> Option<Duration> {
    trace.statuses.iter().find(|&&(at, found)| at >= since && found == status).map(|&(at, _)| at)
}

fn events(trace: &Trace) -> Vec<&Event> {
    trace.events.iter().map(|(_, event)| event).collect()
}
