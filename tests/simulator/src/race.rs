//! A tiny game for any roster, and the ways in which a client can play it falsely.

use serde::{Deserialize, Serialize};
use tickwarden_sim_core::*;

pub(crate) const GAME: &str = "test@1";

/// Each command scores its length for its team. The first team at the goal, which is the config,
/// wins. When the server ends the match, teams that have forfeited come last.
#[derive(Clone, Serialize, Deserialize)]
pub struct Race {
    goal: u32,
    teams: Vec<Team>,
    /// Each seat's team, while it has a player or a bot.
    seats: Vec<Option<Team>>,
    scores: Vec<u32>,
    rng: Rng,
    /// A digest of every entry and its frame, so that equal states have had equal logs.
    trail: [u8; 16],
    /// Makes snapshots as large as a test wants them.
    padding: Vec<u8>,
    pub(crate) places: Option<Vec<u8>>,
    frame: u32,
    is_view: bool,
    #[serde(skip)]
    drift: u32,
}

/// With these a view costs about as much as one of Skirmish with 200 units.
const NOISY_BYTES: usize = 160;
/// With this much padding, a game that has been loaded desyncs.
pub const FAULTY_LOAD: usize = 13;

impl Game for Race {
    fn start(setup: &Setup) -> Result<Self, Refusal> {
        let (goal, padding): (u32, usize) = serde_json::from_slice(&setup.config)
            .map_err(|error| Refusal::new(error.to_string()))?;
        Ok(Self {
            goal,
            teams: setup.seats.iter().map(|seat| seat.team).collect(),
            seats: setup.seats.iter().map(|seat| (!seat.open).then_some(seat.team)).collect(),
            scores: vec![0; setup.team_count()],
            rng: Rng::new(setup.seed),
            trail: [0; 16],
            padding: vec![7; padding],
            places: None,
            frame: 0,
            is_view: false,
            drift: 0,
        })
    }

    fn step(&mut self, frame: Frame<'_>) -> Option<Outcome> {
        let mut is_over = false;
        self.frame = frame.number().0;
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
                Entry::Joined { seat, .. } => {
                    self.seats[seat.index()] = Some(self.teams[seat.index()])
                }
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

    /// The random state is its only secret. The start of any padding is noise, which no codec can predict.
    fn view(&self, _: Seat) -> Option<Self> {
        let (mut view, mut noise) = (self.clone(), Rng::new(self.frame.into()));
        view.padding.iter_mut().take(NOISY_BYTES).for_each(|byte| *byte = noise.below(256) as u8);
        Some(Self { rng: Rng::new(0), is_view: true, ..view })
    }
}

/// What a client does from some frame on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behaviour {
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
    ReportsFalseHashes,
    /// Says that this team has won.
    ClaimsWin(Team),
    /// Never lets its game end.
    DeniesTheEnd,
    /// Tampers, and then uploads bytes that are no state.
    UploadsGarbage,
}

/// A [`Race`] in the hands of a client.
pub struct Played {
    pub(crate) native: Native<Race>,
    /// How many frames it has run, again or not.
    pub(crate) steps: u32,
    behaviour: Behaviour,
    from: FrameNo,
    can_save: bool,
    frame: FrameNo,
    has_tampered: bool,
}

impl Played {
    pub(crate) fn new(behaviour: Behaviour, from: u32, can_save: bool) -> Self {
        let (native, from, frame) = (Native::new(), FrameNo(from), FrameNo::START);
        Self { native, steps: 0, behaviour, from, can_save, frame, has_tampered: false }
    }

    pub(crate) fn honest(can_save: bool) -> Self {
        Self::new(Behaviour::Honest, 0, can_save)
    }

    /// What it does by now.
    pub(crate) fn behaviour(&self) -> Behaviour {
        if self.frame >= self.from { self.behaviour } else { Behaviour::Honest }
    }

    pub(crate) fn scores(&self) -> Vec<u32> {
        self.native.game().map(|race| race.scores.clone()).unwrap_or_default()
    }

    fn tamper(&mut self, team: Team) {
        if let Some(race) = self.native.game_mut().filter(|_| !self.has_tampered) {
            race.scores[team.index()] += 100;
            self.has_tampered = true;
        }
    }
}

impl tickwarden_host::Host for Played {}

impl Simulation for Played {
    fn start(&mut self, setup: &Setup) -> Result<(), Fault> {
        self.frame = FrameNo::START;
        self.native.start(setup)
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        (self.frame, self.steps) = (frame.number(), self.steps + 1);
        let outcome = self.native.step(frame)?;
        match self.behaviour() {
            Behaviour::Tampers(team) => self.tamper(team),
            Behaviour::UploadsGarbage => self.tamper(Team(0)),
            Behaviour::ClaimsWin(team) => {
                return Ok(Some(Outcome::win(team, self.scores().len())));
            }
            Behaviour::DeniesTheEnd => return Ok(None),
            _ => {}
        }
        Ok(outcome)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        match self.behaviour() {
            Behaviour::ReportsFalseHashes => Ok(StateHash::of(&self.frame.0.to_le_bytes())),
            _ => self.native.hash(),
        }
    }

    fn save(&mut self) -> Result<Vec<u8>, Fault> {
        match self.behaviour() {
            _ if !self.can_save => Err(Fault::Unsupported),
            Behaviour::UploadsGarbage => Ok(vec![0xff; 99]),
            _ => self.native.save(),
        }
    }

    fn load(&mut self, snapshot: &[u8]) -> Result<(), Fault> {
        self.native.load(snapshot)?;
        if let Some(race) = self.native.game_mut() {
            race.drift = u32::from(race.padding.len() == FAULTY_LOAD);
            self.frame = if race.is_view { FrameNo(race.frame) } else { self.frame };
        }
        Ok(())
    }

    fn describe(&mut self) -> Result<String, Fault> {
        self.native.describe()
    }

    fn view(&mut self, seat: Seat) -> Result<Vec<u8>, Fault> {
        self.native.view(seat)
    }
}
