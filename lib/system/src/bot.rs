//! A Skirmish player with no screen. It uses the client SDK exactly as a game with a person would.

use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

use tickwarden_client::{Client, Ending, Error, Event, Options, Status, Transport};
use tickwarden_proto::Ticket;
use tickwarden_sim_core::{FrameNo, Native, Rng, Seat};
use tickwarden_skirmish::{GAME, bot, version_1};

use crate::cheat::Tampered;

/// The wait between polls: half a frame, within these bounds.
const SHORTEST_NAP: Duration = Duration::from_millis(1);
const LONGEST_NAP: Duration = Duration::from_millis(10);
/// Further behind than this, what the bot sees is history, and it gives no orders.
const CAUGHT_UP_FRAMES: u32 = 30;

/// A sped-up match goes through the default in less time than it takes to be told of a divergence.
const HISTORY_BYTES: usize = 64 << 20;

/// How a bot plays.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// How it reaches the server.
    pub transport: Transport,
    /// The seed of its decisions.
    pub seed: u64,
    /// After each of these frames it alters its own state.
    pub cheats: Vec<FrameNo>,
    /// Of an offline run, unless that is to be in real time.
    pub speed: Option<f64>,
}

/// How far a bot has got.
#[derive(Clone, Debug)]
pub struct Progress {
    /// The match.
    pub match_id: String,
    /// Its seat.
    pub seat: Seat,
    /// What its client is doing.
    pub status: Status,
    /// The last frame that it ran.
    pub frame: FrameNo,
    /// How many commands it has sent.
    pub commands: u32,
    /// On how many frames it was too far behind the server to give any.
    pub frames_missed: u32,
    /// How often it has been repaired.
    pub repairs: u32,
    /// How often its room has moved to another server.
    pub moves: u32,
    /// How many frames it has had to take back for that.
    pub frames_lost: u32,
    /// How its own game ended.
    pub ending: Option<Ending>,
}

/// Plays until the match ends, or until `watch`, which sees every frame, says to break off.
///
/// # Errors
/// The client could not go on.
pub fn play(
    ticket: &str,
    plan: &Plan,
    mut watch: impl FnMut(&Progress) -> ControlFlow<()>,
) -> Result<Progress, Error> {
    let Ticket { seat, match_id, game, .. } =
        ticket.parse::<Ticket>().map_err(|error| Error::BadTicket(error.to_string()))?;
    let mut options = Options::default();
    (options.transport, options.frames_per_poll) = (plan.transport, 1);
    // With no screen to keep smooth, it runs frames as they come.
    (options.history_bytes, options.max_buffer) = (HISTORY_BYTES, Duration::ZERO);
    let is_version_1 = game == version_1::GAME;
    let game = Tampered { native: Native::new(), is_version_1, seat, frames: plan.cheats.clone() };
    let version = if is_version_1 { version_1::GAME } else { GAME };
    let mut client = Client::connect(ticket, version, game, options)?;
    plan.speed.into_iter().for_each(|speed| client.set_speed(speed));
    client.ready();

    let mut rng = Rng::with_stream(plan.seed, u64::from(seat.0) + 1);
    let mut progress = Progress {
        match_id,
        seat,
        status: client.status(),
        frame: client.frame(),
        commands: 0,
        frames_missed: 0,
        repairs: 0,
        moves: 0,
        frames_lost: 0,
        ending: None,
    };
    loop {
        progress.status = client.poll()?;
        let has_stepped = client.frame() > progress.frame;
        (progress.frame, progress.ending) = (client.frame(), client.ending().cloned());
        progress.repairs = client.repairs();
        while let Some(event) = client.next_event() {
            if let Event::Moved { frames_lost, .. } = event {
                progress.moves += 1;
                progress.frames_lost += frames_lost;
            }
        }
        if watch(&progress).is_break() || progress.status == Status::Finished {
            return Ok(progress);
        }
        if !has_stepped {
            thread::sleep(
                client
                    .frame_period()
                    .map_or(LONGEST_NAP, |period| {
                        period.div_f64(2.0 * plan.speed.unwrap_or(1.0).max(1.0))
                    })
                    .clamp(SHORTEST_NAP, LONGEST_NAP),
            );
        } else if progress.status == Status::Repairing {
            continue;
        } else if client.frames_behind() > CAUGHT_UP_FRAMES {
            progress.frames_missed += 1;
        } else if let Some(command) =
            client.simulation().native.game().and_then(|game| bot::decide(game, seat, &mut rng))
        {
            progress.commands += u32::from(client.send(&command.encode()).is_ok());
        }
    }
}
