//! Pucks: air hockey for two teams, with three pucks, on a physics engine.
//!
//! It computes with floats. That is safe because it uses only the operations that IEEE 754 fixes to the
//! last bit, and never the system's `sin` or `exp`.

mod rink;

use rapier2d::prelude::RigidBodyHandle;
use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{Entry, Frame, Game, Outcome, Refusal, Rng, Setup, Team, export_game};

use rink::{HALF_LENGTH, HALF_WIDTH, Rink};

const PUCKS: i32 = 3;
const MOST_SEATS: usize = 10;
const MALLET_RADIUS: f32 = 0.8;
const PUCK_RADIUS: f32 = 0.45;
/// At full tilt, in metres per second per second.
const THRUST: f32 = 60.0;

export_game!(Pucks);

/// A command: how far the stick is tilted along each axis. It is whole numbers, so no client can send
/// a NaN.
pub type Stick = [i8; 2];

#[derive(Serialize, Deserialize)]
pub struct Pucks {
    goals_to_win: u32,
    /// By team.
    scores: [u32; 2],
    players: Vec<Player>,
    pucks: Vec<RigidBodyHandle>,
    /// The players' mallets, and then the pucks.
    bodies: Rink,
    rng: Rng,
}

#[derive(Serialize, Deserialize)]
struct Player {
    team: Team,
    mallet: RigidBodyHandle,
    /// It holds until the seat's next command.
    stick: Stick,
    is_bot: bool,
    is_away: bool,
    has_forfeited: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    goals: u32,
}

impl Game for Pucks {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        if setup.team_count() != 2 || setup.seats.len() > MOST_SEATS {
            return Err(Refusal::new("Pucks is for two teams, with up to ten seats in all"));
        }
        let config = match &setup.config[..] {
            [] => Config { goals: 5 },
            json => serde_json::from_slice(json)
                .map_err(|why| Refusal::new(format!("config: {why}")))?,
        };
        let mut rink = Rink::new(setup.frame_rate);
        let players = setup.seats.iter().zip(0u8..).map(|(seat, number)| {
            let at =
                [-forward(seat.team) * (4.0 + f32::from(number / 2)), f32::from(number / 2) - 2.0];
            Player {
                team: seat.team,
                mallet: rink.add(at, MALLET_RADIUS, 4.0),
                stick: [0; 2],
                is_bot: seat.bot,
                is_away: false,
                has_forfeited: false,
            }
        });
        let players = players.collect();
        let pucks =
            (0..PUCKS).map(|n| rink.add([0.0, (3 * n - 3) as f32], PUCK_RADIUS, 0.2)).collect();
        let (goals_to_win, rng) = (config.goals, Rng::new(setup.seed));
        Ok(Self { goals_to_win, scores: [0; 2], players, pucks, bodies: rink, rng })
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        let mut is_over = false;
        for entry in frame.entries() {
            match entry {
                Entry::Command { seat, bytes: &[x, y] } => {
                    self.players[seat.index()].stick = [x, y].map(u8::cast_signed);
                }
                Entry::Disconnected { seat } => self.players[seat.index()].is_away = true,
                Entry::Reconnected { seat } => self.players[seat.index()].is_away = false,
                Entry::Forfeited { seat, .. } => self.players[seat.index()].has_forfeited = true,
                Entry::End { .. } => is_over = true,
                _ => {}
            }
        }
        for player in &self.players {
            let stick = if player.is_bot { self.advise(player) } else { player.stick };
            if !player.is_away && !player.has_forfeited {
                self.bodies.push(player.mallet, stick.map(|tilt| f32::from(tilt) * THRUST / 128.0));
            }
        }
        self.bodies.step();
        self.score_goals();
        (is_over || self.scores.iter().any(|&goals| goals >= self.goals_to_win))
            .then(|| self.outcome())
    }

    fn loaded(&mut self) -> Result<(), Refusal> {
        let mut bodies = self.players.iter().map(|player| &player.mallet).chain(&self.pucks);
        let is_whole = bodies.all(|&body| self.bodies.has(body));
        is_whole.then_some(()).ok_or_else(|| Refusal::new("a body is missing"))
    }
}

impl Pucks {
    /// What a bot would do in each seat.
    pub fn advice(&self) -> Vec<Stick> {
        self.players.iter().map(|player| self.advise(player)).collect()
    }

    /// It gets behind the nearest puck, and drives it at the other goal.
    fn advise(&self, player: &Player) -> Stick {
        let [x, y] = self.bodies.disc(player.mallet).at;
        let ways = self.pucks.iter().map(|&puck| self.bodies.disc(puck).at);
        let ways = ways.map(|[to_x, to_y]| [to_x - x, to_y - y]);
        let length = |[x, y]: [f32; 2]| (x * x + y * y).sqrt();
        let nearest = ways.min_by(|one, other| length(*one).total_cmp(&length(*other)));
        let [mut way_x, way_y] = nearest.unwrap_or_default();
        if way_x * forward(player.team) < 0.5 {
            way_x -= 1.5 * forward(player.team);
        }
        [way_x, way_y].map(|way| (127.0 * way / length([way_x, way_y]).max(0.1)) as i8)
    }

    fn score_goals(&mut self) {
        for &puck in &self.pucks {
            let [x, y] = self.bodies.disc(puck).at;
            let is_goal = x.abs() > HALF_LENGTH + PUCK_RADIUS;
            // No mallet can get behind a puck in a corner, so that is served again too.
            if is_goal || (x.abs() > HALF_LENGTH - 1.0 && y.abs() > HALF_WIDTH - 1.0) {
                self.scores[usize::from(x < 0.0)] += u32::from(is_goal);
                self.bodies.place(puck, [0.0, self.rng.range(-4..=4) as f32]);
            }
        }
    }

    /// A team that has given up comes last, whatever the score.
    fn outcome(&self) -> Outcome {
        let plays = |team| self.players.iter().any(|it| it.team == Team(team) && !it.has_forfeited);
        let [first, second] = [0, 1].map(|team| (plays(team), self.scores[usize::from(team)]));
        Outcome::new(vec![1 + u8::from(first < second), 1 + u8::from(second < first)])
            .with_summary(format!(r#"{{"goals":{:?}}}"#, self.scores))
    }
}

/// The direction in which a team attacks.
fn forward(team: Team) -> f32 {
    if team == Team(0) { 1.0 } else { -1.0 }
}
