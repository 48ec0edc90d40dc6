//! Sumo: up to eight wrestlers, each for themselves, on a ring that shrinks. Places go by who stayed
//! on it longest.

#![deny(clippy::float_arithmetic)]

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::{
    Angle, Entry, Frame, Fx, Game, Outcome, Refusal, Rng, Seat, Setup, Vec2, export_game,
};

const MAX_WRESTLERS: usize = 8;
/// Nobody moves before this frame.
const BELL: u32 = 30;
/// Lengths are in metres, and times in frames.
const FIRST_RADIUS: Fx = Fx::int(12);
const SHRINKING: Fx = Fx::ratio(1, 30);
const GIRTH: Fx = Fx::int(2);
const LEAN: Fx = Fx::ratio(1, 25);
const CHARGE: Fx = Fx::ratio(3, 5);
const CHARGE_REST: u32 = 45;
const GRIP: Fx = Fx::ratio(9, 10);

export_game!(Ring);

/// What a player can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Keep pushing this way.
    Lean(Angle),
    /// A burst of speed, and then a rest.
    Charge,
}

impl Command {
    /// As it is sent.
    pub fn encode(self) -> Vec<u8> {
        match self {
            Self::Lean(angle) => [&[0], &angle.0.to_le_bytes()[..]].concat(),
            Self::Charge => vec![1],
        }
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        match *bytes {
            [0, low, high] => Some(Self::Lean(Angle(u16::from_le_bytes([low, high])))),
            [1] => Some(Self::Charge),
            _ => None,
        }
    }
}

/// The whole state.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ring {
    /// Whoever is further from the middle is out.
    pub radius: Fx,
    /// By seat.
    pub wrestlers: Vec<Wrestler>,
}

/// One seat's.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wrestler {
    /// From the middle.
    pub position: Vec2,
    /// Frames until it can charge again.
    pub rest: u32,
    velocity: Vec2,
    lean: Option<Angle>,
    /// The frame on which it left the ring, or forfeited.
    out_at: Option<u32>,
    team: usize,
    is_bot: bool,
}

impl Wrestler {
    fn obey(&mut self, command: Command) {
        match (command, self.lean) {
            (Command::Lean(angle), _) => self.lean = Some(angle),
            (Command::Charge, Some(lean)) if self.rest == 0 => {
                self.velocity += lean.direction() * CHARGE;
                self.rest = CHARGE_REST;
            }
            (Command::Charge, _) => {}
        }
    }
}

impl Game for Ring {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        let count = setup.seats.len();
        if !(2..=MAX_WRESTLERS).contains(&count) || setup.team_count() != count {
            return Err(Refusal::new(
                "Sumo is for two to eight seats, each with a team of its own",
            ));
        }
        let mut rng = Rng::new(setup.seed);
        let wrestlers = (0..).zip(&setup.seats).map(|(number, seat)| {
            let bearing = Angle::degrees(number * 360 / count as i32 + rng.range(-8..=8));
            let position = bearing.direction() * Fx::int(8);
            Wrestler { position, team: seat.team.index(), is_bot: seat.bot, ..Wrestler::default() }
        });
        Ok(Self { radius: FIRST_RADIUS, wrestlers: wrestlers.collect() })
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        let (now, mut is_over) = (frame.number().0, false);
        for entry in frame.entries() {
            match entry {
                Entry::Command { seat, bytes } => self.command(seat, Command::decode(bytes)),
                Entry::Forfeited { seat, .. } => {
                    self.wrestlers[seat.index()].out_at.get_or_insert(now);
                }
                Entry::End { .. } => is_over = true,
                _ => {}
            }
        }
        if now >= BELL && !is_over {
            for seat in (0..self.wrestlers.len() as u8).map(Seat) {
                if self.wrestlers[seat.index()].is_bot {
                    self.command(seat, self.advise(seat));
                }
            }
            self.wrestle(now);
        }
        (is_over || self.standing().count() < 2).then(|| self.outcome())
    }

    fn loaded(&mut self) -> Result<(), Refusal> {
        let count = self.wrestlers.len();
        let is_sound = count <= MAX_WRESTLERS && self.wrestlers.iter().all(|it| it.team < count);
        is_sound.then_some(()).ok_or_else(|| Refusal::new("its wrestlers do not fit their teams"))
    }
}

impl Ring {
    /// What a sound wrestler would do next. The game's bots and the example client both ask this.
    pub fn advise(&self, seat: Seat) -> Option<Command> {
        let (_, own) = self.standing().find(|&(at, _)| at == seat.index())?;
        let others = self.standing().filter(|&(at, _)| at != seat.index());
        let others = others.map(|(_, other)| other.position);
        let nearest = others.min_by_key(|&other| own.position.distance_squared(other))?;
        let is_safe = own.position.is_within(self.radius - GIRTH, Vec2::ZERO);
        if is_safe
            && own.rest == 0
            && own.lean.is_some()
            && own.position.is_within(GIRTH + Fx::ONE, nearest)
        {
            return Some(Command::Charge);
        }
        Some(Command::Lean(Angle::of(if is_safe { nearest } else { Vec2::ZERO } - own.position)))
    }

    fn standing(&self) -> impl Iterator<Item = (usize, &Wrestler)> {
        self.wrestlers.iter().enumerate().filter(|(_, wrestler)| wrestler.out_at.is_none())
    }

    fn command(&mut self, seat: Seat, command: Option<Command>) {
        let wrestler = &mut self.wrestlers[seat.index()];
        if let (Some(command), None) = (command, wrestler.out_at) {
            wrestler.obey(command);
        }
    }

    /// Shoves are worked out from where everyone stood, so that the order of seats is no advantage.
    fn wrestle(&mut self, now: u32) {
        let stood: Vec<_> = self.standing().map(|(at, wrestler)| (at, wrestler.position)).collect();
        self.radius = (self.radius - SHRINKING).max(Fx::ZERO);
        for &(at, position) in &stood {
            let wrestler = &mut self.wrestlers[at];
            for apart in stood.iter().map(|&(_, other)| position - other) {
                let overlap = (GIRTH - apart.length()).max(Fx::ZERO);
                wrestler.velocity += apart.with_length(overlap * Fx::ratio(1, 3));
            }
            wrestler.velocity += wrestler.lean.map_or(Vec2::ZERO, |lean| lean.direction() * LEAN);
            wrestler.velocity = wrestler.velocity * GRIP;
            wrestler.position += wrestler.velocity;
            wrestler.rest = wrestler.rest.saturating_sub(1);
            if wrestler.position.length() >= self.radius {
                wrestler.out_at = Some(now);
            }
        }
    }

    /// One who fell early cannot gain by staying connected while the last two leave.
    fn outcome(&self) -> Outcome {
        let lasted = |wrestler: &Wrestler| wrestler.out_at.unwrap_or(u32::MAX);
        let mut places = vec![0; self.wrestlers.len()];
        for own in &self.wrestlers {
            let better = self.wrestlers.iter().filter(|other| lasted(other) > lasted(own));
            places[own.team] = 1 + better.count() as u8;
        }
        Outcome::new(places)
    }
}
