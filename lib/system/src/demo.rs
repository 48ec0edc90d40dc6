//! One match from creation to verified result, on real servers and loopback sockets.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tickwarden_api::{
    CenterClient, Keys, MatchRequest, MatchState, Netcode, Report, SeatRequest, Verify,
};
use tickwarden_client::Transport;
use tickwarden_judge::MatchResult;
use tickwarden_sim_core::{FrameNo, Seat};

use crate::{Conditions, Relay, System, SystemConfig, bot};

/// Twenty minutes of play at 15 Hz. Skirmish always ends before.
const MAX_FRAMES: u32 = 18_000;
const MATCH_ID: &str = "demo";
const TICK: Duration = Duration::from_millis(50);
const RESULT_TIMEOUT: Duration = Duration::from_secs(60);

/// What the demo plays.
#[derive(Clone, Debug)]
pub struct Script {
    /// One or two.
    pub seats_per_team: u8,
    /// The seed of the game and of the bots.
    pub seed: u64,
    /// How much faster than real time the frames come.
    pub speed: f64,
    /// How the bots connect.
    pub transport: Transport,
    /// What each bot's packets go through.
    pub conditions: Conditions,
    /// Where the game runs.
    pub netcode: Netcode,
    /// How the result is reached.
    pub verify: Verify,
    /// These clients alter their state after these frames.
    pub cheats: Vec<(Seat, FrameNo)>,
    /// These clients are thrown away after these frames, and new ones take their tickets.
    pub drops: Vec<(Seat, FrameNo)>,
}

/// How far the demo has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The servers are starting.
    Starting,
    /// The furthest bot has run this frame.
    Playing(FrameNo),
    /// The result is being worked out.
    Checking,
}

/// What the demo leaves behind.
#[derive(Clone, Debug)]
pub struct Finished {
    /// The center's result.
    pub result: MatchResult,
    /// The center's report.
    pub report: Report,
    /// The sealed replay.
    pub replay: Vec<u8>,
    /// The center's public keys, which no other demo has.
    pub keys: Keys,
    /// Whether a bot could not keep up, and so gave no orders for most of the match.
    pub fell_behind: bool,
}

/// Plays the script, telling `show` of its progress many times a second. `show` can break off play.
///
/// # Errors
/// The script names a seat that is not there, a part of the system failed, or `show` broke off.
pub fn run(script: &Script, mut show: impl FnMut(Stage) -> ControlFlow<()>) -> Result<Finished> {
    let seats = script.seats_per_team * 2;
    for (seat, _) in script.cheats.iter().chain(&script.drops) {
        ensure!(seat.0 < seats, "there is no seat {seat}: this match has seats 0 to {}", seats - 1);
    }
    ensure!(
        script.cheats.is_empty() || script.netcode != Netcode::Streamed,
        "no client can cheat so in a streamed match, where only the server's state counts"
    );
    go_on(show(Stage::Starting))?;
    let data = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut config = SystemConfig::new(data.path());
    config.battle.speed = script.speed;
    let system = System::start(config)?;

    let seats = (0..seats).map(|seat| SeatRequest {
        player: format!("bot-{seat}"),
        team: (seat / script.seats_per_team).into(),
        ..Default::default()
    });
    let request = MatchRequest {
        game: tickwarden_skirmish::GAME.into(),
        seats: seats.collect(),
        seed: Some(script.seed),
        netcode: Some(script.netcode),
        verify: Some(script.verify),
        max_frames: Some(MAX_FRAMES),
        ..Default::default()
    };
    let created = system.api().put_match(MATCH_ID, &request)?;
    let mut tickets: Vec<_> = created.seats.into_iter().filter_map(|seat| seat.ticket).collect();
    let Script { conditions, seed, .. } = *script;
    let impaired = tickets.iter().filter(|_| conditions != Conditions::default());
    let relays: Vec<_> = impaired
        .map(|ticket| Relay::start(ticket, conditions, conditions, seed))
        .collect::<Result<_>>()?;
    for (ticket, relay) in tickets.iter_mut().zip(&relays) {
        *ticket = relay.ticket().into();
    }
    let fell_behind = play(script, &tickets, &mut show)?;
    go_on(show(Stage::Checking))?;
    let result = wait_for_result(system.api(), MATCH_ID)?;
    let (report, replay) = (system.api().get_report(MATCH_ID)?, system.api().get_replay(MATCH_ID)?);
    Ok(Finished { result, report, replay, keys: system.api().get_keys()?, fell_behind })
}

