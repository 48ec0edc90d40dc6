//! A match as the API shows it.

use tickwarden_api::{Invalid, MatchState, MatchView, RevisionView, Revisions, SeatView};
use tickwarden_proto::{RoomId, Seat, SeatSet, Secret, Ticket, wire};

use crate::StoreError;
use crate::error::{Error, Result};
use crate::record::{Match, Rejection, Revision, Stage};
use crate::store::Transaction;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tickets {
    Shown,
    Hidden,
}

pub(crate) fn find_placed(store: &Transaction<'_>, id: &str) -> Result<Match> {
    store
        .find(id)?
        .filter(Match::is_placed)
        .ok_or_else(|| Error::NotFound(format!("there is no match {id}")))
}

/// The view of a placed match, or the error that explains a rejected one.
pub(crate) fn of(store: &Transaction<'_>, record: &Match, tickets: Tickets) -> Result<MatchView> {
    let mut offer = store.offer(&record.id)?;
    let header = offer.header.take().unwrap_or_default();
    let setups = header.setup.iter().flat_map(|setup| &setup.seats);
    let seats = (0..).zip(setups).zip(&header.players).map(|((seat, setup), player)| SeatView {
        seat,
        player: player.clone(),
        team: setup.team as u8,
        bot: setup.bot,
        ticket: (tickets == Tickets::Shown && !setup.bot)
            .then(|| ticket(record, &offer, &header.game, Seat(seat)))
            .flatten(),
    });
    let mut view = MatchView {
        id: record.id.clone(),
        state: MatchState::Loading,
        game: header.game.clone(),
        seats: seats.collect(),
        metadata: serde_json::from_str(&header.metadata).ok(),
        result: None,
        proof: None,
        rechecking: false,
        reason: None,
        missing_seats: Vec::new(),
    };
    view.state = match &record.stage {
        Stage::Rejected(rejection) => return Err(explain(record, rejection, &header.game)),
        Stage::Vetting | Stage::Unplaced | Stage::Offered { .. } | Stage::Loading => {
            MatchState::Loading
        }
        Stage::Running => MatchState::Running,
        Stage::Counting | Stage::Checking => MatchState::Checking,
        Stage::Finished => {
            let latest = record.revisions.last().map(revision).transpose()?;
            (view.result, view.proof) = latest.map(|latest| (latest.result, latest.proof)).unzip();
            view.rechecking = record.job.is_some();
            MatchState::Finished
        }
        &Stage::Cancelled { reason, missing_seats } => {
            view.reason = Some(reason);
            view.missing_seats = SeatSet(missing_seats).iter().map(|seat| seat.0).collect();
            MatchState::Cancelled
        }
    };
    Ok(view)
}

pub(crate) fn revisions(record: &Match) -> Result<Revisions> {
    Ok(Revisions { revisions: record.revisions.iter().map(revision).collect::<Result<_>>()? })
}

fn revision(Revision { judged_at, proof, .. }: &Revision) -> Result<RevisionView> {
    let result = serde_json::from_str(&proof.result_json).map_err(StoreError::damaged)?;
    Ok(RevisionView { judged_unix_ms: judged_at.0, result, proof: proof.clone() })
}

fn ticket(record: &Match, offer: &wire::Offer, game: &str, seat: Seat) -> Option<String> {
    let ticket = Ticket {
        match_id: record.id.clone(),
        game: game.into(),
        seat,
        room: RoomId::from_slice(&offer.room_id)?,
        secret: Secret::from_slice(offer.secrets.get(seat.index())?)?,
        server: record.address.clone(),
    };
    Some(ticket.encode())
}

fn explain(record: &Match, rejection: &Rejection, game: &str) -> Error {
    match (rejection, &record.region) {
        (Rejection::ByGame(why), _) => {
            Invalid::whole(format!("{game} cannot play this match: {why}")).into()
        }
        (Rejection::NoServer, None) => Error::Unavailable("no battle server has room".into()),
        (Rejection::NoServer, Some(region)) => {
            Error::Unavailable(format!("region {region} has no battle server, or none with room"))
        }
    }
}
