//! `match watch`: follows a match as a spectator, and says what happens.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;
use tickwarden_client::{Options, Spectator, Status};
use tickwarden_judge::MatchResult;
use tickwarden_judge::report::Forfeit;
use tickwarden_proto::SpectatorTicket;
use tickwarden_sim_core::{
    Entry, Fault, Frame, FrameNo, Native, Outcome, Setup, Simulation, StateHash,
};
use tickwarden_skirmish::{GAME, Skirmish};

use crate::flags;
use crate::output::{Exit, Output, note, say};
use crate::report_text::Clock;
use crate::result_text::{self, word};

const POLL_EVERY: Duration = Duration::from_millis(10);
/// A standstill of this length is explained.
const STANDSTILL: Duration = Duration::from_secs(4);
const SUMMARY_SECONDS: u32 = 10;

#[derive(clap::Args)]
#[group(skip)]
#[command(
    override_usage = "tickwarden match watch [--json] --ticket <TICKET>\n       tickwarden match watch [--json] <ID> --center <URL>"
)]
pub(crate) struct Args {
    /// The match. This takes --center and the API key, and makes a ticket for itself
    #[arg(required_unless_present = "ticket", requires = "center")]
    id: Option<String>,
    /// The center, such as http://127.0.0.1:7700
    #[arg(long, value_name = "URL", env = "TICKWARDEN_CENTER")]
    center: Option<String>,
    /// A spectator's ticket, from `match spectator` or the API. It needs no key
    #[arg(long, conflicts_with = "id")]
    ticket: Option<String>,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let ticket = match args.id.zip(args.center) {
        Some((id, center)) => {
            let issued = flags::center_client(&center)?.add_spectator(&id)?.ticket.parse()?;
            SpectatorTicket { centers: tickwarden_api::center_urls(&center)?, ..issued }
        }
        None => args.ticket.unwrap_or_default().parse()?,
    };
    let game = (ticket.game == GAME).then(Native::new);
    let commentator = Commentator { game, frame_rate: 1, commands: 0, remarks: Vec::new() };
    let mut spectator =
        Spectator::connect(&ticket.encode(), &ticket.game, commentator, Options::default())?;
    follow(&mut spectator, args.output)?;

    let result: MatchResult = serde_json::from_str(spectator.result().unwrap_or_default())
        .context("the center's result is unreadable")?;
    let hash = spectator.ending().map(|ending| ending.hash.to_string());
    let answer = json!({"match_id": ticket.match_id, "frames": spectator.frame(), "final_hash": hash, "result": result});
    args.output.answer(&answer, || [vec![String::new()], result_text::lines(&result)].concat())?;
    if hash.is_some() && result.final_hash.is_some() && hash != result.final_hash {
        note("error: the frames that were shown do not give the result's hash");
        return Ok(Exit::CheckFailed);
    }
    Ok(Exit::Done)
}

fn follow(spectator: &mut Spectator<Commentator>, output: Output) -> Result<()> {
    let (mut said, mut last_status, mut has_begun) = (0, Status::Connecting, false);
    let (mut frame, mut moved_at) = (FrameNo::START, None);
    while last_status != Status::Finished {
        let status = spectator.poll()?;
        if let Some(delay) = spectator.delay().filter(|_| !has_begun) {
            has_begun = true;
            note(&format!(
                "Watching match {}, {} s behind play.",
                spectator.match_id(),
                delay.as_secs()
            ));
        }
        for remark in spectator.simulation().remarks.iter().skip(said) {
            if output.json {
                note(remark)
            } else {
                say(remark)?
            }
            said += 1;
        }
        match status {
            _ if status == last_status => {}
            Status::Loading => note("Waiting for the first frames."),
            Status::Reconnecting => note("The center does not answer; trying again."),
            Status::Ending => note("The game has ended. Waiting for the result."),
            _ => {}
        }
        if std::mem::replace(&mut frame, spectator.frame()) != frame {
            moved_at = Some(Instant::now());
        }
        if moved_at.take_if(|at| status == Status::Playing && at.elapsed() > STANDSTILL).is_some() {
            note(
                "No new frames: the match is paused or suspended, or they are waiting out the delay.",
            );
        }
        last_status = status;
        if status != Status::CatchingUp {
            thread::sleep(POLL_EVERY);
        }
    }
    Ok(())
}

/// Remarks on the frames of any game. It runs only Skirmish, and so has more to say of that.
struct Commentator {
    game: Option<Native<Skirmish>>,
    frame_rate: u32,
    /// Since the last summary.
    commands: u32,
    remarks: Vec<String>,
}

impl Commentator {
    fn remark(&mut self, frame: FrameNo, what: &str) {
        self.remarks.push(format!("{}: {what}", Clock(self.frame_rate).at(frame.0)));
    }

    fn summary(&mut self) -> String {
        let commands = format!("{} commands", std::mem::take(&mut self.commands));
        let Some(game) = self.game.as_ref().and_then(Native::game) else { return commands };
        let [bases, kills] = [
            game.bases.map(|base| game.units.health[base].max(0)),
            [0, 1].map(|team| {
                game.players
                    .iter()
                    .filter(|player| player.team.0 == team)
                    .map(|player| player.tally.kills)
                    .sum()
            }),
        ];
        let [lost_by_0, lost_by_1] = game.towers_lost;
        format!(
            "{commands}; bases {} to {}, towers felled {lost_by_1} to {lost_by_0}, kills {} to {}",
            bases[0], bases[1], kills[0], kills[1]
        )
    }
}

impl Simulation for Commentator {
    fn start(&mut self, setup: &Setup) -> Result<(), Fault> {
        self.frame_rate = setup.frame_rate;
        self.game.as_mut().map_or(Ok(()), |game| game.start(setup))
    }

    fn step(&mut self, frame: Frame<'_>) -> Result<Option<Outcome>, Fault> {
        let outcome = self.game.as_mut().map_or(Ok(None), |game| game.step(frame))?;
        for entry in frame.entries() {
            let what = match entry {
                Entry::Disconnected { seat } => format!("seat {seat} is away"),
                Entry::Reconnected { seat } => format!("seat {seat} is back"),
                Entry::Forfeited { seat, cause } => {
                    format!("seat {seat} has forfeited ({})", word(&Forfeit::from(cause)))
                }
                other => {
                    self.commands += u32::from(matches!(other, Entry::Command { .. }));
                    continue;
                }
            };
            self.remark(frame.number(), &what);
        }
        if outcome.is_some() || frame.number().0.is_multiple_of(SUMMARY_SECONDS * self.frame_rate) {
            let summary = self.summary();
            self.remark(frame.number(), &summary);
        }
        Ok(outcome)
    }

    fn hash(&mut self) -> Result<StateHash, Fault> {
        self.game.as_mut().map_or(Ok(StateHash::of(&[])), Simulation::hash)
    }

    fn load(&mut self, snapshot: &[u8]) -> Result<(), Fault> {
        self.game.as_mut().map_or(Ok(()), |game| game.load(snapshot))
    }
}
