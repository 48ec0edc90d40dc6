//! A match as the API shows it.

use tickwarden_api::{Invalid, MatchView, RevisionView, Revisions, SeatView};
use tickwarden_proto::{RoomId, Seat, SeatSet, Secret, Ticket, wire};

use crate::error::{Error, Result};
use crate::record::{Match, Rejection, Revision, Stage};
use crate::store::Transaction;
use crate::{StoreError, placement};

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
            .then(|| ticket(record, &offer, &header, Seat(seat)))
            .flatten(),
    });
    let latest = record.revisions.last().map(revision).transpose()?;
    let (result, proof) = latest.map(|latest| (latest.result, latest.proof)).unzip();
    let (reason, missing) = match &record.stage {
        Stage::Rejected(Rejection::NoServer) => {
            return Err(placement::explain_no_server(store, record)?);
        }
        Stage::Rejected(Rejection::NoReferee) => {
            return Err(Error::Unavailable(format!(
                "no check server has {} installed; copy the folder that was published, unchanged, \
                 into the --games folder of one, whose log says whether it runs",
                header.game
            )));
        }
        Stage::Rejected(Rejection::ByGame(why)) => {
            let Invalid { field, message } = Invalid::of_refusal(why);
            let message = format!("{} cannot play this match: {message}", header.game);
            return Err(Invalid { field, message }.into());
        }
        &Stage::Cancelled { reason, missing_seats } => (Some(reason), SeatSet(missing_seats)),
        _ => (None, SeatSet::EMPTY),
    };
    Ok(MatchView {
        id: record.id.clone(),
        state: record.state(),
        game: header.game.clone(),
        created_unix_ms: record.created_at.0,
        seats: seats.collect(),
        metadata: serde_json::from_str(&header.metadata).ok(),
        rechecking: result.is_some() && record.job.is_some(),
        result,
        proof,
        reason,
        missing_seats: missing.iter().map(|seat| seat.0).collect(),
    })
}

pub(crate) fn revisions(record: &Match) -> Result<Revisions> {
    Ok(Revisions { revisions: record.revisions.iter().map(revision).collect::<Result<_>>()? })
}

fn revision(Revision { judged_at, proof, .. }: &Revision) -> Result<RevisionView> {
    let result = serde_json::from_str(&proof.result_json).map_err(StoreError::damaged)?;
    Ok(RevisionView { judged_unix_ms: judged_at.0, result, proof: proof.clone() })
}

fn ticket(
    record: &Match,
    offer: &wire::Offer,
    header: &wire::Header,
    seat: Seat,
) -> Option<String> {
    let ticket = Ticket {
        match_id: record.id.clone(),
        game: header.game.clone(),
        seat,
        room: RoomId::from_slice(&offer.room_id)?,
        secret: Secret::from_slice(offer.secrets.get(seat.index())?)?,
        server: record.address.clone(),
        centers: record.centers.clone(),
        build_sha256: wasm_sha256(record, header),
    };
    Some(ticket.encode())
}

/// What a client may fetch and run. A program is of no use to it.
pub(crate) fn wasm_sha256(record: &Match, header: &wire::Header) -> Option<[u8; 32]> {
    header.build_sha256[..].try_into().ok().filter(|_| record.program.is_none())
}
