//! The rules: runners race for a coin, and the first team to take five wins.

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{
    Entry, Frame, Fx, Game, Outcome, Refusal, Rng, Seat, Setup, Team, Vec2, export_game,
};

const COINS_TO_WIN: u32 = 5;
/// The field reaches this far from its middle, in metres.
const EDGE: i32 = 10;
const METRES_PER_SECOND: i32 = 12;
const REACH: Fx = Fx::ratio(1, 2);

export_game!(World);

/// The whole state. Hashes, snapshots and field-by-field diffs all come from its serde form.
#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    /// By seat.
    pub runners: Vec<Runner>,
    pub coin: Vec2,
    /// By team.
    pub scores: Vec<u32>,
    stride: Fx,
    rng: Rng,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Runner {
    pub position: Vec2,
    pub goal: Vec2,
    team: Team,
    is_bot: bool,
    /// Its seat is open, or its player has forfeited.
    is_out: bool,
}

/// What a player can do.
#[derive(Serialize, Deserialize)]
pub enum Command {
    RunTo(Vec2),
}

/// What the backend can post for a seat: `{"coins": 2}`.
#[derive(Deserialize)]
struct Gift {
    coins: u32,
}

impl Command {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a command is plain data")
    }
}

impl Game for World {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        if setup.team_count() < 2 {
            return Err(Refusal::new("a race needs two teams or more"));
        }
        let mut rng = Rng::new(setup.seed);
        let runners = setup.seats.iter().map(|seat| {
            let position = anywhere(&mut rng);
            Runner {
                position,
                goal: position,
                team: seat.team,
                is_bot: seat.bot,
                is_out: seat.open,
            }
        });
        Ok(Self {
            runners: runners.collect(),
            coin: anywhere(&mut rng),
            scores: vec![0; setup.team_count()],
            stride: Fx::ratio(METRES_PER_SECOND, setup.frame_rate as i32),
            rng,
        })
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        let mut is_over = false;
        for entry in frame.entries() {
            match entry {
                // A client can send any bytes. Those that mean nothing must do nothing.
                Entry::Command { seat, bytes } => {
                    if let Ok(Command::RunTo(goal)) = postcard::from_bytes(bytes) {
                        let inside = |at: Fx| at.clamp(Fx::int(-EDGE), Fx::int(EDGE));
                        self.runners[seat.index()].goal = Vec2::new(inside(goal.x), inside(goal.y));
                    }
                }
                Entry::Forfeited { seat, .. } => self.runners[seat.index()].is_out = true,
                // The backend has given a player a seat that was open, a bot's or forfeited.
                Entry::Joined { seat, .. } => {
                    let runner = &mut self.runners[seat.index()];
                    (runner.is_bot, runner.is_out) = (false, false);
                }
                // It has posted an event. The data can be any JSON.
                Entry::Backend { seat: Some(seat), data } => {
                    if let Ok(Gift { coins }) = serde_json::from_slice(data) {
                        let score = &mut self.scores[self.runners[seat.index()].team.index()];
                        *score = score.saturating_add(coins);
                    }
                }
                // Time is up, or one team is left. The game must answer now.
                Entry::End { .. } => is_over = true,
                _ => {}
            }
        }
        self.run();
        (is_over || self.scores.iter().any(|&score| score >= COINS_TO_WIN)).then(|| self.outcome())
    }

    /// All that a seat of a streamed match is sent. The random state would tell where each coin will be.
    fn view(&self, _: Seat) -> Option<Self> {
        Some(Self { rng: Rng::new(0), ..self.clone() })
    }
}

impl World {
    fn run(&mut self) {
        let mut takers = Vec::new();
        for runner in &mut self.runners {
            if runner.is_bot {
                runner.goal = self.coin;
            }
            runner.position = runner.position.step_toward(runner.goal, self.stride);
            if !runner.is_out && runner.position.is_within(REACH, self.coin) {
                takers.push(runner.team);
            }
        }
        if !takers.is_empty() {
            // Drawn by lot, so that the first seat has no edge.
            let team = takers[self.rng.below(takers.len() as u32) as usize];
            self.scores[team.index()] += 1;
            self.coin = anywhere(&mut self.rng);
        }
    }

    /// A team that has given up comes last, or it could win by leaving while it leads.
    fn outcome(&self) -> Outcome {
        let plays = |team| self.runners.iter().any(|it| it.team.index() == team && !it.is_out);
        let ranks: Vec<_> =
            self.scores.iter().enumerate().map(|(team, score)| (plays(team), score)).collect();
        let place = |own| 1 + ranks.iter().filter(|&other| other > own).count() as u8;
        Outcome::new(ranks.iter().map(place).collect())
            .with_summary(format!(r#"{{"coins":{:?}}}"#, self.scores))
    }
}

fn anywhere(rng: &mut Rng) -> Vec2 {
    Vec2::int(rng.range(-EDGE..=EDGE), rng.range(-EDGE..=EDGE))
}
