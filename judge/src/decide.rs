use tickwarden_proto::replay::{Claim, Replay};
use tickwarden_proto::wire::closing::Cause;
use tickwarden_proto::wire::obstacle::Kind;
use tickwarden_proto::wire::verdict::Stop;
use tickwarden_proto::{EndCause, FrameNo, Roster, Seat, SeatSet, wire};

use crate::sync::Comparison;
use crate::timeline::Timeline;
use crate::{Basis, EndedBy, MatchResult, Outcome, Reason, SeatResult, SyncState};

/// Whether these claims, each seat's latest, let a room close without asking the referee: every
/// seat in `playing` made the same one, and they are not all on one side. One side's word is not
/// enough, or a player losing to bots could cut the log short and void the match.
pub fn claims_close_room<'a>(
    roster: &Roster,
    playing: SeatSet,
    claims: impl Iterator<Item = &'a Claim>,
) -> bool {
    let mut claims = claims.filter(|claim| playing.contains(claim.seat)).peekable();
    let Some(&first) = claims.peek() else { return false };
    let same =
        |c: &&Claim| (c.frame, c.hash, &c.outcome) == (first.frame, first.hash, &first.outcome);
    let agreed: SeatSet = claims.filter(same).map(|claim| claim.seat).collect();
    agreed == playing && roster.teams_among(playing) >= 2
}

/// Whether a verdict on a running match shows that more frames could change nothing.
pub fn verdict_closes_room(verdict: &wire::Verdict) -> bool {
    match &verdict.stop {
        Some(Stop::Ending(_)) => true,
        Some(Stop::Obstacle(obstacle)) => reason_for(obstacle) == Reason::GameFailed,
        None => false,
    }
}

/// The result of a match, from its replay and the referee's verdict on the whole log.
pub fn decide(replay: &Replay, verdict: &wire::Verdict) -> MatchResult {
    let timeline = Timeline::through(replay, FrameNo(verdict.last_frame));
    let (ending, obstacle) = match &verdict.stop {
        Some(Stop::Ending(ending)) => (Some(ending), None),
        Some(Stop::Obstacle(obstacle)) => (None, Some(obstacle)),
        None => (None, None),
    };
    let comparison = Comparison::new(replay, verdict, ending);
    let mut result = inconclusive(replay, verdict, &timeline, &comparison);
    result.reason = if let Some(obstacle) = obstacle {
        Some(reason_for(obstacle))
    } else if comparison.blames_the_build(replay, &timeline) {
        Some(Reason::BuildMismatch)
    } else if ending.is_none() && timeline.end.is_none() {
        let agreed = replay.closing.is_some_and(|closing| closing.cause() == Cause::Agreed);
        Some(if agreed { Reason::NoEnding } else { Reason::CutLog })
    } else {
        None
    };
    if result.reason.is_some() {
        return result;
    }

    result.basis = Basis::Resimulation;
    result.ended_by = Some(match timeline.end {
        None => EndedBy::Game,
        Some(EndCause::TimeUp) => EndedBy::TimeUp,
        Some(EndCause::Forfeit) => EndedBy::Forfeit,
        Some(_) => EndedBy::Operator,
    });
    for seat in &mut result.seats {
        let (sync, diverged_at) = comparison.of(Seat(seat.seat));
        (seat.sync, seat.diverged_at) = (sync, diverged_at.map(|frame| frame.0));
    }
    match ending {
        Some(ending) => award_places(&mut result, ending),
        None => (result.outcome, result.reason) = (Outcome::NoContest, Some(Reason::NoAnswer)),
    }
    result
}

fn reason_for(obstacle: &wire::Obstacle) -> Reason {
    match obstacle.kind() {
        Kind::MissingBuild => Reason::MissingBuild,
        Kind::SetupRefused | Kind::GameFailed => Reason::GameFailed,
        Kind::RefereeFailed | Kind::Unspecified => Reason::RefereeFailed,
    }
}

/// The bare facts, with nobody placed and nobody blamed.
fn inconclusive(
    replay: &Replay,
    verdict: &wire::Verdict,
    timeline: &Timeline,
    comparison: &Comparison,
) -> MatchResult {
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
    MatchResult {
        match_id: header.wire.match_id.clone(),
        game: header.wire.game.clone(),
        frames: verdict.last_frame,
        final_hash: comparison.final_hash.map(|hash| hash.to_string()),
        outcome: Outcome::Inconclusive,
        reason: None,
        winning_team: None,
        ended_by: None,
        basis: Basis::None,
        summary: serde_json::json!({}),
        seats: seats.collect(),
    }
}

fn award_places(result: &mut MatchResult, ending: &wire::Outcome) {
    for seat in &mut result.seats {
        seat.place = ending.places.get(usize::from(seat.team)).copied();
    }
    let best = ending.places.iter().min();
    let mut leaders = (0..=u8::MAX).zip(&ending.places).filter(|&(_, place)| Some(place) == best);
    (result.outcome, result.winning_team) = match (leaders.next(), leaders.next()) {
        (Some((team, _)), None) => (Outcome::Win, Some(team)),
        _ => (Outcome::Draw, None),
    };
    if let Ok(summary) = serde_json::from_str(&ending.summary) {
        result.summary = summary;
    }
}