fn go_on(flow: ControlFlow<()>) -> Result<()> {
    flow.continue_value().context("the demo was interrupted")
}

/// Waits a bounded time for a match whose play has ended to be judged, or judged again.
///
/// # Errors
/// It was cancelled, or no result came.
pub fn wait_for_result(center: &CenterClient, id: &str) -> Result<MatchResult> {
    let began = Instant::now();
    loop {
        let view = center.get_match(id)?;
        match view.result {
            Some(result) if !view.rechecking => return Ok(result),
            _ if view.state == MatchState::Cancelled || began.elapsed() > RESULT_TIMEOUT => {
                bail!("match {id} has no new result: it is {:?}", view.state)
            }
            _ => thread::sleep(TICK),
        }
    }
}

#[derive(Default)]
struct Shared {
    furthest: AtomicU32,
    /// The demo has failed, so no bot need play on.
    failed: AtomicBool,
    fell_behind: AtomicBool,
}

/// Returns whether a bot fell behind.
fn play(
    script: &Script,
    tickets: &[String],
    show: &mut impl FnMut(Stage) -> ControlFlow<()>,
) -> Result<bool> {
    let shared = &Shared::default();
    thread::scope(|scope| {
        let seats = (0..).map(Seat).zip(tickets);
        let bots: Vec<_> = seats
            .map(|(seat, ticket)| scope.spawn(move || play_seat(script, seat, ticket, shared)))
            .collect();
        while !bots.iter().all(|bot| bot.is_finished()) {
            let frame = FrameNo(shared.furthest.load(Ordering::Relaxed));
            go_on(show(Stage::Playing(frame)))
                .inspect_err(|_| shared.failed.store(true, Ordering::Relaxed))?;
            thread::sleep(TICK);
        }
        bots.into_iter().try_for_each(|bot| bot.join().map_err(|_| anyhow!("a bot panicked"))?)
    })?;
    Ok(shared.fell_behind.load(Ordering::Relaxed))
}

/// Plays one seat with one client after another: a new one after each drop.
fn play_seat(script: &Script, seat: Seat, ticket: &str, shared: &Shared) -> Result<()> {
    let own_after = |list: &[(Seat, FrameNo)], after: FrameNo| -> Vec<FrameNo> {
        list.iter()
            .filter(|&&(who, frame)| who == seat && frame > after)
            .map(|&(_, frame)| frame)
            .collect()
    };
    let mut dropped_at = FrameNo::START;
    loop {
        let plan = bot::Plan {
            transport: script.transport,
            seed: script.seed,
            cheats: own_after(&script.cheats, dropped_at),
            speed: None,
        };
        let drop_at = own_after(&script.drops, dropped_at).into_iter().min();
        // A repair can jump past the frame.
        let is_due = |frame| drop_at.is_some_and(|due| frame >= due);
        let played = bot::play(ticket, &plan, |progress| {
            shared.furthest.fetch_max(progress.frame.0, Ordering::Relaxed);
            let stop = is_due(progress.frame) || shared.failed.load(Ordering::Relaxed);
            if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let played = played.inspect_err(|_| shared.failed.store(true, Ordering::Relaxed));
        let played = played.with_context(|| format!("seat {seat}"))?;
        let missed = played.frames_missed.saturating_sub(dropped_at.0);
        shared.fell_behind.fetch_or(missed > played.frame.0 / 2, Ordering::Relaxed);
        match drop_at.filter(|_| is_due(played.frame)) {
            Some(due) => dropped_at = due,
            None => return Ok(()),
        }
    }
}
