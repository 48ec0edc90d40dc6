//! What a frame of Skirmish costs as its armies grow.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::json;
use tickwarden_sim_core::{
    Entry, FrameBuf, FrameNo, Fx, Grid, Native, Rng, Seat, SeatSetup, Setup, Simulation, Team, Vec2,
};
use tickwarden_skirmish::map::Cell;
use tickwarden_skirmish::{Command, Order, Selection, Skirmish, TEAMS, Troop};

use crate::{FRAME_RATE, Harness, micros_each, percentile, rounded};

/// The live units of each scene.
const SCENES: [usize; 3] = [150, 1500, 5000];
/// Two troops this near each other overlap.
const TOUCHING: Fx = Fx::ratio(7, 10);
const SEATS: u8 = 4;
/// Until then the armies are still meeting.
const WARM_UP_FRAMES: u32 = 20 * FRAME_RATE;
/// The scenes take turns of this many frames, so that a busy moment of the machine falls on all.
const FRAMES_PER_TURN: u32 = 5 * FRAME_RATE;

/// What [`run`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// From the smallest to the largest.
    pub scenes: Vec<SceneFigures>,
}

/// One scene's part of that.
#[derive(Clone, Debug, Serialize)]
pub struct SceneFigures {
    /// The mean number alive.
    pub units: u64,
    /// The mean number that had a target.
    pub fighting: u64,
    /// The mean number of pairs that overlapped.
    pub touching: u64,
    /// How many died in a second of play, and were replaced.
    pub deaths_per_second: f64,
    /// The mean time of a step.
    pub us_per_frame: f64,
    /// The time that 99 steps in 100 kept within.
    pub p99_us_per_frame: f64,
    /// The mean time to encode and hash the state.
    pub hash_us_per_frame: f64,
}

/// Plays `seconds` of each scene. All have the default map, so the larger are the more crowded.
///
/// # Errors
/// A scene ends, or nobody fights in it.
pub fn run(harness: &Harness<'_>, seconds: u32) -> Result<Figures> {
    (harness.tell)(&format!("Armies fight for {seconds} s of play in each of three scenes"));
    let mut scenes = SCENES.into_iter().map(Scene::warmed_up).collect::<Result<Vec<_>>>()?;
    let frames = seconds * FRAME_RATE;
    for played in (0..frames).step_by(FRAMES_PER_TURN as usize) {
        for scene in &mut scenes {
            harness.require_running()?;
            (played..frames.min(played + FRAMES_PER_TURN)).try_for_each(|_| scene.play_frame())?;
        }
    }
    Ok(Figures { scenes: scenes.into_iter().map(Scene::figures).collect::<Result<_>>()? })
}

/// A 2v2 in which the fallen are replaced at once, and everybody is sent at the enemy's base.
struct Scene {
    units: usize,
    native: Native<Skirmish>,
    frame: FrameBuf,
    rng: Rng,
    /// Where each team's recruits appear: all over its half of the map.
    grounds: [Vec<Cell>; 2],
    sums: Sums,
}

#[derive(Default)]
struct Sums {
    steps: Vec<Duration>,
    hashing: Duration,
    alive: u64,
    fighting: u64,
    touching: u64,
    recruits: u64,
}

impl Scene {
    fn warmed_up(units: usize) -> Result<Self> {
        let seats = (0..SEATS).map(|seat| SeatSetup::human(Team(seat / 2))).collect();
        let mut setup = Setup::new(1, FRAME_RATE, seats);
        let config = json!({
            "siege": { "ramp_percent": 0, "sudden_death_ms": 86_400_000 },
            "units": { "base": { "health": 1_000_000 } },
            "waves": { "max_creeps": 12 },
        });
        setup.config = config.to_string().into();
        let mut native = Native::<Skirmish>::new();
        native.start(&setup)?;
        let map = &native.game().context("no game")?.map;
        let half = map.cells().filter(|&cell| map.is_open(cell) && cell.x + cell.y < -1);
        let half: Vec<_> = half.collect();
        let grounds = TEAMS.map(|team| half.iter().map(|cell| cell.on_side_of(team)).collect());
        let (frame, rng, sums) = (FrameBuf::new(FrameNo::START), Rng::new(1), Sums::default());
        let mut scene = Self { units, native, frame, rng, grounds, sums };
        (0..WARM_UP_FRAMES).try_for_each(|_| scene.play_frame())?;
        Ok(Self { sums: Sums::default(), ..scene })
    }

