//! Makes up a match with a mix of faults, from a seed.

use std::time::Duration;

use tickwarden_client::{Audience, Transport};
use tickwarden_sim_core::Rng;

use crate::dice::Dice;
use crate::{Act, Scenario, SeatPlan};
use tickwarden_system::Conditions;

const ROSTERS: [&[u32]; 8] = [
    &[0, 1],
    &[0, 1],
    &[0, 1],
    &[0, 0, 1, 1],
    &[0, 0, 1, 1],
    &[0, 0, 1, 1],
    &[0, 1, 2],
    &[0, 0, 0, 0, 0, 1, 1, 1, 1, 1],
];
/// Faults begin within this time, and the players give commands until it is over.
const STORM: Duration = Duration::from_secs(15);
const LONGEST_OUTAGE_MS: u32 = 6000;
/// The time after the last outage, for everything to get through. The paths stay as bad as they
/// were.
const CALM_SECONDS: u32 = 10;

impl Dice {
    /// TCP cannot carry a match through the worst loss, so a seat that may need it gets less.
    fn conditions(&mut self, needs_tcp: bool) -> Conditions {
        let losses: &[f64] =
            if needs_tcp { &[0.0, 1.0, 5.0] } else { &[0.0, 1.0, 5.0, 10.0, 30.0] };
        Conditions {
            burst: self.pick(&[0.0, 0.0, 2.0, 4.0]),
            duplicates: self.pick(&[0.0, 0.02, 0.3]),
            detours: self.pick(&[0.0, 0.02, 0.2]),
            meddling: self.pick(&[0.0, 0.0, 0.1]),
            bandwidth: self.pick(&[None, None, None, Some(50_000)]),
            ..Conditions::new(
                self.pick(&[2, 40, 100, 150, 300, 800]),
                self.pick(&[0, 5, 30, 80]),
                self.pick(losses),
            )
        }
    }

    pub(crate) fn seat(&mut self, plan: &mut SeatPlan) {
        let needs_tcp = self.0.chance(1, 5);
        plan.conditions = self.conditions(needs_tcp);
        plan.predicts = self.0.chance(1, 3);
        plan.poll_every =
            Duration::from_micros(self.pick(&[8333, 16_667, 16_667, 33_333, 100_000]));
        plan.drift = self.pick(&[0.0, 0.0001, -0.01, 0.01]);
        plan.load_time = self.up_to(1000);
        plan.commands_per_minute = self.pick(&[30, 150, 600]);
        plan.lifetime = self.0.chance(1, 4).then(|| self.up_to(1500));
        plan.options.max_buffer = Duration::from_millis(self.pick(&[0, 400, 400, 400]));
        match self.0.below(3) {
            _ if !needs_tcp => {}
            0 => plan.options.transport = Transport::Tcp,
            _ => plan.acts.push((self.up_to(8000), Act::LimitUdp(0))),
        }
        for _ in 0..self.0.below(5) {
            let at = self.up_to(STORM.as_millis() as u32);
            let (act, undo) = self.act(needs_tcp);
            plan.acts.push((at, act));
            plan.acts.extend(undo.map(|undo| (at + self.up_to(LONGEST_OUTAGE_MS), undo)));
        }
    }

    /// An act, and any other that must follow it.
    fn act(&mut self, needs_tcp: bool) -> (Act, Option<Act>) {
        let length = self.up_to(LONGEST_OUTAGE_MS);
        let act = match self.0.below(11) {
            0 => Act::Path(self.conditions(needs_tcp)),
            1 => Act::Blackout(length),
            2 => Act::UplinkBlackout(length),
            3 => Act::NewAddress,
            4 => Act::Freeze(length),
            5 | 6 => Act::Restart,
            7 => Act::Send(
                (0..self.0.below(30)).map(|n| vec![n as u8; self.pick(&[0, 20, 1000])]).collect(),
                None,
            ),
            8 => Act::Chat(self.pick(&[Audience::All, Audience::Team]), "gg".into()),
            9 => return (Act::Pause, Some(Act::Resume)),
            _ => return (Act::TopSpeed(5.0), Some(Act::TopSpeed(200.0))),
        };
        (act, None)
    }
}

impl Scenario {
    /// About half a minute of honest play, in which each seat has its own path, clock and faults.
    pub fn random(seed: u64) -> Self {
        let mut dice = Dice(Rng::with_stream(seed, 1));
        let seconds = STORM.as_secs() as u32 + LONGEST_OUTAGE_MS / 1000 + CALM_SECONDS;
        let mut scenario = Self::new(seed, dice.pick(&ROSTERS), Conditions::default(), seconds);
        scenario.frame_rate = dice.pick(&[5, 15, 15, 15, 30]);
        scenario.rules.max_frames = seconds * scenario.frame_rate;
        scenario.rules.hash_every = dice.pick(&[1, 1, 1, 7, 100]);
        scenario.rules.pause_budget_s = 4;
        // So many, that one command is not taken for another.
        scenario.commands =
            (0..1000_u16).map(|n| n.to_le_bytes().repeat(1 + usize::from(n % 5))).collect();
        scenario.can_save = dice.0.chance(4, 5);
        scenario.quiet_from = Some(STORM);
        if dice.0.chance(1, 5) {
            scenario.center_down = dice.up_to(10_000)..STORM + dice.up_to(10_000);
        }
        scenario.seats.iter_mut().for_each(|plan| dice.seat(plan));
        scenario.seats[0].has_stick = dice.0.chance(1, 4);
        scenario
    }
}
