use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{
    Entities, EntityId, Frame, FrameNo, Game, Outcome, Refusal, Rng, Seat, Setup, Team,
};

use crate::{Kind, Order, Unit, map, systems};

pub(crate) const TEAMS: [Team; 2] = [Team(0), Team(1)];
const MAX_SEATS: usize = 10;

/// The whole state of a match.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skirmish {
    /// The last frame that was run.
    pub frame: FrameNo,
    /// Frames per second.
    pub frame_rate: u32,
    /// One per seat.
    pub players: Vec<Player>,
    /// Everything on the field.
    pub units: Entities<Unit>,
    pub(crate) rng: Rng,
}

/// What the game keeps for a seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    /// The seat's team.
    pub team: Team,
    /// Whether the game plays this seat.
    pub bot: bool,
    /// Whether the seat has left for good.
    pub forfeited: bool,
    /// The hero, while it lives.
    pub hero: Option<EntityId>,
    /// When a dead hero returns.
    pub respawn_at: FrameNo,
    /// Enemy heroes that this seat's hero struck on the frame of their death.
    pub kills: u32,
    /// How often the hero has died.
    pub deaths: u32,
}

impl Skirmish {
    /// The hero of `seat`, while it lives.
    pub fn hero(&self, seat: Seat) -> Option<&Unit> {
        self.units.get(self.players.get(seat.index())?.hero?)
    }

    /// How many frames `millis` lasts: at least one.
    pub(crate) fn frames(&self, millis: u32) -> u32 {
        (millis * self.frame_rate / 1000).max(1)
    }

    pub(crate) fn seconds_played(&self) -> u32 {
        self.frame.0 / self.frame_rate
    }
}

impl Game for Skirmish {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        let (teams, seats) = (setup.team_count(), setup.seats.len());
        if teams != TEAMS.len() || seats > MAX_SEATS {
            return Err(Refusal::new(format!(
                "it takes two teams and up to {MAX_SEATS} seats (teams: {teams}, seats: {seats})"
            )));
        }
        if !(1..=1000).contains(&setup.frame_rate) {
            return Err(Refusal::new("it takes a frame rate from 1 to 1,000"));
        }
        if !matches!(&setup.config[..], b"" | b"{}") {
            return Err(Refusal::new("it has no settings; leave `config` out"));
        }
        let players = setup.seats.iter().map(|seat| Player {
            team: seat.team,
            bot: seat.bot,
            forfeited: false,
            hero: None,
            respawn_at: FrameNo::START,
            kills: 0,
            deaths: 0,
        });
        let mut game = Self {
            frame: FrameNo::START,
            frame_rate: setup.frame_rate,
            players: players.collect(),
            units: Entities::new(),
            rng: Rng::new(setup.seed),
        };
        for team in TEAMS {
            game.units.insert(Unit::new(Kind::Base, team, map::base(team), Order::Stop));
            for position in map::towers(team) {
                game.units.insert(Unit::new(Kind::Tower, team, position, Order::Stop));
            }
        }
        systems::heroes::respawn(&mut game);
        Ok(game)
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        self.frame = frame.number();
        systems::run(self, frame)
    }
}
