//! Finding matches, and acting on one.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde_json::json;
use tickwarden_api::{MatchQuery, MatchState, MatchView};
use tickwarden_proto::Seat;

use super::MatchArgs;
use crate::flags;
use crate::output::{Exit, Output};
use crate::result_text::{self, word};

#[derive(clap::Args)]
pub(crate) struct ListArgs {
    /// Only those in which this player has a seat
    #[arg(long)]
    player: Option<String>,
    /// Only those that are loading, running, suspended, checking, finished or cancelled
    #[arg(long, value_parser = state)]
    state: Option<MatchState>,
    /// Only those created within this time, such as 2h or 7d
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    within: Option<Duration>,
    /// The most to show, up to 200
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Go on from an earlier page
    #[arg(long)]
    cursor: Option<String>,
    #[command(flatten)]
    center: flags::Center,
    #[command(flatten)]
    pub(super) output: Output,
}

#[derive(clap::Args)]
pub(crate) struct SeatArgs {
    #[command(flatten)]
    pub(super) of: MatchArgs,
    /// The seat, from 0
    #[arg(long, value_name = "N")]
    pub(super) seat: u8,
}

fn state(text: &str) -> serde_json::Result<MatchState> {
    serde_json::from_value(text.into())
}

pub(super) fn list(
    ListArgs { player, state, within, limit, cursor, center, output }: ListArgs,
) -> Result<Exit> {
    let now = SystemTime::UNIX_EPOCH.elapsed()?;
    let from_unix_ms = within.map(|within| now.saturating_sub(within).as_millis() as u64);
    let query = MatchQuery { player, state, from_unix_ms, before_unix_ms: None, limit, cursor };
    let page = center.client()?.list_matches(&query)?;
    output.answer(&page, || {
        let more = page.next_cursor.iter().map(|cursor| format!("For more, add --cursor {cursor}"));
        let lines: Vec<_> = page.matches.iter().map(line).chain(more).collect();
        if lines.is_empty() { vec!["No matches.".into()] } else { lines }
    })?;
    Ok(Exit::Done)
}

fn line(view: &MatchView) -> String {
    // Any later time has no such form.
    let created = Duration::from_millis(view.created_unix_ms.min(253_402_300_799_000));
    let created = humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + created);
    let ending = view.result.as_ref().map(result_text::headline).or(view.reason.as_ref().map(word));
    let (state, ending) = (word(&view.state), ending.unwrap_or_default());
    format!("{created}  {}  {}  {state}  {ending}", view.id, view.game).trim_end().into()
}

pub(super) fn done(output: Output, answer: &impl serde::Serialize, line: String) -> Result<Exit> {
    output.answer(answer, || vec![line]).map(|()| Exit::Done)
}

pub(super) fn cancel(MatchArgs { id, center, output }: &MatchArgs) -> Result<Exit> {
    done(*output, &center.client()?.cancel(id)?, format!("Match {id} is cancelled."))
}

pub(super) fn end(MatchArgs { id, center, output }: &MatchArgs) -> Result<Exit> {
    done(*output, &center.client()?.end(id)?, format!("Match {id} has been told to end."))
}

pub(super) fn delete(MatchArgs { id, center, output }: &MatchArgs) -> Result<Exit> {
    center.client()?.delete_match(id)?;
    done(*output, &json!({"deleted": id}), format!("Match {id} is deleted."))
}

pub(super) fn kick(SeatArgs { of, seat }: &SeatArgs) -> Result<Exit> {
    let view = of.center.client()?.kick(&of.id, Seat(*seat))?;
    done(of.output, &view, format!("Seat {seat} is removed from match {}, and forfeits.", of.id))
}

pub(super) fn ticket(SeatArgs { of, seat }: &SeatArgs) -> Result<Exit> {
    let view = of.center.client()?.reissue_ticket(&of.id, Seat(*seat))?;
    done(of.output, &view, view.ticket.clone().unwrap_or_default())
}
