//! All that is to happen in a simulated fleet.

use std::time::Duration;

use crate::{Scenario, SeatPlan, ServerFault};

/// A fleet, its matches and its faults. Times count from its start.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Of all that is left to chance, beside what each match's own seed decides.
    pub seed: u64,
    /// How many machines it has of each role.
    pub centers: usize,
    /// Likewise.
    pub battle_servers: usize,
    /// Likewise.
    pub check_servers: usize,
    /// The longest that a call takes to reach a center, and again to come back.
    pub latency: Duration,
    /// Each with the time at which it is asked for.
    pub matches: Vec<(Duration, Scenario)>,
    /// Whether the last of them, which must be a duel, comes of two guests who queue in the lobby.
    pub has_lobby: bool,
    /// Each with its time.
    pub faults: Vec<(Duration, Fault)>,
    /// That of each player who is given a seat later.
    pub newcomer: SeatPlan,
}

/// A machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The center with this number.
    Center(usize),
    /// The battle server with this number.
    Battle(usize),
    /// The check server with this number.
    Check(usize),
    /// The battle server that was last given the match with this number.
    HostOf(usize),
}

/// Something that happens to a fleet. One that has a duration passes by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Its process is killed, unless that has happened already.
    Kill(Role),
    /// A new process starts there, unless one is running.
    Start(Role),
    /// A battle server's data folder is lost. It counts once the process has ended.
    WipeDisk(Role),
    /// Its process stands still.
    Freeze(Role, Duration),
    /// It reaches no center, or as a center is reached by nobody. Players still reach a battle server.
    CutOff(Role, Duration),
    /// A battle server hands its rooms over, and then stops.
    Drain(Role),
    /// A battle server cannot write its spool.
    FillDisk(Role, Duration),
    /// Every center's wall clock is set by so many milliseconds.
    StepClock(i64),
    /// Calls take effect, and half of their answers are lost. So are half of the webhooks' answers.
    LoseAnswers(Duration),
    /// So many of the store's next writes are made, and said to have failed.
    LoseAcknowledgements(u64),
    /// The store cannot be reached.
    StoreDown(Duration),
    /// The store cannot be written.
    StoreFull(Duration),
    /// The store fails, and a replica takes over.
    Promote {
        /// How far behind the replica is.
        lag: Duration,
        /// How long there is no store.
        downtime: Duration,
    },
}

impl Plan {
    /// One match at once, with a spare server for each fault of its own.
    pub(crate) fn of(scenario: &Scenario) -> Self {
        let host = Role::HostOf(0);
        let fault = |&(at, fault)| match fault {
            ServerFault::Crash => (at, Fault::Kill(host)),
            ServerFault::Drain => (at, Fault::Drain(host)),
            ServerFault::CutOff(length) => (at, Fault::CutOff(host, length)),
        };
        let mut faults: Vec<_> = scenario.server_faults.iter().map(fault).collect();
        let (down, center) = (&scenario.center_down, Role::Center(0));
        if !down.is_empty() {
            faults.extend([(down.start, Fault::Kill(center)), (down.end, Fault::Start(center))]);
        }
        Self {
            seed: scenario.seed,
            centers: 1,
            battle_servers: 1 + scenario.server_faults.len(),
            check_servers: 1,
            latency: Duration::ZERO,
            matches: vec![(Duration::ZERO, scenario.clone())],
            has_lobby: false,
            faults,
            newcomer: SeatPlan { acts: Vec::new(), ..scenario.seats[0].clone() },
        }
    }

    pub(crate) fn is_from_lobby(&self, number: usize) -> bool {
        self.has_lobby && number + 1 == self.matches.len()
    }
}
