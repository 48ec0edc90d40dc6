//! A tiny game for any roster, and the ways in which a client can play it falsely.

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::*;

/// Each command scores its length for its team. The first team at the goal, which is the config,
/// wins. When the server ends the match, teams that have forfeited come last.
#[derive(Clone, Serialize, Deserialize)]
pub struct Race {
    goal: u32,
    /// Each seat's team, until it forfeits.
    seats: Vec<Option<Team>>,
    scores: Vec<u32>,
    rng: Rng,
    /// A digest of every entry and its frame, so that equal states have had equal logs.
    trail: [u8; 16],
    /// Makes snapshots as large as a test wants them.
    ballast: Vec<u8>,
    pub(super) places: Option<Vec<u8>>,
    #[serde(skip)]
    drift: u32,
}

/// With this much ballast, a game that has been loaded goes astray.
pub const FAULTY_LOAD: usize = 13;

impl Game for Race {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        let (goal, ballast): (u32, usize) = serde_json::from_slice(&setup.config)
            .map_err(|error| Refusal::new(error.to_string()))?;
        Ok(Self {
            goal,
            seats: setup.seats.iter().map(|seat| Some(seat.team)).collect(),
            scores: vec![0; setup.team_count()],
            rng: Rng::new(setup.seed),
            trail: [0; 16],
            ballast: vec![7; ballast],
            places: None,
            drift: 0,
        })
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        let mut is_over = false;
        (0..=self.drift).for_each(|_| _ = self.rng.below(2));
        for entry in frame.entries() {
            let (kind, seat, bytes) = entry.to_parts();
            self.trail = StateHash::of(
                &[&self.trail[..], &frame.number().0.to_le_bytes(), &[kind, seat], bytes].concat(),
            )
            .0;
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
pub enum Conduct {
    /// It plays the game as it is.
    Honest,
    /// Honest too: it loses its state, and starts again.
    Restarts,
    /// Stays connected, and runs no more frames.
    FallsSilent,
    /// Goes away for good.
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
    /// Plays on, and keeps telling the center that its server is gone.
    CriesWolf,
}

/// A [`Race`] in the hands of a client.
pub struct Played {
    pub(super) native: Native<Race>,
    /// How many frames it has run, again or not.
    pub(super) steps: u32,
    conduct: Conduct,
    from: FrameNo,
    can_save: bool,
    frame: FrameNo,
    has_tampered: bool,
}

impl Played {
    pub(super) fn new(conduct: Conduct, from: u32, can_save: bool) -> Self {
        let (native, from, frame) = (Native::new(), FrameNo(from), FrameNo::START);
        Self { native, steps: 0, conduct, from, can_save, frame, has_tampered: false }
    }

    pub(super) fn honest(can_save: bool) -> Self {
        Self::new(Conduct::Honest, 0, can_save)
    }

    /// What it does by now.
    pub(super) fn conduct(&self) -> Conduct {
        if self.frame >= self.from { self.conduct } else { Conduct::Honest }
    }

    pub(super) fn scores(&self) -> Vec<u32> {
        self.native.game().map(|race| race.scores.clone()).unwrap_or_default()
    }

    fn tamper(&mut self, team: Team) {
        if let Some(race) = self.native.game_mut().filter(|_| !self.has_tampered) {
            race.scores[team.index()] += 100;
            self.has_tampered = true;
        }
    }
}

impl tickwarden_check_server::Host for Played {}

impl Simulation for Played {
    fn start(&mut self, setup: &Setup) -> Result<(), Fault> {
        self.frame = FrameNo::START;
        self.native.start(setup)
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        (self.frame, self.steps) = (frame.number(), self.steps + 1);
        let outcome = self.native.step(frame)?;
        match self.conduct() {
            Conduct::Tampers(team) => self.tamper(team),
            Conduct::UploadsRubbish => self.tamper(Team(0)),
            Conduct::ClaimsWin(team) => {
                return Ok(Some(Outcome::win(team, self.scores().len())));
            }
            Conduct::DeniesTheEnd => return Ok(None),
            _ => {}
        }
        Ok(outcome)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        match self.conduct() {
            Conduct::Babbles => Ok(StateHash::of(&self.frame.0.to_le_bytes())),
            _ => self.native.hash(),
        }
    }

    fn save(&mut self) -> Result<Vec<u8>, Fault> {
        match self.conduct() {
            _ if !self.can_save => Err(Fault::Unsupported),
            Conduct::UploadsRubbish => Ok(vec![0xff; 99]),
            _ => self.native.save(),
        }
    }

    fn load(&mut self, snapshot: &[u8]) -> Result<(), Fault> {
        self.native.load(snapshot)?;
        if let Some(race) = self.native.game_mut() {
            race.drift = u32::from(race.ballast.len() == FAULTY_LOAD);
        }
        Ok(())
    }

    fn describe(&mut self) -> Result<String, Fault> {
        self.native.describe()
    }
}
