//! A tiny game for any roster, and the ways in which a client can play it falsely.

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::*;

/// Each command scores its length for its team. The first team at the goal, which is the config,
/// wins. When the server ends the match, teams that have forfeited come last.
#[derive(Serialize, Deserialize)]
pub(crate) struct Race {
    goal: u32,
    /// Each seat's team, until it forfeits.
    seats: Vec<Option<Team>>,
    scores: Vec<u32>,
    rng: Rng,
    /// Makes snapshots as large as a test wants them.
    ballast: Vec<u8>,
    pub(crate) places: Option<Vec<u8>>,
    #[serde(skip)]
    drift: u32,
}

/// With this much ballast, a game that has been loaded goes astray.
pub(crate) const FAULTY_LOAD: usize = 13;

impl Game for Race {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        let (goal, ballast): (u32, usize) = serde_json::from_slice(&setup.config).unwrap();
        Ok(Self {
            goal,
            seats: setup.seats.iter().map(|seat| Some(seat.team)).collect(),
            scores: vec![0; setup.team_count()],
            rng: Rng::new(setup.seed),
            ballast: vec![7; ballast],
            places: None,
            drift: 0,
        })
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        let mut is_over = false;
        (0..=self.drift).for_each(|_| _ = self.rng.below(2));
        for entry in frame.entries() {
            match entry {
                Entry::Command { seat, bytes } => {
                    self.seats[seat.index()]
                        .inspect(|team| self.scores[team.index()] += bytes.len() as u32);
                }
                Entry::Forfeited { seat, .. } => self.seats[seat.index()] = None,
                Entry::End { .. } => is_over = true,
                _ => {}
            }
        }
        (is_over || self.scores.iter().any(|&score| score >= self.goal)).then_some(())?;
        let standing =
            |team: usize| (self.seats.contains(&Some(Team(team as u8))), self.scores[team]);
        let teams = || 0..self.scores.len();
        let place =
            |team| 1 + teams().filter(|&other| standing(other) > standing(team)).count() as u8;
        self.places = Some(teams().map(place).collect());
        self.places.clone().map(Outcome::new)
    }
}

/// What a client does from some frame on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Conduct {
    Honest,
    /// Honest too: it loses its state, and starts again.
    Restarts,
    /// Stays connected, and runs no more frames.
    FallsSilent,
    Quits,
    /// Gives this team a lead, once. Clients that do so on one frame collude.
    Tampers(Team),
    /// Reports a new false hash on every frame.
    Babbles,
    /// Says that this team has won.
    ClaimsWin(Team),
    /// Never lets its game end.
    DeniesTheEnd,
    /// Tampers, and then uploads bytes that are no state.
    UploadsRubbish,
}

pub(crate) struct Played {
    pub(crate) native: Native<Race>,
    pub(crate) conduct: Conduct,
    pub(crate) from: FrameNo,
    pub(crate) can_save: bool,
    frame: FrameNo,
    has_tampered: bool,
}

impl Played {
    pub(crate) fn new(conduct: Conduct, from: u32, can_save: bool) -> Self {
        let (native, from, frame) = (Native::new(), FrameNo(from), FrameNo::START);
        Self { native, conduct, from, can_save, frame, has_tampered: false }
    }

    fn now(&self) -> Conduct {
        if self.frame >= self.from { self.conduct } else { Conduct::Honest }
    }

    fn tamper(&mut self, team: Team) {
        if !std::mem::replace(&mut self.has_tampered, true) {
            self.native.game_mut().unwrap().scores[team.index()] += 100;
        }
    }
}

impl Simulation for Played {
    fn start(&mut self, setup: &Setup) -> Result<(), Fault> {
        self.frame = FrameNo::START;
        self.native.start(setup)
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        self.frame = frame.number();
        let outcome = self.native.step(frame)?;
        match self.now() {
            Conduct::Tampers(team) => self.tamper(team),
            Conduct::UploadsRubbish => self.tamper(Team(0)),
            Conduct::ClaimsWin(team) => {
                return Ok(Some(Outcome::win(team, self.native.game().unwrap().scores.len())));
            }
            Conduct::DeniesTheEnd => return Ok(None),
            _ => {}
        }
        Ok(outcome)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        match self.now() {
            Conduct::Babbles => Ok(StateHash::of(&self.frame.0.to_le_bytes())),
            _ => self.native.hash(),
        }
    }

    fn save(&mut self) -> Result<Vec<u8>, Fault> {
        match self.now() {
            _ if !self.can_save => Err(Fault::Unsupported),
            Conduct::UploadsRubbish => Ok(vec![0xff; 99]),
            _ => self.native.save(),
        }
    }

    fn load(&mut self, snapshot: &[u8]) -> Result<(), Fault> {
        self.native.load(snapshot)?;
        let race = self.native.game_mut().unwrap();
        race.drift = u32::from(race.ballast.len() == FAULTY_LOAD);
        Ok(())
    }

    fn describe(&mut self) -> Result<String, Fault> {
        self.native.describe()
    }
}
