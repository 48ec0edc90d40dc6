mod backend;
mod manage;
mod watch;

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use tickwarden_api::{
    AssetCache, ClientError, MatchRequest, MatchState, MatchView, Problem, SeatView, line_of,
};
use tickwarden_proto::limits::{MAX_BACKLOG_AGE, MAX_REQUEST_BYTES};
use tickwarden_proto::replay::Replay;
use tickwarden_proto::{AssetId, random_bytes};
use tickwarden_system::demo::wait_for_result;

use super::keys;
use crate::output::{Exit, Output, note};
use crate::result_text::{self, word};
use crate::{assets, files, flags, report_text};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Create a match and print its tickets
    Create(CreateArgs),
    /// List matches, newest first
    List(manage::ListArgs),
    /// Cancel a match that has not ended, so that it has no result
    Cancel(MatchArgs),
    /// End a running match, so that the game places the teams as they stand
    End(MatchArgs),
    /// Remove a seat's player, who forfeits
    Kick(manage::SeatArgs),
    /// Print a new ticket for a seat, and shut out whoever has the old one
    Ticket(manage::SeatArgs),
    /// Give an open seat, a bot's or a forfeited one to a player, and print its ticket
    Seat(backend::JoinArgs),
    /// Put an event into a match's log, exactly once, and print its frame
    Event(backend::EventArgs),
    /// Stop a running match and free its room, so that it can go on later
    Suspend(MatchArgs),
    /// Give a suspended match a room, and print its tickets
    Resume(MatchArgs),
    /// Create a match that begins with another's log, and print its tickets
    Fork(backend::ForkArgs),
    /// Upload an offline run's log in its player's place
    Upload(backend::UploadArgs),
    /// Delete a match, with its results and replays
    Delete(MatchArgs),
    /// Make a spectator's ticket
    Spectator(MatchArgs),
    /// Follow a match as a spectator, behind its delay, until its result
    Watch(watch::Args),
    /// Wait until a match is finished, and print its result
    Result(MatchArgs),
    /// Show what happened to each seat: its link, commands, claims and divergences
    Report(MatchArgs),
    /// Download a finished match's replay, and keep the center's keys and the match's assets for `replay verify`
    Replay(ReplayArgs),
    /// Have the referee run a finished match again, which makes a new revision of its result
    Recheck(MatchArgs),
}

