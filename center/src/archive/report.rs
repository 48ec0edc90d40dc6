use tickwarden_api::{MoveView, Report};
use tickwarden_judge::report::{self, ClosedBy};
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
    Ok(Report {
        id: view.id,
        state: view.state,
        game: view.game,
        created_unix_ms: record.created_at.0,
        reason: view.reason,
        missing_seats: view.missing_seats,
        verify: record.verify,
        first_split_at: replay.splits().min().map(|frame| frame.0),
        moves: moves.map(|it| MoveView { frame: it.frame, cause: it.cause }).collect(),
        closed_by: replay.closing.and_then(ClosedBy::of),
        revision: view.proof.map(|proof| proof.revision),
        frame_rate: replay.header.setup.frame_rate,
        logged_frames: replay.last_frame.0,
        check_jobs: record.check_jobs,
        seats: report::seats(&replay, view.result.as_ref(), &explanations),
        result: view.result,
    })
}
