//! Makes up a fleet with a mix of matches and faults, from a seed.

use std::time::Duration;

use tickwarden_proto::wire::Policy;
use tickwarden_sim_core::{Rng, Team};
use tickwarden_system::Conditions;

use crate::dice::Dice;
use crate::{Act, Behaviour, Conduct, FIRST_BACKEND_SEED, Fault, Plan, Role, Scenario, SeatPlan};

/// From this seed on, most of a fleet's live matches are streamed.
pub const FIRST_STREAMED_SEED: u64 = 20_000;
const ROSTERS: [&[u32]; 6] = [&[0, 1], &[0, 1], &[0, 1], &[0, 1], &[0, 0, 1, 1], &[0, 1, 2]];
/// Matches are asked for within this time, and faults begin within the next.
const ARRIVALS_MS: u32 = 15_000;
const STORM_MS: u32 = 25_000;
/// By then each server has been heard.
const WARM_UP: Duration = Duration::from_secs(2);

impl Dice {
    /// What a seat does that is neither honest nor steady.
    fn trouble(&mut self, teams: &[u32]) -> impl Fn(&mut SeatPlan) + use<> {
        use {Behaviour::*, Conduct as C};
        let team = Team(self.pick(teams) as u8);
        let behaviour = self.pick(&[
            Honest,
            Honest,
            Honest,
            Tampers(team),
            ReportsFalseHashes,
            ClaimsWin(team),
            DeniesTheEnd,
            Quits,
        ]);
        let from = 1 + self.0.below(100);
        let conduct = self.pick(&[
            C::Honest,
            C::OldClient,
            C::ReportsServerLost,
            C::ReportsServerLost,
            C::AsksAndStaysAway,
            C::NeverAsks,
            C::PosesAsOld,
            C::VouchesForTheDead,
        ]);
        let (at, length) = (self.up_to(10_000), self.up_to(6000));
        let acts =
            [Act::Surrender, Act::Restart, Act::Pause, Act::Blackout(length), Act::Freeze(length)];
        let act = self.0.chance(1, 2).then(|| self.pick(&acts));
        move |plan| {
            (plan.behaviour, plan.conduct) = ((behaviour, from), conduct);
            plan.acts.extend(act.clone().map(|act| (at, act)));
        }
    }

    /// One seat is honest and steady. As often as not the others are too, and otherwise they may collude.
    fn game(&mut self, teams: &[u32]) -> Scenario {
        let conditions = Conditions::new(
            self.pick(&[10, 60, 150]),
            self.pick(&[0, 10]),
            self.pick(&[0.0, 0.0, 3.0]),
        );
        let seed = u64::from_le_bytes(self.bytes());
        let mut scenario = Scenario::new(seed, teams, conditions, 6 + self.0.below(8));
        scenario.goal = self.pick(&[u32::MAX, 100]);
        scenario.can_save = self.0.chance(4, 5);
        let rules = &mut scenario.rules;
        (rules.abandon_after_s, rules.pause_budget_s, rules.load_timeout_s) =
            (self.pick(&[8, 15]), 4, 20);
        rules.set_verify(self.pick(&[Policy::Always, Policy::Always, Policy::Disputes]));
        let (witness, is_calm) = (self.0.below(teams.len() as u32) as usize, self.0.chance(1, 2));
        let plot = self.0.chance(1, 2).then(|| self.trouble(teams));
        for (seat, plan) in scenario.seats.iter_mut().enumerate() {
            plan.poll_every = Duration::from_millis(self.pick(&[33, 50, 66]));
            plan.load_time = self.up_to(1000);
            match &plot {
                _ if is_calm || seat == witness => {}
                Some(plot) => plot(plan),
                None => self.trouble(teams)(plan),
            }
        }
        // Without the referee, a majority of liars may carry the day.
        if !is_calm {
            scenario.rules.set_verify(Policy::Always);
        }
        scenario
    }

    /// A fault, with any that must follow it, each after a delay.
    fn fault(&mut self, plan: &Plan) -> Vec<(Duration, Fault)> {
        let mut below = |count: usize| self.0.below(count as u32) as usize;
        let battle = Role::Battle(below(plan.battle_servers));
        let (center, check) =
            (Role::Center(below(plan.centers)), Role::Check(below(plan.check_servers)));
        let (any, length) = (self.pick(&[battle, battle, center, check]), self.up_to(12_000));
        let now = |fault| (Duration::ZERO, fault);
        match self.0.below(16) {
            0 | 1 => vec![
                now(Fault::Kill(battle)),
                now(Fault::WipeDisk(battle)),
                (length, Fault::Start(battle)),
            ],
            2..=4 => vec![now(Fault::Kill(any)), (length, Fault::Start(any))],
            5 => vec![now(Fault::Freeze(any, length))],
            6 | 7 => vec![now(Fault::CutOff(any, length))],
            8 => {
                let restart = Duration::from_secs(10) + length;
                vec![
                    now(Fault::Drain(battle)),
                    (restart, Fault::Kill(battle)),
                    (restart, Fault::Start(battle)),
                ]
            }
            9 => vec![now(Fault::FillDisk(battle, 2 * length)), now(Fault::StoreDown(length))],
            10 => vec![now(Fault::StoreFull(length))],
            11 => vec![now(Fault::StepClock(
                self.pick(&[-20_000, -3000, -500, 500, 3000, 3_600_000]),
            ))],
            12 => vec![now(Fault::LoseAnswers(length))],
            13 => vec![now(Fault::LoseAcknowledgements(1 + u64::from(self.0.below(20))))],
            _ => {
                let downtime = Duration::from_millis(1100) + length / 2;
                vec![now(Fault::Promote { lag: self.up_to(6000), downtime })]
            }
        }
    }
}

impl Plan {
    /// About twenty short matches on a small fleet, through up to six faults.
    pub fn random(seed: u64) -> Self {
        let mut dice = Dice(Rng::with_stream(seed, 1));
        let mut plan = Self {
            seed,
            centers: dice.pick(&[1, 2]),
            battle_servers: dice.pick(&[2, 2, 3]),
            check_servers: dice.pick(&[1, 2]),
            latency: Duration::from_millis(dice.pick(&[1, 5, 50])),
            matches: Vec::new(),
            has_lobby: true,
            faults: Vec::new(),
            newcomer: Scenario::new(0, &[0], Conditions::new(60, 10, 0.0), 1).seats.remove(0),
        };
        // A server with few rooms has few clients to vouch for it.
        for left in (0..dice.pick(&[2, 12, 24, 40])).rev() {
            let teams = if left == 0 { ROSTERS[0] } else { dice.pick(&ROSTERS) };
            plan.matches.push((WARM_UP + dice.up_to(ARRIVALS_MS), dice.game(teams)));
        }
        for _ in 0..=dice.0.below(6) {
            let (at, faults) = (WARM_UP + dice.up_to(STORM_MS), dice.fault(&plan));
            plan.faults.extend(faults.into_iter().map(|(delay, fault)| (at + delay, fault)));
        }
        if seed % 16 == 15 {
            plan.matches.iter_mut().for_each(|(_, game)| game.seats[0].has_stick = true);
        }
        for (_, game) in plan.matches.iter_mut().filter(|_| seed >= FIRST_STREAMED_SEED) {
            game.rules.is_streamed = dice.0.chance(2, 3);
        }
        if seed >= FIRST_BACKEND_SEED {
            plan.let_the_backend_in();
        }
        plan
    }
}