impl Command {
    pub(crate) fn run(self) -> (Output, Result<Exit>) {
        match self {
            Self::Create(args) => (args.output, create(&args)),
            Self::List(args) => (args.output, manage::list(args)),
            Self::Cancel(args) => (args.output, manage::cancel(&args)),
            Self::End(args) => (args.output, manage::end(&args)),
            Self::Kick(args) => (args.of.output, manage::kick(&args)),
            Self::Ticket(args) => (args.of.output, manage::ticket(&args)),
            Self::Seat(args) => (args.seat.of.output, backend::seat(&args)),
            Self::Event(args) => (args.of.output, backend::event(&args)),
            Self::Suspend(args) => (args.output, backend::suspend(&args)),
            Self::Resume(args) => (args.output, backend::resume(&args)),
            Self::Fork(args) => (args.of.output, backend::fork(&args)),
            Self::Upload(args) => (args.of.output, backend::upload(&args)),
            Self::Delete(args) => (args.output, manage::delete(&args)),
            Self::Spectator(args) => (args.output, spectator(&args)),
            Self::Watch(args) => (args.output, watch::run(args)),
            Self::Result(args) => (args.output, result(&args)),
            Self::Report(args) => (args.output, report(&args)),
            Self::Replay(args) => (args.of.output, replay(&args)),
            Self::Recheck(args) => (args.output, recheck(&args)),
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct MatchArgs {
    /// The match
    id: String,
    #[command(flatten)]
    center: flags::Center,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(crate) struct ReplayArgs {
    #[command(flatten)]
    of: MatchArgs,
    /// Where to save it
    #[arg(long, value_name = "FILE.twr")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub(crate) struct CreateArgs {
    /// The match, as JSON or TOML
    file: PathBuf,
    #[command(flatten)]
    center: flags::Center,
    /// The match's id; without it one is made up
    #[arg(long)]
    id: Option<String>,
    /// Upload this file, and name it after the match's own assets. It may be given again
    #[arg(long = "asset", value_name = "FILE")]
    assets: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

fn create(args: &CreateArgs) -> Result<Exit> {
    let (file, name) = (files::read(&args.file, MAX_REQUEST_BYTES)?, args.file.display());
    let mut request = MatchRequest::from_file(&file).with_context(|| name.to_string())?;
    let center = args.center.client()?;
    let mut uploaded = Vec::new();
    for path in &args.assets {
        let bytes = assets::read(path)?;
        center.put_asset(&bytes).with_context(|| path.display().to_string())?;
        uploaded.push(AssetId::of(&bytes));
    }
    request.add_assets(uploaded);
    let view = center.put_match(&id_or_random(args.id.as_deref()), &request).map_err(|error| {
        let line = match &error {
            ClientError::Refused(Problem { field: Some(field), .. }) => line_of(&file, field),
            _ => None,
        };
        match line {
            Some(line) => anyhow!("{name}, line {line}: {error}"),
            None => error.into(),
        }
    })?;
    show_tickets(args.output, &view)
}

fn id_or_random(id: Option<&str>) -> String {
    id.map_or_else(|| hex::encode(random_bytes::<8>()), Into::into)
}

fn show_tickets(output: Output, view: &MatchView) -> Result<Exit> {
    output.answer(view, || {
        let mut lines =
            vec![format!("Match {} ({}) is {}.", view.id, view.game, word(&view.state))];
        for seat in &view.seats {
            lines.extend([
                String::new(),
                format!("Seat {}, team {}  {}", seat.seat, seat.team, seat.player)
                    .trim_end()
                    .into(),
            ]);
            let without = match seat {
                SeatView { bot: true, .. } => "The game plays this seat.",
                SeatView { open: true, .. } => "This seat is open.",
                _ => "This seat has forfeited.",
            };
            lines.push(seat.ticket.clone().unwrap_or(without.into()));
        }
        lines
    })?;
    Ok(Exit::Done)
}

fn spectator(args: &MatchArgs) -> Result<Exit> {
    let view = args.center.client()?.add_spectator(&args.id)?;
    args.output.answer(&view, || vec![view.ticket.clone()])?;
    Ok(Exit::Done)
}

/// The center bounds the wait for play to end. A result can stay pending for good, so that has its own.
fn result(args: &MatchArgs) -> Result<Exit> {
    let (center, mut in_play_at) = (args.center.client()?, Instant::now());
    let result = loop {
        let view = center.get_match(&args.id)?;
        match (view.result, view.state) {
            (Some(result), _) => break result,
            (None, MatchState::Loading | MatchState::Running) => in_play_at = Instant::now(),
            (None, MatchState::Cancelled) => {
                bail!("match {} was cancelled, and has no result", args.id)
            }
            (None, MatchState::Suspended) => {
                bail!("match {} is suspended, and has no result yet", args.id)
            }
            (None, _) if in_play_at.elapsed() < MAX_BACKLOG_AGE => {}
            (None, _) => {
                args.output.fail(&format!(
                    "match {} still waits for the referee; `status` may say why",
                    args.id
                ));
                return Ok(Exit::CannotJudge);
            }
        }
        thread::sleep(Duration::from_millis(250));
    };
    args.output.answer(&result, || result_text::lines(&result))?;
    Ok(Exit::Done)
}

fn report(args: &MatchArgs) -> Result<Exit> {
    let report = args.center.client()?.get_report(&args.id)?;
    args.output.answer(&report, || report_text::lines(&report))?;
    Ok(Exit::Done)
}

fn replay(ReplayArgs { of, out }: &ReplayArgs) -> Result<Exit> {
    let center = of.center.client()?;
    let (replay, file) = (center.get_replay(&of.id)?, out.display().to_string());
    std::fs::write(out, &replay).with_context(|| format!("cannot save the replay as {file}"))?;
    // Asked for after the replay, so that a key rotated in between is among them.
    keys::remember(center.get_keys(), &of.center.url);
    for id in Replay::read(&replay).map(|replay| replay.header.asset_ids()).unwrap_or_default() {
        if let Err(error) = AssetCache::fetch(assets::cache().as_ref(), &center, id) {
            note(&format!("warning: the match's asset {id} cannot be fetched: {error}"));
        }
    }
    let line = format!("Saved the replay as {file} ({} bytes).", replay.len());
    of.output.answer(&serde_json::json!({"file": file, "bytes": replay.len()}), || vec![line])?;
    Ok(Exit::Done)
}

fn recheck(args: &MatchArgs) -> Result<Exit> {
    let center = args.center.client()?;
    let before = center.recheck(&args.id)?;
    let result = wait_for_result(&center, &args.id).context("the recheck is still queued")?;
    let after = center.get_match(&args.id)?;
    let [old, new] = [&before, &after].map(|view| view.proof.as_ref().map_or(0, |p| p.revision));
    if new == old {
        let cause = after.recheck.and_then(|it| it.error).map(|error| format!(": {error}"));
        let cause = cause.unwrap_or_default();
        args.output
            .fail(&format!("the referee could not run the match, so revision {old} stands{cause}"));
        return Ok(Exit::CannotJudge);
    }
    let remark = match before.result.filter(|old| *old != result) {
        None => format!("This is revision {new}, with the same result as revision {old}."),
        Some(was) => {
            let (headline, basis) = (result_text::headline(&was), word(&was.basis));
            format!("This is revision {new}. Revision {old} was: {headline} (basis: {basis}).")
        }
    };
    args.output
        .answer(&after, || [result_text::lines(&result), vec![String::new(), remark]].concat())?;
    Ok(Exit::Done)
}
