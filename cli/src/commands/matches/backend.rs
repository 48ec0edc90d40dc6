//! What a studio's backend does to a match: events, seats, suspending, forking and uploading a run.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tickwarden_api::{EventRequest, ForkPoint, JoinRequest, MatchRequest, SeatRequest, read_json};
use tickwarden_proto::limits::MAX_IMPORTED_LOG_BYTES;
use tickwarden_proto::{Seat, StateHash};

use super::manage::{self, done};
use super::{MatchArgs, id_or_random, show_tickets};
use crate::files;
use crate::output::Exit;

#[derive(clap::Args)]
pub(crate) struct JoinArgs {
    #[command(flatten)]
    pub(super) seat: manage::SeatArgs,
    /// The seat's new player
    #[arg(long)]
    player: String,
    /// The seat's new data, for the game
    #[arg(long, value_name = "JSON", value_parser = json_value)]
    data: Option<Value>,
}

#[derive(clap::Args)]
pub(crate) struct EventArgs {
    #[command(flatten)]
    pub(super) of: MatchArgs,
    /// What the game is given
    #[arg(value_name = "JSON", value_parser = json_value, allow_hyphen_values = true)]
    data: Value,
    /// The event's own id. With the same id again, it is not logged again
    #[arg(long = "id", value_name = "ID")]
    event_id: String,
    /// The seat that it concerns, from 0
    #[arg(long, value_name = "N")]
    seat: Option<u8>,
}

#[derive(clap::Args)]
pub(crate) struct ForkArgs {
    #[command(flatten)]
    pub(super) of: MatchArgs,
    /// The last frame to take from it
    #[arg(long, value_name = "N")]
    frame: u32,
    /// The new match's id; without it one is made up
    #[arg(long = "id", value_name = "ID")]
    new_id: Option<String>,
    /// Another player for a seat, such as 1=carol. It may be given again
    #[arg(long = "player", value_name = "SEAT=PLAYER", value_parser = seat_and_player)]
    players: Vec<(u8, String)>,
}

#[derive(clap::Args)]
pub(crate) struct UploadArgs {
    #[command(flatten)]
    pub(super) of: MatchArgs,
    /// The log, such as a client's file of the run
    file: PathBuf,
    /// The client's hash of its final state. Without it, the seat's `sync` is unknown
    #[arg(long, value_name = "HEX", value_parser = hash)]
    hash: Option<StateHash>,
}

fn json_value(text: &str) -> Result<Value> {
    Ok(read_json(text.as_bytes())?)
}

fn seat_and_player(text: &str) -> Result<(u8, String)> {
    let parts =
        text.split_once('=').and_then(|(seat, player)| Some((seat.parse().ok()?, player.into())));
    parts.context("it must be a seat's number, `=` and a player")
}

fn hash(text: &str) -> Result<StateHash> {
    hex::decode(text)
        .ok()
        .and_then(|bytes| StateHash::from_slice(&bytes))
        .context("it must be 32 hex digits")
}

pub(super) fn seat(
    JoinArgs { seat: manage::SeatArgs { of, seat }, player, data }: &JoinArgs,
) -> Result<Exit> {
    let join = JoinRequest { player: player.clone(), data: data.clone() };
    let view = of.center.client()?.give_seat(&of.id, Seat(*seat), &join)?;
    done(of.output, &view, view.ticket.clone().unwrap_or_default())
}

pub(super) fn event(EventArgs { of, data, event_id, seat }: &EventArgs) -> Result<Exit> {
    let event = EventRequest { id: event_id.clone(), seat: *seat, data: data.clone() };
    let view = of.center.client()?.post_event(&of.id, &event)?;
    done(of.output, &view, format!("Event {} is in frame {}.", view.id, view.frame))
}

pub(super) fn suspend(MatchArgs { id, center, output }: &MatchArgs) -> Result<Exit> {
    done(*output, &center.client()?.suspend(id)?, format!("Match {id} is suspended."))
}

pub(super) fn resume(MatchArgs { id, center, output }: &MatchArgs) -> Result<Exit> {
    show_tickets(*output, &center.client()?.resume(id)?)
}

pub(super) fn upload(UploadArgs { of, file, hash }: &UploadArgs) -> Result<Exit> {
    let log = files::read(file, MAX_IMPORTED_LOG_BYTES)?;
    of.center
        .client()?
        .upload_log(&of.id, &log, *hash)
        .with_context(|| file.display().to_string())?;
    done(of.output, &json!({"uploaded": of.id}), format!("The log of match {} is uploaded.", of.id))
}

/// Each seat keeps the player who had it after that frame, unless another is named.
pub(super) fn fork(ForkArgs { of, frame, new_id, players }: &ForkArgs) -> Result<Exit> {
    let center = of.center.client()?;
    let report = center.get_report(&of.id)?;
    let mut seats = Vec::new();
    for last in &report.seats {
        let mut all = report.earlier_players.iter().filter(|it| it.seat == last.seat).chain([last]);
        let holder = all.rfind(|it| it.joined_at.unwrap_or(0) <= *frame);
        // Before its first player joined, it was what its header says.
        let bot = holder.map_or(last.was_bot, |it| it.bot);
        let open = !bot
            && holder.is_none_or(|it| it.open || it.forfeited_at.is_some_and(|at| at <= *frame));
        let player = holder.filter(|_| !open).map(|it| it.player.clone()).unwrap_or_default();
        seats.push(SeatRequest { player, team: last.team.into(), bot, open, data: None });
    }
    for (seat, player) in players {
        match seats.get_mut(usize::from(*seat)).filter(|it| !it.bot && !it.open) {
            Some(request) => request.player.clone_from(player),
            None => bail!(
                "seat {seat} has no player after frame {frame}; fork first, and then give it with `match seat`"
            ),
        }
    }
    let from = Some(ForkPoint { match_id: of.id.clone(), frame: *frame });
    let request = MatchRequest { game: report.game, seats, from, ..MatchRequest::default() };
    show_tickets(of.output, &center.put_match(&id_or_random(new_id.as_deref()), &request)?)
}
