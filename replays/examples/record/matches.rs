//! What happens in each golden replay.

use anyhow::Result;
use serde_json::{Value, json};
use tickwarden_sim_core::check::Script;
use tickwarden_sim_core::{Entry, FrameBuf, Rng, Seat, Vec2};
use tickwarden_skirmish::{Command, Control, Selection, Skirmish, bot};
use tickwarden_system::sample_commands;

use crate::recorder::Recorder;

/// A match between two teams of human seats.
fn request(per_team: usize, seed: u64, config: Value) -> Value {
    let seat = |seat| json!({"player": format!("p{seat}"), "team": seat / per_team});
    let seats: Vec<Value> = (0..2 * per_team).map(seat).collect();
    json!({"game": "skirmish", "seed": seed, "config": config, "seats": seats})
}

fn send(frame: &mut FrameBuf, seat: Seat, command: &Command) {
    frame.push(Entry::Command { seat, bytes: &command.encode() });
}

/// Clients that all run the bot.
fn clients() -> impl FnMut(&Skirmish, &mut FrameBuf) {
    let mut rng = Rng::new(0);
    move |game, frame| {
        for seat in game.seats().filter(|s| game.players[s.index()].control == Control::Human) {
            bot::decide(game, seat, &mut rng).inspect(|command| send(frame, seat, command));
        }
    }
}

/// Archers take up the squares of a chessboard, so that each has several enemies as near as any.
/// They look for new targets again and again, until both heroes kill them all on one frame. Then
/// both bases fall on one frame.
pub(crate) fn ties() -> Result<()> {
    const SIDE: i32 = 4;
    const IN_PLACE: u32 = 150;
    const SLAM: (u32, u8) = (300, 1);
    let none = json!({"starting": 0});
    let config = json!({
        "map": {"size": 64},
        "waves": {"first_ms": 600_000},
        "siege": {"sudden_death_ms": 30_000, "decay_per_second": 900},
        "troops": {"archer": {"starting": SIDE * SIDE / 2}, "spearman": none, "rider": none},
        "abilities": {"slam": {"radius_cm": 3000, "effect": {"blast": {"damage": 1000}}}},
        "units": {
            "archer": {"speed_cm": 600, "sight_cm": 220, "range_cm": 220, "attack_ms": 330, "health": 1000},
            "tower": {"damage": 0},
        },
    });
    Recorder::new("ties", request(1, 1, config))?.record(|game, frame| {
        let number = frame.as_frame().number().0;
        for seat in game.seats() {
            // The order is repeated, for those that were jostled or stopped short.
            if number < IN_PLACE && number % 10 == 1 {
                let squares = (0..SIDE * SIDE).map(|square| (square % SIDE, square / SIDE));
                let own = squares.filter(|(x, y)| (x + y) % 2 == i32::from(seat.0));
                for (archer, (x, y)) in game.units.army(seat).zip(own) {
                    let square = Vec2::int(2 * x + 1 - SIDE, 2 * y + 1 - SIDE).into();
                    let order = Command::Move(Selection::Units(vec![archer]), square);
                    send(frame, seat, &game.with_aliases(seat, order));
                }
            } else if number == SLAM.0 {
                send(frame, seat, &Command::Cast(SLAM.1, Vec2::ZERO.into()));
            } else if number >= IN_PLACE && number.is_multiple_of(5) {
                send(frame, seat, &Command::Hold(Selection::Army));
            }
        }
    })
}

/// Random bytes, real commands whole and damaged, and every kind of event.
pub(crate) fn noise() -> Result<()> {
    let recorder = Recorder::new("noise", request(2, 2, json!({"gold": {"starting": 2000}})))?;
    let setup = recorder.setup();
    let script = Script::random(setup.clone(), 900, &sample_commands(setup)?);
    recorder.record(|_, frame| {
        frame.clone_from(&script.frames()[frame.as_frame().number().0 as usize - 1]);
    })
}

/// A whole match by the default rules, in which the bot stands in for a seat for a minute.
pub(crate) fn lanes() -> Result<()> {
    let mut clients = clients();
    Recorder::new("lanes-2v2", request(2, 3, Value::Null))?.record(|game, frame| {
        match frame.as_frame().number().0 {
            600 => frame.push(Entry::Disconnected { seat: Seat(1) }),
            1500 => frame.push(Entry::Reconnected { seat: Seat(1) }),
            _ => clients(game, frame),
        }
    })
}

/// A whole match against a bot seat, with chosen heroes, at a frame rate that takes two ticks.
pub(crate) fn caves() -> Result<()> {
    let mut request = request(1, 4, json!({"map": {"style": "caves"}}));
    request["frame_rate"] = json!(10);
    request["seats"][0]["data"] = json!({"hero": "mage"});
    request["seats"][1] = json!({"team": 1, "bot": true, "data": {"hero": "ranger"}});
    Recorder::new("caves-1v1", request)?.record(clients())
}

/// Ten seats crowd the corridors until time is up.
pub(crate) fn rooms() -> Result<()> {
    let config = json!({"map": {"style": "rooms"}, "gold": {"starting": 1500}});
    let mut request = request(5, 5, config);
    request["max_frames"] = json!(1500);
    Recorder::new("rooms-5v5", request)?.record(clients())
}
