//! The busy 2v2 of Skirmish that `verify` and `stream` measure, played by four bots.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tickwarden_proto::limits::MAX_MATCH_SECONDS;
use tickwarden_proto::{Header, log, wire};
use tickwarden_sim_core::{FrameBuf, FrameNo, Native, Rng, Simulation};
use tickwarden_skirmish::{GAME, Skirmish, bot};

use crate::FRAME_RATE;

const TEAMS: [u32; 4] = [0, 0, 1, 1];

/// The armies are at full strength from the start, creeps are replaced every second, and no
/// building can fall. So every minute is as busy as the next. With `times` 1 it has about 200 units.
pub(crate) fn config(times: u32) -> Value {
    let troop = json!({ "starting": 8 * times, "train_ms": 2000 / times });
    let mut config = json!({
        "gold": { "starting": 1000, "per_second": 40 * times },
        "waves": { "first_ms": 0, "period_ms": 1000, "max_creeps": 40 * times },
        "barracks": { "build_ms": 1000, "max_troops": 24 * times },
        "siege": { "ramp_percent": 0, "sudden_death_ms": 86_400_000 },
        "troops": { "spearman": troop, "archer": troop, "rider": troop },
        "units": { "base": { "health": 1_000_000 }, "tower": { "health": 1_000_000 } },
    });
    if times > 1 {
        config["waves"]["soldiers"] = json!(2 * times);
        config["map"] = json!({ "size": 192 });
    }
    config
}

pub(crate) struct Scene {
    pub(crate) header: Header,
    pub(crate) native: Native<Skirmish>,
    /// The last that was played, as the game got it.
    pub(crate) frame: FrameBuf,
    rng: Rng,
    /// The live units of all frames so far, added up.
    alive: u64,
}

impl Scene {
    pub(crate) fn new(times: u32) -> Result<Self> {
        let mut header = wire::Header { game: GAME.into(), ..wire::Header::sample(&TEAMS) };
        header.setup.get_or_insert_default().config = config(times).to_string().into();
        header.rules.get_or_insert_default().max_frames = MAX_MATCH_SECONDS * FRAME_RATE;
        let (header, mut native) = (Header::try_from(header)?, Native::new());
        native.start(&header.setup)?;
        Ok(Self {
            header,
            native,
            frame: FrameBuf::new(FrameNo::START),
            rng: Rng::new(1),
            alive: 0,
        })
    }

    pub(crate) fn last_frame(&self) -> FrameNo {
        self.frame.as_frame().number()
    }

    /// Plays the next frame, and gives its entries in the log encoding.
    pub(crate) fn play_frame(&mut self) -> Result<Vec<u8>> {
        let (game, number) = (self.native.game().context("no game")?, self.last_frame().next());
        self.alive += game.units.iter().count() as u64;
        let mut entries = Vec::new();
        for seat in game.seats() {
            if let Some(command) = bot::decide(game, seat, &mut self.rng) {
                log::put_command(&mut entries, seat, number.0, &command.encode());
            }
        }
        log::decode_frame(number, &entries, TEAMS.len(), &mut self.frame)?;
        let outcome = self.native.step(self.frame.as_frame())?;
        ensure!(outcome.is_none(), "the match ended on frame {number}");
        Ok(entries)
    }

    /// The mean number that were alive.
    pub(crate) fn units(&self) -> u64 {
        self.alive / u64::from(self.last_frame().0.max(1))
    }
}