    fn play_frame(&mut self) -> Result<()> {
        self.frame.reset(self.frame.as_frame().number().next());
        self.recruit()?;
        self.give_orders()?;

        let began = Instant::now();
        let ending = self.native.step(self.frame.as_frame())?;
        let stepped = Instant::now();
        std::hint::black_box(self.native.hash()?);
        self.sums.hashing += stepped.elapsed();
        self.sums.steps.push(stepped - began);
        ensure!(ending.is_none(), "the scene of {} units has come to an end", self.units);

        let units = &self.native.game().context("no game")?.units;
        for (id, _) in units.iter() {
            self.sums.alive += 1;
            self.sums.fighting += u64::from(units.target[id].is_some());
        }
        let mut grid = Grid::new();
        grid.fill(units.iter().map(|(id, _)| (units.position[id], ())));
        self.sums.touching += grid.pairs(TOUCHING, 8).count() as u64;
        Ok(())
    }

    /// Each recruit goes to the smaller side, so the front stays where it is.
    fn recruit(&mut self) -> Result<()> {
        let game = self.native.game_mut().context("no game")?;
        let mut sizes = [0; 3];
        game.units.iter().for_each(|(id, _)| sizes[game.units.team[id].index()] += 1);
        for _ in sizes.iter().sum()..self.units {
            let team = TEAMS[usize::from(sizes[0] > sizes[1])];
            sizes[team.index()] += 1;
            let ground = &self.grounds[team.index()];
            let at = ground[self.rng.below(ground.len() as u32) as usize].centre();
            let seat = Seat(team.0 * 2 + self.rng.below(2) as u8);
            game.spawn(Troop::ALL[self.rng.below(3) as usize].kind(), team, Some(seat), at);
            self.sums.recruits += 1;
        }
        Ok(())
    }

    /// Each seat sends on its idle troops, twice a second.
    fn give_orders(&mut self) -> Result<()> {
        let game = self.native.game().context("no game")?;
        let seat = Seat((self.frame.as_frame().number().0 % u32::from(2 * SEATS)) as u8);
        let Some(player) = game.players.get(seat.index()) else { return Ok(()) };
        let idle = game.units.army(seat).filter(|&id| game.units.order[id] == Order::Idle);
        let goal: Vec2 = -game.map.base(player.team).centre();
        let order = Command::AttackMove(Selection::Units(idle.collect()), goal.into());
        let bytes = &game.with_aliases(seat, order).encode();
        self.frame.push(Entry::Command { seat, bytes });
        Ok(())
    }

    fn figures(self) -> Result<SceneFigures> {
        let Sums { mut steps, hashing, alive, fighting, touching, recruits } = self.sums;
        ensure!(fighting > 0, "nobody fought in the scene of {} units", self.units);
        let frames = steps.len() as u64;
        Ok(SceneFigures {
            units: (alive + frames / 2) / frames,
            fighting: (fighting + frames / 2) / frames,
            touching: (touching + frames / 2) / frames,
            deaths_per_second: rounded(recruits as f64 * f64::from(FRAME_RATE) / frames as f64),
            us_per_frame: micros_each(steps.iter().sum(), frames),
            p99_us_per_frame: micros_each(percentile(&mut steps, 99), 1),
            hash_us_per_frame: micros_each(hashing, frames),
        })
    }
}
