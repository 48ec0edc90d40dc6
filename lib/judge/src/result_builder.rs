//! Fills in a result, whatever it rests on.

use tickwarden_proto::replay::{Replay, Tenure};
use tickwarden_proto::{EndCause, FrameNo, Seat, StateHash, wire};

use crate::timeline::Timeline;
use crate::{Basis, EndedBy, Holder, MatchResult, Outcome, Reason, SeatResult, SyncState};

/// Whether a player's state was right, and the frame at which it diverged.
pub(crate) type Sync = (SyncState, Option<FrameNo>);

pub(crate) struct ResultBuilder<'a> {
    replay: &'a Replay,
    timeline: &'a Timeline,
    hash: Option<StateHash>,
}

impl<'a> ResultBuilder<'a> {
    pub(crate) fn new(replay: &'a Replay, timeline: &'a Timeline, hash: Option<StateHash>) -> Self {
        Self { replay, timeline, hash }
    }

    /// The bare facts, with nobody placed.
    fn unplaced(&self, sync: impl Fn(&Tenure) -> Sync) -> MatchResult {
        let header = &self.replay.header;
        MatchResult {
            match_id: header.wire.match_id.clone(),
            game: header.wire.game.clone(),
            frames: self.timeline.last.0,
            final_hash: self.hash.map(|hash| hash.to_string()),
            outcome: Outcome::Inconclusive,
            reason: None,
            winning_team: None,
            ended_by: None,
            basis: Basis::None,
            summary: serde_json::json!({}),
            seats: header.roster.all.iter().map(|seat| self.seat(seat, &sync)).collect(),
            from: header.wire.from.as_ref().map(Into::into),
        }
    }

    fn seat(&self, seat: Seat, sync: impl Fn(&Tenure) -> Sync) -> SeatResult {
        let (header, timeline) = (&self.replay.header, self.timeline);
        let holder = |tenure: &Tenure| {
            let (sync, diverged_at) = sync(tenure);
            Holder {
                player: tenure.player.clone(),
                from_frame: tenure.joined_at.max(header.forked_at().next()).0,
                to_frame: tenure.forfeit.map_or(timeline.last, |(frame, _)| frame).0,
                forfeited: tenure.forfeit.is_some(),
                sync,
                diverged_at: diverged_at.map(|frame| frame.0),
            }
        };
        let holders: Vec<_> =
            timeline.tenures.iter().filter(|it| it.seat == seat).map(holder).collect();
        let (last, named) = (holders.last(), &header.wire.players[seat.index()]);
        let was_given = timeline.tenure_of(seat).is_some_and(|it| it.joined_at > FrameNo::START);
        SeatResult {
            seat: seat.0,
            player: last.map_or(named, |last| &last.player).clone(),
            team: header.setup.seats[seat.index()].team.0,
            place: None,
            sync: last.map_or(SyncState::Unknown, |last| last.sync),
            diverged_at: last.and_then(|last| last.diverged_at),
            forfeited_at: last.filter(|last| last.forfeited).map(|last| last.to_frame),
            holders: if was_given { holders } else { Vec::new() },
        }
    }

    /// Nobody is blamed.
    pub(crate) fn inconclusive(self, reason: Reason) -> MatchResult {
        MatchResult { reason: Some(reason), ..self.unplaced(|_| (SyncState::Unknown, None)) }
    }

    pub(crate) fn conclude(
        self,
        basis: Basis,
        ending: Option<&wire::Outcome>,
        sync: impl Fn(&Tenure) -> Sync,
    ) -> MatchResult {
        let mut result = MatchResult { basis, ..self.unplaced(sync) };
        result.ended_by = Some(match self.timeline.end {
            None => EndedBy::Game,
            Some(EndCause::TimeUp) => EndedBy::TimeUp,
            Some(EndCause::Forfeit) => EndedBy::Forfeit,
            Some(_) => EndedBy::Operator,
        });
        match ending {
            Some(ending) => {
                award_places(&mut result, ending, self.replay.header.wire.judging_version)
            }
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
