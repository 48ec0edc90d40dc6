use tickwarden_api::{MoveView, Report};
use tickwarden_judge::report::{self, ClosedBy};

use crate::error::Result;
use crate::results;
use crate::store::Store;
use crate::view::{self, Tickets};

/// The report on a match as it stands, running or not.
pub(crate) fn of(store: &Store, id: &str) -> Result<Report> {
    let record = view::find_placed(&store.read(), id)?;
    let view = view::of(&store.read(), &record, Tickets::Hidden)?;
    let replay = results::read(&record, &results::log(store, &record)?)?;
    let explanations = store.read().explanations(id)?.items;
    Ok(Report {
        id: view.id,
        state: view.state,
        game: view.game,
        created_unix_ms: record.created_at.0,
        reason: view.reason,
        missing_seats: view.missing_seats,
        verify: record.verify,
        first_split_at: replay.splits().min().map(|frame| frame.0),
        moves: record
            .moves
            .iter()
            .map(|it| MoveView { frame: it.frame, cause: it.cause })
            .collect(),
        closed_by: replay.closing.and_then(ClosedBy::of),
        revision: view.proof.map(|proof| proof.revision),
        frame_rate: replay.header.setup.frame_rate,
        logged_frames: replay.last_frame.0,
        check_jobs: record.check_jobs,
        seats: report::seats(&replay, view.result.as_ref(), &explanations),
        result: view.result,
    })
}
