use std::path::PathBuf;

use anyhow::{Context, Result};
use tickwarden_api::MatchRequest;
use tickwarden_harness::demo::wait_for_result;
use tickwarden_proto::limits::MAX_REQUEST_BYTES;
use tickwarden_proto::random_bytes;

use crate::output::{Exit, Output};
use crate::result_text::{self, word};
use crate::{files, flags, report_text};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Create a match and print its tickets
    Create(CreateArgs),
    /// Show what happened to each seat: its link, commands, claims and divergences
    Report(MatchArgs),
    /// Have the referee run a finished match again, which makes a new revision of its result
    Recheck(MatchArgs),
}

impl Command {
    pub(crate) fn run(self) -> (Output, Result<Exit>) {
        match self {
            Self::Create(args) => (args.output, create(&args)),
            Self::Report(args) => (args.output, report(&args)),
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
pub(crate) struct CreateArgs {
    /// The match, as JSON or TOML
    file: PathBuf,
    #[command(flatten)]
    center: flags::Center,
    /// The match's id; without it one is made up
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    output: Output,
}

fn create(args: &CreateArgs) -> Result<Exit> {
    let request = MatchRequest::from_file(&files::read(&args.file, MAX_REQUEST_BYTES)?);
    let request = request.with_context(|| args.file.display().to_string())?;
    let id = args.id.clone().unwrap_or_else(|| hex::encode(random_bytes::<8>()));
    let view = args.center.client()?.put_match(&id, &request)?;

    args.output.answer(&view, || {
        let mut lines =
            vec![format!("Match {} ({}) is {}.", view.id, view.game, word(&view.state))];
        for seat in &view.seats {
            lines.extend([
                String::new(),
                format!("Seat {}, team {}  {}", seat.seat, seat.team, seat.player)
                    .trim_end()
                    .into(),
            ]);
            lines.push(seat.ticket.clone().unwrap_or("The game plays this seat.".into()));
        }
        lines
    })?;
    Ok(Exit::Done)
}

fn report(args: &MatchArgs) -> Result<Exit> {
    let report = args.center.client()?.get_report(&args.id)?;
    args.output.answer(&report, || report_text::lines(&report))?;
    Ok(Exit::Done)
}

fn recheck(args: &MatchArgs) -> Result<Exit> {
    let center = args.center.client()?;
    let before = center.recheck(&args.id)?;
    let result = wait_for_result(&center, &args.id).context("the recheck is still queued")?;
    let after = center.get_match(&args.id)?;
    let [old, new] = [&before, &after].map(|view| view.proof.as_ref().map_or(0, |p| p.revision));
    if new == old {
        args.output.fail(&format!("the referee could not run the match, so revision {old} stands"));
        return Ok(Exit::CannotJudge);
    }
    let change = if before.result == after.result { "the same as" } else { "not the same as" };
    args.output.answer(&after, || {
        let remark =
            format!("This is revision {new}. Its result is {change} that of revision {old}.");
        [result_text::lines(&result), vec![String::new(), remark]].concat()
    })?;
    Ok(Exit::Done)
}
