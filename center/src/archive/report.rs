use tickwarden_api::{EventView, MoveCause, MoveView, Netcode, OfflineView, Report};
use tickwarden_judge::MatchResult;
use tickwarden_judge::report::{self, ClosedBy};
use tickwarden_proto::replay::Replay;
use tickwarden_service::Result;

use super::results;
use crate::core::Core;
use crate::matches::Loaded;
use crate::matches::view::{self, Tickets};
use crate::messages::{self, Explanations};

/// The report on a match as it stands, running or not.
pub(crate) fn of(core: &Core, id: &str) -> Result<Report> {
    let tx = core.store.read();
    let loaded = Loaded::find_placed(&tx, id)?;
    let (record, view) = (&loaded.record, view::of(&tx, &loaded, Tickets::Hidden)?);
    let replay = results::read(record, &results::log(core, &loaded)?)?;
    let explanations = messages::get::<Explanations>(&tx, id)?.unwrap_or_default().items;
    let moves = record.play().into_iter().flat_map(|play| &play.moves);
    let mut moves: Vec<_> = moves.map(|it| MoveView { frame: it.frame, cause: it.cause }).collect();
    // A room to which the players never came leaves the same suspension.
    moves.dedup_by(|later, earlier| later == earlier && later.cause == MoveCause::Resume);
    let players = report::players(&replay, view.result.as_ref(), &explanations);
    let events =
        replay.events.iter().map(|(_, it)| EventView { id: it.id.clone(), frame: it.frame });
    Ok(Report {
        events: events.collect(),
        from: view.from,
        offline: offline(&replay, view.result.as_ref()),
        id: view.id,
        state: view.state,
        game: view.game,
        created_unix_ms: record.created_at.0,
        reason: view.reason,
        missing_seats: view.missing_seats,
        verify: record.verify,
        first_split_at: replay.splits().min().map(|frame| frame.0),
        moves,
        netcode: Netcode::of(&replay.header.rules),
        server_failure: replay.server_failure.clone(),
        closed_by: replay.closing.and_then(ClosedBy::of),
        revision: view.proof.map(|proof| proof.revision),
        frame_rate: replay.header.setup.frame_rate,
        logged_frames: replay.last_frame.0,
        check_jobs: record.check_jobs,
        seats: players.seats,
        earlier_players: players.earlier,
        result: view.result,
    })
}

fn offline(replay: &Replay, result: Option<&MatchResult>) -> Option<OfflineView> {
    let (header, frames) = (&replay.header, result.map_or(replay.last_frame.0, |it| it.frames));
    Some(OfflineView {
        wall_ms: replay.uploaded_unix_ms?.saturating_sub(header.wire.created_unix_ms),
        game_time_ms: u64::from(frames) * 1000 / u64::from(header.setup.frame_rate),
        max_speed: Some(header.rules.offline?.max_speed).filter(|&speed| speed > 0.0),
    })
}
