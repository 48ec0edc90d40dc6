//! Fills in a result, whatever it rests on.

use tickwarden_proto::replay::Replay;
use tickwarden_proto::{EndCause, FrameNo, Seat, StateHash, wire};

use crate::timeline::Timeline;
use crate::{Basis, EndedBy, MatchResult, Outcome, Reason, SeatResult, SyncState};

/// The bare facts, with nobody placed and nobody blamed.
pub(crate) struct ResultBuilder {
    result: MatchResult,
    end: Option<EndCause>,
    judging_version: u32,
}

impl ResultBuilder {
    pub(crate) fn new(replay: &Replay, timeline: &Timeline, hash: Option<StateHash>) -> Self {
        let header = &replay.header;
        let seats = (0..).zip(&header.wire.players).zip(&header.setup.seats);
        let seats = seats.map(|((seat, player), setup)| SeatResult {
            seat,
            player: player.clone(),
            team: setup.team.0,
            place: None,
            sync: SyncState::Unknown,
            diverged_at: None,
            forfeited_at: timeline.forfeited_at(Seat(seat)).map(|frame| frame.0),
        });
        let result = MatchResult {
            match_id: header.wire.match_id.clone(),
            game: header.wire.game.clone(),
            frames: timeline.last.0,
            final_hash: hash.map(|hash| hash.to_string()),
            outcome: Outcome::Inconclusive,
            reason: None,
            winning_team: None,
            ended_by: None,
            basis: Basis::None,
            summary: serde_json::json!({}),
            seats: seats.collect(),
        };
        Self { result, end: timeline.end, judging_version: header.wire.judging_version }
    }

    pub(crate) fn inconclusive(self, reason: Reason) -> MatchResult {
        MatchResult { reason: Some(reason), ..self.result }
    }

    /// `sync` gives a seat's state, and the frame at which it diverged.
    pub(crate) fn conclude(
        self,
        basis: Basis,
        ending: Option<&wire::Outcome>,
        sync: impl Fn(Seat) -> (SyncState, Option<FrameNo>),
    ) -> MatchResult {
        let mut result = MatchResult { basis, ..self.result };
        result.ended_by = Some(match self.end {
            None => EndedBy::Game,
            Some(EndCause::TimeUp) => EndedBy::TimeUp,
            Some(EndCause::Forfeit) => EndedBy::Forfeit,
            Some(_) => EndedBy::Operator,
        });
        for seat in &mut result.seats {
            let (sync, diverged_at) = sync(Seat(seat.seat));
            (seat.sync, seat.diverged_at) = (sync, diverged_at.map(|frame| frame.0));
        }
        match ending {
            Some(ending) => award_places(&mut result, ending, self.judging_version),
            None => (result.outcome, result.reason) = (Outcome::NoContest, Some(Reason::NoAnswer)),
        }
        result
    }
}

fn award_places(result: &mut MatchResult, ending: &wire::Outcome, judging_version: u32) {
    for seat in &mut result.seats {
        seat.place = ending.places.get(usize::from(seat.team)).copied();
    }
    // Version 1 took the best place for the first, whatever its number.
    let best = if judging_version < 2 { ending.places.iter().min() } else { Some(&1) };
    let mut leaders = (0..=u8::MAX).zip(&ending.places).filter(|&(_, place)| Some(place) == best);
    (result.outcome, result.winning_team) = match (leaders.next(), leaders.next()) {
        (Some((team, _)), None) => (Outcome::Win, Some(team)),
        (Some(_), Some(_)) => (Outcome::Draw, None),
        (None, _) => (Outcome::Loss, None),
    };
    if let Ok(summary) = serde_json::from_str(&ending.summary) {
        result.summary = summary;
    }
}
